import { NativeSelect, Stack, Text } from "@mantine/core";
import { type ComponentProps, type ReactElement, useState } from "react";
import { asProblem } from "../../api/client";
import { useAddress } from "../../ui/address";
import type { Column } from "../../ui/Grid";
import type { Row } from "../../ui/Rows";
import { RunRows } from "../../ui/RunRows";
import { Notice } from "../../ui/states";
import type { Load } from "../loads";
import { CorrectionCell } from "./CorrectionCell";
import { CorrectionEditor } from "./CorrectionEditor";
import { fieldOf } from "./failedFields";
import { placeOf, useSaved } from "./useSaved";

interface RowsProps {
  load: Load;
  entity: string;
  rule: string;
  run: string;
  table: string;
  /** Those that can be corrected, of which there is at least one. */
  columns: string[];
  onSaved: () => void;
}

type Editing = Pick<ComponentProps<typeof CorrectionEditor>, "first" | "failed" | "replaced">;

/** The failed rows of a check, with a column of corrections beside the failed field. */
export function CorrectableRows({ load, entity, rule, run, table, columns, onSaved }: RowsProps): ReactElement {
  const [params, change] = useAddress();
  const [editing, setEditing] = useState<Editing>();
  const column = columns.find((name) => name === params.get("field")) ?? columns[0] ?? "";
  const target = { pipeline: load.pipeline, entity, rule, field: fieldOf(column, entity) };
  const { corrections, foreseen, partial, busy, error } = useSaved(load, target);
  const cell = (row: Row): ReactElement => {
    const failed = row[column] ?? "";
    const place = placeOf(row.file, row.row);
    const amendment = foreseen?.get(place);
    const own = corrections.findLast(({ definition: { match, when, formula } }) => match === failed && !when?.length && !formula);
    const winner = corrections.find(({ id }) => id === amendment?.correction);
    const openEditor = (formula?: string): void => {
      const replaced = formula === undefined ? (winner ?? own) : own;
      // A new correction of any value would take all the rows of the one that has this row.
      const from = replaced?.definition ?? { ...target, match: winner && failed };
      setEditing({ first: formula === undefined ? from : { ...from, value: undefined, formula }, failed, replaced });
    };
    return (
      <CorrectionCell
        key={`${place}/${column}`}
        row={row.row ?? ""}
        target={{ ...target, match: failed }}
        own={own}
        foreseen={amendment}
        onFormula={openEditor}
        onSaved={onSaved}
      />
    );
  };
  const arrange = (plain: Column<Row>[]): Column<Row>[] =>
    plain.flatMap((one) =>
      one.title === column
        ? [one, { title: "Correction ", head: "Correction", cell }]
        : [{ ...one, minor: one.title !== "row" && one.title !== "reason" }],
    );
  const choice = columns.length > 1 && (
    <NativeSelect
      aria-label="Field to correct"
      data={columns.map((value) => ({ value, label: `Correct ${value}` }))}
      value={column}
      onChange={(event) => change({ field: event.target.value })}
    />
  );
  return (
    <Stack gap="xs" aria-busy={busy}>
      <Text size="sm" c="dimmed">
        Type a value and press Enter to correct every row with that failed value, or type = for a formula.
        {partial && " Saved corrections may change more rows than are marked here."}
      </Text>
      {Boolean(error) && <Notice tone="warn">What the saved corrections will do cannot be shown: {asProblem(error).detail}</Notice>}
      <RunRows run={run} table={table} label="Failed rows" empty="No failed rows" arrange={arrange} actions={choice} />
      {editing && <CorrectionEditor {...editing} onSaved={onSaved} onClose={() => setEditing(undefined)} />}
    </Stack>
  );
}
