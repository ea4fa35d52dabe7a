import { Group, Skeleton } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { asProblem, everyPage, http, type Schemas, unwrap } from "../../api/client";
import { count, path, percent } from "../../ui/format";
import { type Column, Grid, Pager } from "../../ui/Grid";
import { To, When } from "../../ui/Page";
import { Strip } from "../../ui/Status";
import { Notice } from "../../ui/states";
import { type Health, idlePoll } from "../data";
import { urgency, useSlice } from "../lists";
import { Caveat, Dim, healthVerdict, Judged } from "../marks";

/** Each row asks for its own trend. */
const pageSize = 25;

function rank({ rules, status }: Health): number {
  return rules > 0 ? urgency[status] : urgency.PASSED + 1;
}

function failing({ failing, rules }: Health): string {
  return `${count(failing)} of ${count(rules)}`;
}

export function HealthTable({ all }: { all: Health[] }): ReactElement {
  const { items, next } = useSlice(
    all.toSorted((a, b) => rank(a) - rank(b)),
    pageSize,
  );
  const quality = useQuery({
    queryKey: ["quality-summaries"],
    queryFn: () => everyPage((query) => http.GET("/api/quality", { params: { query } })),
    refetchInterval: idlePoll,
  });
  const columns: Column<Health>[] = [
    {
      title: "Entity",
      wraps: 110,
      cell: ({ entity }) => (
        <To href={path`/entities/${entity}`} fw={500}>
          {entity}
        </To>
      ),
    },
    { title: "Status", cell: (health) => <Judged {...healthVerdict(health)} /> },
    {
      title: "Failing rules",
      minor: true,
      cell: (health) => (health.lastRun ? failing(health) : <Dim>{health.rules ? `– of ${health.rules}` : "–"}</Dim>),
    },
    { title: "Trend", minor: true, cell: (health) => <Trend health={health} /> },
    { title: "Last run", minor: true, cell: ({ lastRun }) => <When time={lastRun?.started} /> },
    {
      title: "Quality",
      cell: ({ entity }) => (quality.isPending ? <Pending /> : <Score summary={quality.data?.find((other) => other.entity === entity)} />),
    },
  ];
  return (
    <>
      {quality.error && <Notice tone="warn">Quality is missing or out of date. {asProblem(quality.error).detail}</Notice>}
      <Grid label="Entities" items={items} columns={columns} keyOf={({ entity }) => entity} />
      <Pager next={next} />
    </>
  );
}

function Pending(): ReactElement {
  return <Skeleton h={16} w={84} aria-busy />;
}

function Trend({ health }: { health: Health }): ReactElement {
  const { entity: name, lastRun } = health;
  const trend = useQuery({
    queryKey: ["entity-trend", name, lastRun?.id, lastRun?.status],
    queryFn: ({ signal }) => unwrap(http.GET("/api/entities/{name}/trend", { params: { path: { name } }, signal })),
    enabled: Boolean(lastRun),
    placeholderData: keepPreviousData,
  });
  if (!lastRun) return <Strip marks={[]} />;
  if (trend.error) return <Dim>Not available</Dim>;
  if (!trend.data) return <Pending />;
  const marks = trend.data.items.map(({ at, status, failing, rules }) => ({ at, status, note: `${failing} of ${rules} rules failing` }));
  return <Strip marks={marks} />;
}

function Score({ summary }: { summary?: Schemas["QualitySummary"] }): ReactElement {
  if (!summary) return <Dim>–</Dim>;
  const { entity, picture, contracts } = summary;
  if (!picture) return <Dim>{contracts > 0 ? "Not measured" : "No contracts"}</Dim>;
  return (
    <Group gap="xs" style={{ rowGap: 0 }}>
      <To href={path`/entities/${entity}?tab=quality`} c={picture.stale ? "dimmed" : undefined}>
        {picture.score === null ? "No score" : percent(picture.score)}
      </To>
      <Caveat picture={picture} />
      <Dim>
        <When time={picture.at} />
      </Dim>
    </Group>
  );
}
