import { Stack } from "@mantine/core";
import type { ReactElement } from "react";
import { count, elapsed, label, moment, path } from "../../ui/format";
import { type Column, Grid, Pager, useCursor } from "../../ui/Grid";
import { To } from "../../ui/Page";
import { Status } from "../../ui/Status";
import { Empty, Loaded } from "../../ui/states";
import { type Load, summary, total } from "../loads";
import { useLoads } from "../queries";
import { Track } from "../Stages";

const columns: Column<Load>[] = [
  { title: "Started", cell: ({ id, started }) => <To href={path`/loads/${id}`}>{moment(started)}</To> },
  { title: "Status", cell: ({ status }) => <Status status={status} /> },
  { title: "Outcome", cell: summary },
  { title: "Stage", minor: true, cell: (load) => <Track load={load} /> },
  ...(["read", "written", "refused", "corrected"] as const).map((key) => ({
    title: label(key),
    right: true,
    minor: true,
    cell: (load: Load) => count(total(load, key)),
  })),
  {
    title: "Took",
    right: true,
    minor: true,
    cell: ({ started, ended, status }) => (ended || status === "RUNNING") && elapsed(started, ended),
  },
  { title: "By", minor: true, cell: ({ trigger, by }) => (trigger === "MANUAL" ? by : label(trigger)) },
];

export function LoadList({ pipeline }: { pipeline: string }): ReactElement {
  return (
    <Loaded query={useLoads(pipeline, 50, useCursor())}>
      {({ items, next }) =>
        items.length === 0 ? (
          <Empty title="No loads yet">A dry run makes all the checks and commits nothing.</Empty>
        ) : (
          <Stack gap="xs">
            <Grid label="Loads" items={items} columns={columns} keyOf={({ id }) => id} />
            <Pager next={next} />
          </Stack>
        )
      }
    </Loaded>
  );
}
