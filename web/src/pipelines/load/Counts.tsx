import type { ReactElement } from "react";
import { count, label, path } from "../../ui/format";
import { type Column, Grid } from "../../ui/Grid";
import { To } from "../../ui/Page";
import { Dim } from "../Dim";
import type { Load, LoadTable } from "../loads";

function figure(key: "read" | "refused" | "duplicates" | "older" | "corrected" | "ready" | "unchanged" | "written"): Column<LoadTable> {
  return { title: label(key), right: true, cell: (table) => (table[key] ? count(table[key]) : <Dim>0</Dim>) };
}

/** What became of each table's records. */
export function Counts({ load }: { load: Load }): ReactElement {
  const rare = (["refused", "duplicates", "older", "corrected", "unchanged"] as const).filter((key) =>
    load.tables.some((table) => table[key]),
  );
  const columns: Column<LoadTable>[] = [
    { title: "Table", cell: ({ entity }) => <To href={path`/entities/${entity}`}>{entity}</To> },
    { title: "Mode", minor: true, cell: ({ mode }) => label(mode) },
    {
      title: "Files",
      minor: true,
      cell: ({ files, skippedFiles }) => `${count(files)} read${skippedFiles ? `, ${count(skippedFiles)} loaded before` : ""}`,
    },
    figure("read"),
    ...(load.committed ? [] : [figure("ready")]),
    figure("written"),
    ...rare.map(figure),
    { title: "Version", right: true, minor: true, cell: ({ version }) => (version < 0 ? <Dim>–</Dim> : version) },
  ];
  return <Grid label="Counts" items={load.tables} columns={columns} keyOf={({ entity }) => entity} />;
}
