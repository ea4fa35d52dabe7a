import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { http, type Schemas, unwrap } from "../../api/client";
import type { Load } from "../loads";

export type Only = "all" | "failed" | "passed";

/** A load's validation report, which is read again whenever the load has moved on. */
export function useReport({ id, status, stage }: Load, only: Only = "all"): UseQueryResult<Schemas["ValidationReport"]> {
  return useQuery({
    queryKey: ["load report", id, status, stage, only],
    queryFn: () => unwrap(http.GET("/api/loads/{id}/report", { params: { path: { id }, query: { only } } })),
  });
}
