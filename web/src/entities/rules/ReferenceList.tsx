import type { ReactElement } from "react";
import { path } from "../../ui/format";
import { type Column, Grid } from "../../ui/Grid";
import { Section, To } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { type Reference, useReferences } from "../data";
import { Dim, Judged, referenceVerdict } from "../marks";

const columns: Column<Reference>[] = [
  { title: "Fields", wraps: 100, cell: ({ fields }) => fields.join(", ") },
  { title: "Refers to", cell: ({ entity }) => <To href={path`/entities/${entity}`}>{entity}</To> },
  { title: "State", cell: (reference) => <Judged {...referenceVerdict(reference)} /> },
  {
    title: "Checked by",
    minor: true,
    cell: ({ run }) => (run ? <To href={path`/runs/${run}`}>Open the run</To> : <Dim>No foreign key run</Dim>),
  },
];

export function ReferenceList({ entity }: { entity: string }): ReactElement {
  return (
    <Section title="References">
      <Loaded query={useReferences(entity)}>
        {({ items }) => <Grid label="References" items={items} columns={columns} keyOf={({ name }) => name} />}
      </Loaded>
    </Section>
  );
}
