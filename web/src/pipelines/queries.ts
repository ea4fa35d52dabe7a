import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import { api, type Problem, type Schemas } from "../api/client";
import { useFields, whileRunning } from "../api/hooks";
import { hasStaged, type Load } from "./loads";

/** A schedule can start a load at any time, and the server can take up an unfinished one. */
const idlePoll = 15_000;

export function usePipeline(name: string): UseQueryResult<Schemas["SettingPipeline"], Problem> {
  return api.useQuery("get", "/api/pipelines/{name}", { params: { path: { name } } });
}

/** A load, which is read again for as long as it can change. It waits for an id. */
export function useLoad(id: string | undefined): UseQueryResult<Load, Problem> {
  return api.useQuery(
    "get",
    "/api/loads/{id}",
    { params: { path: { id: id ?? "" } } },
    {
      enabled: Boolean(id),
      refetchInterval: ({ state }) => whileRunning(state.data?.status, state.dataUpdateCount) || (state.data?.unfinished && idlePoll),
    },
  );
}

/** A pipeline's loads, the newest first. */
export function useLoads(pipeline: string, limit: number, cursor?: string): UseQueryResult<Schemas["PageLoad"], Problem> {
  return api.useQuery(
    "get",
    "/api/loads",
    { params: { query: { pipeline, limit, cursor } } },
    { refetchInterval: ({ state }) => (state.data?.items.some(({ status }) => status === "RUNNING") ? 1000 : idlePoll) },
  );
}

export function ruleIds(tables: readonly Schemas["PipelineTable"][]): string[] {
  return [...new Set(tables.flatMap(({ steps = [] }) => steps.flatMap(({ validate }) => validate?.rules ?? [])))];
}

/** Gives a rule's name, or its id until that has been read. */
export function useRuleNames(ids: readonly string[]): (id: string) => string {
  const rules = useQueries({ queries: ids.map((id) => api.queryOptions("get", "/api/rules/{id}", { params: { path: { id } } })) });
  return (id) => rules[ids.indexOf(id)]?.data?.name ?? id;
}

/** The server gathers all staged rows before it gives one, which is not worth it for the names of a large load's fields. */
const mostStaged = 100_000;

/** The fields to suggest. A table that has never been committed has only those that it declares, so the last load's are added. */
export function useLoadedFields(pipeline: string, entity: string | undefined): string[] {
  const known = useFields(entity).data?.items ?? [];
  const last = useLoads(pipeline, 1).data?.items[0];
  const table = last?.tables.find((table) => table.entity === entity);
  const staged = api.useQuery(
    "get",
    "/api/loads/{id}/staged",
    { params: { path: { id: last?.id ?? "" }, query: { entity, limit: 1 } } },
    { enabled: Boolean(last && table && hasStaged(last, table) && table.ready <= mostStaged), staleTime: "static" },
  );
  return [...new Set([...(staged.data?.columns.slice(2) ?? []), ...known].map(({ name }) => name))];
}
