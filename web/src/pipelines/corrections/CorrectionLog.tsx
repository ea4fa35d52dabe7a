import { Stack } from "@mantine/core";
import type { ReactElement } from "react";
import { api, type Schemas } from "../../api/client";
import { label } from "../../ui/format";
import { type Column, Grid, Pager, useCursor } from "../../ui/Grid";
import { When } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { Dim } from "../Dim";
import { Described, LastChanged } from "./Described";

const columns: Column<Schemas["CorrectionLogEntry"]>[] = [
  {
    title: "Change",
    wraps: 110,
    cell: ({ action, correction, at, by }) => (
      <>
        {label(action)} {correction}
        <div>
          <Dim>
            <When time={at} /> by {by}
          </Dim>
        </div>
      </>
    ),
  },
  { title: "Rule", minor: true, wraps: 120, cell: ({ definition }) => definition.rule },
  { title: "Definition then", wraps: 160, cell: ({ definition }) => <Described definition={definition} /> },
  { title: "Rows changed", wraps: 70, cell: ({ lastChanged }) => <LastChanged use={lastChanged} /> },
];

/** Who did what to the corrections of a pipeline, or of one of its rules. */
export function CorrectionLog({ pipeline, rule }: { pipeline: string; rule?: string }): ReactElement {
  const log = api.useQuery("get", "/api/correction-log", { params: { query: { pipeline, rule, cursor: useCursor(), limit: 50 } } });
  return (
    <Loaded query={log}>
      {({ items, next }) =>
        items.length === 0 ? (
          <Empty title="Nothing in the corrections log">It keeps every change to a correction, and who made it.</Empty>
        ) : (
          <Stack gap="xs">
            <Grid
              label="Corrections log"
              items={items}
              columns={columns.filter(({ title }) => !rule || title !== "Rule")}
              keyOf={({ number }) => number}
            />
            <Pager next={next} />
          </Stack>
        )
      }
    </Loaded>
  );
}
