import { Group } from "@mantine/core";
import type { ReactElement } from "react";
import { api, type Schemas } from "../../api/client";
import { describeSchedule } from "../../ui/cron";
import { path } from "../../ui/format";
import { type Column, Grid, Pager, useCursor } from "../../ui/Grid";
import { Page, To, When } from "../../ui/Page";
import { Status, Strip } from "../../ui/Status";
import { Empty, Loaded } from "../../ui/states";
import { Dim } from "../Dim";
import { summary } from "../loads";
import { useLoads } from "../queries";

/** More than a strip holds, since dry runs are left out of it. */
const recent = 30;

const columns: Column<Schemas["SettingPipeline"]>[] = [
  {
    title: "Pipeline",
    wraps: 110,
    cell: ({ name, definition }) => (
      <>
        <To href={path`/pipelines/${name}`} fw={500}>
          {name}
        </To>
        <div>
          <Dim>{definition.description}</Dim>
        </div>
      </>
    ),
  },
  { title: "Tables", minor: true, wraps: 100, cell: ({ definition }) => definition.loads.map(({ into }) => into).join(", ") },
  { title: "Schedule", minor: true, cell: ({ definition }) => (definition.disabled ? "Disabled" : describeSchedule(definition.schedule)) },
  { title: "Last load", cell: ({ name }) => <LastLoad pipeline={name} /> },
  { title: "Recent loads", minor: true, cell: ({ name }) => <RecentLoads pipeline={name} /> },
];

export default function PipelinesPage(): ReactElement {
  const pipelines = api.useQuery("get", "/api/pipelines", { params: { query: { cursor: useCursor(), limit: 25 } } });
  return (
    <Page title="Pipelines">
      <Loaded query={pipelines}>
        {({ items, next }) =>
          items.length === 0 ? (
            <Empty title="No pipelines yet">
              A pipeline loads data into a table, and commits it only if it passes its checks. Add one under “pipelines” in assay.yaml.
            </Empty>
          ) : (
            <>
              <Grid label="Pipelines" items={items} columns={columns} keyOf={({ name }) => name} />
              <Pager next={next} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function LastLoad({ pipeline }: { pipeline: string }): ReactElement {
  const { data, error } = useLoads(pipeline, recent);
  if (error) return <Dim>Cannot be read</Dim>;
  if (!data) return <span aria-busy>…</span>;
  const last = data.items.find(({ dryRun }) => !dryRun) ?? data.items[0];
  if (!last) return <Status status="AWAITING_RUN">No loads yet</Status>;
  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <Status status={last.status} />
        <To href={path`/loads/${last.id}`}>
          <When time={last.started} />
        </To>
      </Group>
      <Dim>{summary(last)}</Dim>
    </>
  );
}

function RecentLoads({ pipeline }: { pipeline: string }): ReactElement | null {
  const { data, error } = useLoads(pipeline, recent);
  if (!data || error) return null;
  const loads = data.items.filter(({ dryRun }) => !dryRun).toReversed();
  return <Strip marks={loads.map((load) => ({ status: load.status, at: load.started, note: summary(load) }))} />;
}
