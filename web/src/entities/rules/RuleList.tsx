import { Text } from "@mantine/core";
import type { ReactElement } from "react";
import { useSearchParams } from "wouter";
import type { Schemas } from "../../api/client";
import { label, path } from "../../ui/format";
import { type Column, Grid, Pager } from "../../ui/Grid";
import { To, When } from "../../ui/Page";
import { Status } from "../../ui/Status";
import { urgency, useSlice } from "../lists";
import { Dim } from "../marks";

type Rule = Schemas["Rule"];

function rank({ disabled, status }: Rule): number {
  return disabled ? urgency.PASSED + 1 : urgency[status];
}

const columns: Column<Rule>[] = [
  { title: "Rule", wraps: 130, cell: ({ id, name }) => <To href={path`/rules/${id}`}>{name}</To> },
  { title: "Status", cell: ({ disabled, status }) => (disabled ? <Dim>Disabled</Dim> : <Status status={status} />) },
  { title: "Details", cell: (rule) => <RowsLink rule={rule} /> },
  {
    title: "Result",
    wraps: 200,
    minor: true,
    cell: ({ lastRun }) => (
      <Text inherit lineClamp={2} title={lastRun?.message}>
        {lastRun?.message}
      </Text>
    ),
  },
  { title: "Kind", minor: true, cell: ({ kind }) => <Dim>{label(kind)}</Dim> },
  {
    title: "Last run",
    minor: true,
    cell: ({ lastRun }) =>
      lastRun ? (
        <To href={path`/runs/${lastRun.id}`}>
          <When time={lastRun.started} />
        </To>
      ) : (
        <When />
      ),
  },
];

export function RuleList({ all }: { all: Rule[] }): ReactElement {
  const { items, next } = useSlice(
    all.toSorted((a, b) => rank(a) - rank(b)),
    50,
  );
  return (
    <>
      <Grid label="Rules" items={items} columns={columns} keyOf={({ id }) => id} />
      <Pager next={next} />
    </>
  );
}

function RowsLink({ rule: { name, lastRun } }: { rule: Rule }): ReactElement | null {
  const query = new URLSearchParams(useSearchParams()[0]);
  if (!lastRun?.tables.some(({ rows }) => rows > 0)) return null;
  query.set("run", lastRun.id);
  return (
    <To href={`${location.pathname}?${query}`} aria-label={`Failed rows of ${name}`}>
      Failed rows
    </To>
  );
}
