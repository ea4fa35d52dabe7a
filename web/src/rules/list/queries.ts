import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { http, type Schemas, unwrap } from "../../api/client";
import type { operations } from "../../api/schema";
import { useAddress } from "../../ui/address";
import { useCursor } from "../../ui/Grid";

type Query = NonNullable<operations["countRules"]["parameters"]["query"]>;

export const filterNames = ["status", "entity", "kind", "state", "trigger", "ran", "search"] as const;

export type Filter = Partial<Record<(typeof filterNames)[number], string>>;

/** The address names a span and not a time, so that a shared one still means "lately". */
export const spans: Record<string, { label: string; hours: number; key: "ranAfter" | "ranBefore" }> = {
  "1h": { label: "In the last hour", hours: 1, key: "ranAfter" },
  "24h": { label: "In the last 24 hours", hours: 24, key: "ranAfter" },
  "7d": { label: "In the last 7 days", hours: 168, key: "ranAfter" },
  "not-24h": { label: "Not for 24 hours", hours: 24, key: "ranBefore" },
  "not-7d": { label: "Not for 7 days", hours: 168, key: "ranBefore" },
};

export function useFilter(): Filter {
  const [params] = useAddress();
  return Object.fromEntries(filterNames.map((name) => [name, params.getAll(name).join(",")]).filter(([, text]) => text));
}

/** The API takes a list as one text with commas, and judges what the address holds. */
function toQuery({ ran, ...rest }: Filter): Query {
  const span = spans[ran ?? ""];
  // A disabled rule's status is of the past, so a status finds it only if its state is asked for too.
  const state = rest.state ?? (rest.status && "enabled");
  return { ...rest, state, ...(span?.key && { [span.key]: new Date(Date.now() - span.hours * 3_600_000).toISOString() }) } as Query;
}

function pace(running: unknown): number {
  return running ? 1000 : 15_000;
}

export function useRules(filter: Filter): UseQueryResult<{ items: Schemas["Rule"][]; next: string | null }> {
  const cursor = useCursor();
  return useQuery({
    queryKey: ["rules", filter, cursor],
    // One request for results takes at most 50 rules.
    queryFn: ({ signal }) => unwrap(http.GET("/api/rules", { params: { query: { ...toQuery(filter), cursor, limit: 50 } }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => pace(state.data?.items.some(({ status }) => status === "RUNNING")),
  });
}

/** Counts what each status would show, so the filter's own status is left out. */
export function useCounts({ status: _, ...filter }: Filter): UseQueryResult<Schemas["RuleCounts"]> {
  return useQuery({
    queryKey: ["rule-counts", filter],
    queryFn: ({ signal }) => unwrap(http.GET("/api/rule-counts", { params: { query: toQuery(filter) }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => pace(state.data?.status.RUNNING),
  });
}

export function useResults(rules: readonly Schemas["Rule"][]): UseQueryResult<Map<string, Schemas["Result"][]>> {
  return useQuery({
    queryKey: ["rule-results", rules.map(({ id, status, lastRun }) => [id, status, lastRun?.id])],
    queryFn: async () => {
      const { items } = await unwrap(http.GET("/api/rule-results", { params: { query: { rule: rules.map(({ id }) => id) } } }));
      return new Map(items.map(({ rule, results }) => [rule, results]));
    },
    placeholderData: keepPreviousData,
  });
}
