import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { count } from "../../ui/format";
import { type Column, Grid } from "../../ui/Grid";
import { Cell } from "../../ui/Rows";
import { Status } from "../../ui/Status";

export type Amendment = Schemas["Amendment"];

/** The server's word on one amended value. Only one of its outcomes means that the row passes. */
export function Outcome({ outcome, passing = "Corrected" }: { outcome: string; passing?: string }): ReactElement {
  const status = outcome === "corrected" ? "PASSED" : outcome === "changed, but not judged" ? "AWAITING_RUN" : "FAILED_MODERATE";
  return (
    <Status status={status}>
      <span style={{ whiteSpace: "normal" }}>{outcome === "corrected" ? passing : outcome.charAt(0).toUpperCase() + outcome.slice(1)}</span>
    </Status>
  );
}

const columns: Column<Amendment>[] = [
  { title: "File", minor: true, cell: ({ file }) => <Cell value={file} /> },
  { title: "Row", right: true, cell: ({ row }) => count(row) },
  { title: "Key", minor: true, cell: ({ key }) => <Cell value={key} /> },
  { title: "Field", minor: true, cell: ({ field }) => field },
  { title: "Original", cell: ({ original }) => <Cell value={original} /> },
  { title: "Correction", cell: ({ corrected }) => <Cell value={corrected} /> },
];

/** Each original beside its correction. */
export function Amendments({ label, items, passing }: { label: string; items: readonly Amendment[]; passing?: string }): ReactElement {
  const verdict: Column<Amendment> = {
    title: "Outcome",
    wraps: 110,
    cell: ({ outcome }) => <Outcome outcome={outcome} passing={passing} />,
  };
  return <Grid label={label} items={items} columns={[...columns, verdict]} keyOf={(_, place) => place} />;
}
