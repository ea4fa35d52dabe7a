import type { Schemas } from "../../api/client";
import type { Check } from "../loads";

const ownColumns = ["file", "row", "reason"];

/** The table of a run's details that has a row for each failed one. */
export function rowTable({ tables }: Schemas["Run"]): Schemas["Table"] | undefined {
  return tables.find(({ name }) => name === "rows") ?? tables[0];
}

/** A field with the name of one of the details' own columns has its entity's in front. */
export function fieldOf(column: string, entity: string): string {
  return ownColumns.find((name) => column.toLowerCase() === `${entity}.${name}`.toLowerCase()) ? column.slice(entity.length + 1) : column;
}

/** The columns to offer for correction, the likeliest first: those that the check names, or else all that it shows. */
export function failedColumns(check: Check, run: Schemas["Run"], entity: string): string[] {
  const shown = rowTable(run)?.columns.filter((name) => !ownColumns.includes(name)) ?? [];
  const named = (check.fields ?? run.definition?.fields ?? [run.definition?.field]).map((name) => name?.trim().toLowerCase());
  const judged = shown.filter((column) => named.includes(fieldOf(column, entity).toLowerCase()));
  // The key comes first in the details, and is the least likely to be wrong.
  return judged.length > 0 ? judged : shown.toReversed();
}
