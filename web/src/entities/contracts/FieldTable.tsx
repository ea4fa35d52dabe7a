import { Text } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import { type Column, Grid } from "../../ui/Grid";
import { Dim } from "../marks";
import { type Field, named, sameName, type Term, terms } from "./draft";
import { spelled, titles } from "./words";

/** A field for each name, in their order, and then the other declared ones. */
export function listed(names: readonly string[], declared: readonly Field[]): Field[] {
  const all = [...names, ...declared.map(({ name }) => name)];
  return all.filter((name, i) => all.findIndex((other) => sameName(other, name)) === i).map((name) => named(declared, name));
}

function plain(field: Field, term: Term): ReactNode {
  return spelled(field, term) ?? <Dim>{term === "required" ? "Allowed" : "–"}</Dim>;
}

interface FieldTableProps {
  fields: readonly Field[];
  changed?: readonly Field[];
  /** Takes the place of a term's text, as an input does. */
  cell?: (field: Field, term: Term) => ReactNode;
}

export function FieldTable({ fields, changed = [], cell = plain }: FieldTableProps): ReactElement {
  const columns: Column<Field>[] = [
    {
      title: "Field",
      wraps: 130,
      cell: (field) => (
        <>
          <Text span inherit fw={500}>
            {field.name}
          </Text>
          {changed.includes(field) && (
            <Text span inherit c="dimmed" fs="italic">
              {" · edited"}
            </Text>
          )}
          <Text size="xs" c="dimmed" maw={280}>
            {[field.description, field.format && `Format: ${field.format}`].filter(Boolean).join(" · ")}
          </Text>
        </>
      ),
    },
    ...terms.map((term) => ({ title: titles[term], cell: (field: Field) => cell(field, term) })),
  ];
  return <Grid label="Fields" items={fields} columns={columns} keyOf={({ name }) => name} />;
}
