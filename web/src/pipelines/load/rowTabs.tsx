import { Stack } from "@mantine/core";
import type { ReactElement } from "react";
import { http, unwrap } from "../../api/client";
import { count, label, path } from "../../ui/format";
import { Grid } from "../../ui/Grid";
import { To } from "../../ui/Page";
import { Rows } from "../../ui/Rows";
import type { Tab } from "../AddressTabs";
import { hasStaged, type Load, type LoadTable } from "../loads";
import { TableChoice, useTable } from "../TableChoice";

type Which = "staged" | "refused" | "corrected";

/** A tab for each kind of rows that a load has kept. */
export function rowTabs(load: Load): Tab[] {
  if (load.status === "RUNNING") return [];
  const kinds: [Which, (table: LoadTable) => boolean][] = [
    ["staged", (table) => hasStaged(load, table)],
    ["refused", ({ refused }) => refused > 0],
    ["corrected", ({ corrected, checks }) => corrected > 0 || checks.some((check) => check.corrected + check.uncorrected > 0)],
  ];
  const tabs = kinds.flatMap(([which, has]): Tab[] => {
    const names = load.tables.filter(has).map(({ entity }) => entity);
    return names.length > 0 ? [{ value: which, title: label(which), panel: <Kept id={load.id} which={which} names={names} /> }] : [];
  });
  if (load.tables.some(({ cleaned }) => cleaned.length > 0))
    tabs.push({ value: "cleaned", title: "Cleaned", panel: <Cleaned load={load} /> });
  return tabs;
}

function Kept({ id, which, names }: { id: string; which: Which; names: string[] }): ReactElement {
  const entity = useTable(names);
  return (
    <Stack gap="xs">
      <TableChoice names={names} />
      <Rows
        label={`${label(which)} rows`}
        id={`${id}/${entity}`}
        read={(query) => unwrap(http.GET(`/api/loads/{id}/${which}`, { params: { path: { id }, query: { ...query, entity } } }))}
        exported={[path`/api/loads/${id}/${which}/export`, { entity }]}
      />
    </Stack>
  );
}

function Cleaned({ load }: { load: Load }): ReactElement {
  return (
    <Grid
      label="Cleaned fields"
      items={load.tables.flatMap(({ entity, cleaned }) => cleaned.map((cleaning) => ({ entity, ...cleaning })))}
      keyOf={({ run }) => run}
      columns={[
        { title: "Table", cell: ({ entity }) => entity },
        { title: "Field", cell: ({ field, run }) => <To href={path`/runs/${run}`}>{field}</To> },
        { title: "Invalid values", right: true, cell: ({ invalid }) => count(invalid) },
      ]}
    />
  );
}
