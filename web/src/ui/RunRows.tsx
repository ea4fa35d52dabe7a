import type { ComponentProps, ReactElement } from "react";
import { http, unwrap } from "../api/client";
import { path } from "./format";
import { Rows } from "./Rows";

type RunRowsProps = { run: string; table: string } & Partial<Pick<ComponentProps<typeof Rows>, "label" | "arrange" | "actions" | "empty">>;

/** One table of a run's details. */
export function RunRows({ run, table, ...rest }: RunRowsProps): ReactElement {
  return (
    <Rows
      label={table}
      id={`${run}/${table}`}
      read={(query) => unwrap(http.GET("/api/runs/{id}/details", { params: { path: { id: run }, query: { ...query, table } } }))}
      exported={[path`/api/runs/${run}/export`, { table }]}
      {...rest}
    />
  );
}
