import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api, everyPage, http, type Schemas } from "./client";
import { leastRoles } from "./roles";

export type Operation = keyof typeof leastRoles;

const ranks: readonly string[] = ["anyone", "viewer", "analyst", "admin"];

export function useMe(): UseQueryResult<Schemas["Principal"], Schemas["Problem"]> {
  return api.useQuery("get", "/api/me", {}, { staleTime: 60_000 });
}

/** Says whether the user may call an operation, by the roles in the OpenAPI document. Show no action that fails this. */
export function useCan(): (operation: Operation) => boolean {
  const role = useMe().data?.role ?? "anyone";
  return (operation) => ranks.indexOf(role) >= ranks.indexOf(leastRoles[operation]);
}

export function useVocabulary(): UseQueryResult<Schemas["Vocabulary"], Schemas["Problem"]> {
  return api.useQuery("get", "/api/vocabulary", {}, { staleTime: Number.POSITIVE_INFINITY });
}

export function useEntities(): UseQueryResult<Schemas["SettingEntity"][]> {
  return useQuery({ queryKey: ["entities"], queryFn: () => everyPage((query) => http.GET("/api/entities", { params: { query } })) });
}

/** The fields that an entity declares or that its source has. It waits for a name. */
export function useFields(entity: string | undefined): UseQueryResult<Schemas["KnownFields"], Schemas["Problem"]> {
  const path = { name: entity ?? "" };
  return api.useQuery("get", "/api/entities/{name}/fields", { params: { path } }, { enabled: Boolean(entity), staleTime: 60_000 });
}

/** A run, which is read again for as long as it lasts. It waits for an id. */
export function useRun(id: string | undefined): UseQueryResult<Schemas["Run"], Schemas["Problem"]> {
  return api.useQuery(
    "get",
    "/api/runs/{id}",
    { params: { path: { id: id ?? "" } } },
    { enabled: Boolean(id), refetchInterval: (query) => whileRunning(query.state.data?.status, query.state.dataUpdateCount) },
  );
}

/** The time until something is asked for again: soon at first, since most work is short. */
export function whileRunning(status: string | undefined, asked = 10): number | false {
  return status === "RUNNING" && Math.min(100 * (asked + 1), 1000);
}
