import { Text } from "@mantine/core";
import type { ReactElement } from "react";
import { api, type Schemas } from "../../api/client";
import { label, path } from "../../ui/format";
import { type Column, Grid } from "../../ui/Grid";
import { Section, To } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { Dim } from "../marks";

type Dependency = Schemas["Dependency"];

function address({ kind, name, id }: Dependency): string {
  if (kind === "rule") return path`/rules/${id ?? name}`;
  return kind === "pipeline" ? path`/pipelines/${name}` : path`/entities/${name}`;
}

const columns: Column<Dependency>[] = [
  { title: "Field", cell: ({ field }) => field },
  { title: "Kind", minor: true, cell: ({ kind }) => <Dim>{label(kind)}</Dim> },
  { title: "Used by", wraps: 110, cell: (dependency) => <To href={address(dependency)}>{dependency.name}</To> },
  { title: "How", wraps: 140, cell: ({ how }) => how },
];

export function Dependencies({ table, fields }: { table: string; fields: string[] }): ReactElement {
  const found = api.useQuery("get", "/api/tables/{table}/quality/dependencies", { params: { path: { table }, query: { field: fields } } });
  return (
    <Section title="What depends on the edited fields">
      <Loaded query={found}>
        {({ items }) =>
          items.length > 0 ? (
            <Grid label="Dependencies" items={items} columns={columns} keyOf={(_, place) => place} />
          ) : (
            <Text size="sm" c="dimmed">
              No key, filter, reference, rule or pipeline uses them.
            </Text>
          )
        }
      </Loaded>
    </Section>
  );
}
