import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { percent } from "../../ui/format";
import { type Column, Grid } from "../../ui/Grid";
import { Dim } from "../marks";

type FieldChange = Schemas["FieldChange"];

/** A difference of two shares, in percentage points. */
export function points(change: number | null): string {
  if (change === null) return "–";
  if (change === 0) return "No change";
  return `${change > 0 ? "▲" : "▼"} ${percent(Math.abs(change)).replace("%", " pts")}`;
}

interface FieldChangesProps {
  changes: FieldChange[];
  /** The titles of the two columns of scores. */
  from: string;
  to: string;
}

export function FieldChanges({ changes, from, to }: FieldChangesProps): ReactElement {
  const mixed = changes.some(({ redefined }) => !redefined);
  const columns: Column<FieldChange>[] = [
    {
      title: "Field",
      wraps: 80,
      cell: ({ field, redefined }) => (
        <>
          {field} {mixed && redefined && <Dim>· other contract</Dim>}
        </>
      ),
    },
    { title: from, right: true, cell: (change) => percent(change.from?.score) },
    { title: to, right: true, cell: (change) => percent(change.to?.score) },
    { title: "Change", right: true, cell: ({ change }) => (change ? points(change) : <Dim>{points(change)}</Dim>) },
  ];
  return <Grid label="Changes by field" items={changes} columns={columns} keyOf={({ field }) => field} />;
}
