import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api, everyPage, http, refresh, type Schemas } from "../api/client";
import { whileRunning } from "../api/hooks";

export type Entity = Schemas["SettingEntity"];
export type Health = Schemas["EntityHealth"];
export type Reference = Schemas["Link"];
export type Task = Schemas["QualityTask"];

/** Schedules and loads change what is shown without a word, so it is read again this often. */
export const idlePoll = 15_000;

/** The combined status is the worst, which hides a run that is under way. */
export function isRunning({ status, lastRun }: Pick<Health, "status" | "lastRun">): boolean {
  return status === "RUNNING" || lastRun?.status === "RUNNING";
}

export function useHealth(): UseQueryResult<Health[]> {
  return useQuery({
    queryKey: ["entity-health"],
    queryFn: () => everyPage((query) => http.GET("/api/entity-health", { params: { query } })),
    refetchInterval: ({ state }) => (state.data?.some(isRunning) ? 2000 : idlePoll),
  });
}

/** Those from one entity, or all. */
export function useReferences(entity?: string): UseQueryResult<Schemas["WholeLink"], Schemas["Problem"]> {
  return api.useQuery("get", "/api/references", { params: { query: { entity } } }, { refetchInterval: idlePoll });
}

/** A recalculation or an impact preview, which is read again for as long as it lasts. It waits for an id. */
export function useTask(id: string | undefined): UseQueryResult<Task, Schemas["Problem"]> {
  return api.useQuery(
    "get",
    "/api/quality/tasks/{id}",
    { params: { path: { id: id ?? "" } } },
    { enabled: Boolean(id), refetchInterval: ({ state }) => whileRunning(state.data?.status, state.dataUpdateCount) },
  );
}

/** Reads the screen again once some work has ended, since its other parts were read while that went on. */
export function useRefreshAfter(working: boolean): void {
  const worked = useRef(working);
  useEffect(() => {
    if (worked.current && !working) void refresh();
    worked.current = working;
  }, [working]);
}
