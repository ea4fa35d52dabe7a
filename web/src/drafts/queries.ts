import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api, http, queries, type Schemas, unwrap } from "../api/client";
import { useCan } from "../api/hooks";

type Rule = Schemas["Rule"];

function keyOf(id: string): readonly unknown[] {
  return api.queryOptions("get", "/api/rules/{id}", { params: { path: { id } } }).queryKey;
}

export function useRule(id: string): UseQueryResult<Rule, Schemas["Problem"]> {
  return api.useQuery("get", "/api/rules/{id}", { params: { path: { id } } });
}

export function recall(id: string): Rule | undefined {
  return queries.getQueryData<Rule>(keyOf(id));
}

/** Takes an answer as the newest that is known of a rule. A reading that is under way may be older, and is dropped. */
export function remember(rule: Rule): void {
  void queries.cancelQueries({ queryKey: keyOf(rule.id) }, { revert: false });
  queries.setQueryData(keyOf(rule.id), rule);
  void queries.invalidateQueries({ queryKey: ["get", "/api/rules"] });
}

/** What is wrong with the code as it was saved. A role that may not ask gets no answer. */
export function useIssues({ id, version }: Rule): UseQueryResult<Schemas["CodeIssue"][]> {
  return useQuery({
    queryKey: ["issues", id, version],
    queryFn: async () => (await unwrap(http.GET("/api/rules/{id}/issues", { params: { path: { id } } }))).issues,
    enabled: useCan()("checkCode"),
    staleTime: 60_000,
  });
}
