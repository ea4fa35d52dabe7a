import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { api, http, queries, type Schemas, unwrap } from "../api/client";
import { useRun } from "../api/hooks";
import { useAddress } from "../ui/address";
import { firstRows } from "../ui/Rows";

export type RunOptions = Schemas["RunOptions"];

export interface Runs {
  /** The run that is shown: the one in the address, or else the draft's newest. Its data is null if there has been none. */
  shown: { data: Schemas["Run"] | null | undefined; error: unknown; refetch: () => unknown };
  /** Saves the draft, and runs it if that has worked. */
  start: UseMutationResult<void, unknown, RunOptions>;
}

export function useRuns(id: string, save: () => Promise<boolean>): Runs {
  const [params, change] = useAddress();
  const asked = params.get("run");
  const newest = api.useQuery("get", "/api/runs", { params: { query: { rule: id, limit: 1 } } }, { enabled: !asked, gcTime: 0 });
  const runId = asked ?? newest.data?.items[0]?.id;
  const run = useRun(runId);
  const start = useMutation({
    mutationFn: async (body: RunOptions) => {
      if (!(await save())) return;
      const started = await unwrap(http.POST("/api/rules/{id}/runs", { params: { path: { id } }, body }));
      void queries.invalidateQueries({ queryKey: ["get", "/api/runs"], refetchType: "none" });
      change({ ...firstRows, run: started.id, tab: null });
    },
  });
  if (!runId) return { start, shown: { data: newest.data && null, error: newest.error, refetch: newest.refetch } };
  return { start, shown: { data: run.data && run.data.ruleId !== id ? null : run.data, error: run.error, refetch: run.refetch } };
}
