import { Stack } from "@mantine/core";
import type { ReactElement } from "react";
import { api, type Schemas } from "../api/client";
import { label, moment } from "../ui/format";
import { type Column, Grid, Pager, useCursor } from "../ui/Grid";
import { Empty, Loaded } from "../ui/states";

const columns: Column<Schemas["Change"]>[] = [
  { title: "When", cell: ({ at }) => moment(at) },
  { title: "Who", cell: ({ by }) => by },
  { title: "Did", cell: ({ action }) => label(action) },
  { title: "To", cell: ({ kind, key }) => `${kind} ${key}`, wraps: 200 },
  { title: "Note", cell: ({ fields, note }) => [fields?.join(", "), note].filter(Boolean).join("; "), wraps: 160 },
];

export function Changes(): ReactElement {
  const page = api.useQuery("get", "/api/changes", { params: { query: { cursor: useCursor() } } });
  return (
    <Loaded query={page}>
      {({ items, next }) => (
        <Stack gap="xs">
          {items.length === 0 ? (
            <Empty title="No changes" />
          ) : (
            <Grid label="changes" items={items} columns={columns} keyOf={({ id }) => id} />
          )}
          <Pager next={next} />
        </Stack>
      )}
    </Loaded>
  );
}
