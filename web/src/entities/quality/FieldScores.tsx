import { Box, Group } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { count, percent } from "../../ui/format";
import { type Column, Grid } from "../../ui/Grid";
import { Section } from "../../ui/Page";
import { Bar } from "../../ui/Status";
import { Dim } from "../marks";

type FieldScore = Schemas["FieldScore"];

function figure(n: number): ReactNode {
  return n > 0 ? count(n) : <Dim>0</Dim>;
}

export function FieldScores({ measurement: { fields, complete } }: { measurement: Schemas["Measurement"] }): ReactElement {
  const columns: Column<FieldScore>[] = [
    { title: "Field", wraps: 80, cell: ({ field }) => field },
    {
      title: "Score",
      cell: ({ field, score }) => (
        <Group gap="xs" wrap="nowrap">
          <Box w="clamp(48px, 24vw - 40px, 320px)">
            <Bar share={score ?? 0} tone={!complete ? "quiet" : score === 1 ? "good" : "warn"} label={`Score of ${field}`} />
          </Box>
          {percent(score)}
        </Group>
      ),
    },
    { title: "Invalid", right: true, cell: ({ invalid }) => figure(invalid) },
    { title: "Missing", right: true, cell: ({ missing }) => figure(missing) },
    { title: "Empty, allowed", right: true, minor: true, cell: ({ empty }) => figure(empty) },
    { title: "Valid", right: true, minor: true, cell: ({ valid }) => figure(valid) },
  ];
  const worstFirst = fields.toSorted((a, b) => (a.score ?? 0) - (b.score ?? 0));
  return (
    <Section title={complete ? "By field" : "By field, of the calculated records"}>
      <Grid label="Quality by field" items={worstFirst} columns={columns} keyOf={({ field }) => field} />
    </Section>
  );
}
