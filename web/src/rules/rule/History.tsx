import { Anchor, Stack } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { http, type Schemas, unwrap } from "../../api/client";
import { whileRunning } from "../../api/hooks";
import { count, elapsed, label, moment } from "../../ui/format";
import { type Column, Grid, Pager, useCursor } from "../../ui/Grid";
import { Section } from "../../ui/Page";
import { Status } from "../../ui/Status";
import { Empty, Loaded } from "../../ui/states";
import classes from "../rules.module.css";
import { hasVerdict } from "../run/RunDetails";
import { Chart } from "./Chart";

interface HistoryProps {
  rule: Schemas["Rule"];
  chosen?: string;
  onChoose: (run: string) => void;
}

export function History({ rule, chosen, onChoose }: HistoryProps): ReactElement {
  const cursor = useCursor();
  const standing = [rule.id, rule.lastRun?.id, rule.status];
  const runs = useQuery({
    queryKey: ["rule-runs", standing, cursor],
    queryFn: () => unwrap(http.GET("/api/runs", { params: { query: { rule: rule.id, cursor, limit: 5 } } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => whileRunning(state.data?.items.find(({ status }) => status === "RUNNING")?.status),
  });
  const results = useQuery({
    queryKey: ["rule-chart", standing],
    queryFn: () => unwrap(http.GET("/api/rule-results", { params: { query: { rule: [rule.id], limit: 60 } } })),
    select: ({ items }) => items[0]?.results ?? [],
    placeholderData: keepPreviousData,
  });
  const columns: Column<Schemas["Run"]>[] = [
    {
      title: "Started",
      cell: ({ id, started }) => (
        <Anchor
          component="button"
          aria-current={id === chosen}
          {...(id === chosen && { c: "inherit", fw: 700 })}
          onClick={() => onChoose(id)}
        >
          {moment(started)}
        </Anchor>
      ),
    },
    { title: "Status", cell: ({ status }) => <Status status={status} /> },
    { title: "Failed", right: true, cell: ({ status, failed }) => (hasVerdict(status) ? count(failed) : "–") },
    { title: "Trigger", cell: ({ trigger, trial }) => (trial && trigger === "MANUAL" ? "Trial" : label(trigger)) },
    { title: "Elapsed", right: true, minor: true, cell: ({ started, ended }) => elapsed(started, ended) },
  ];
  return (
    <Section title="History" actions={runs.data && <Pager next={runs.isPlaceholderData ? null : runs.data.next} />}>
      <Loaded query={runs}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty title="No runs yet">{rule.schedule && !rule.disabled ? "It will run on its schedule." : undefined}</Empty>
          ) : (
            <div className={classes.columns}>
              <Stack gap="xs">
                <Loaded query={results}>
                  {(found) =>
                    found.length > 0 ? (
                      <Chart results={found} chosen={chosen} onChoose={onChoose} />
                    ) : (
                      <Empty title="Nothing to chart yet">Trials and the runs of loads are left out.</Empty>
                    )
                  }
                </Loaded>
              </Stack>
              <Grid label="Runs" items={items} columns={columns} keyOf={({ id }) => id} />
            </div>
          )
        }
      </Loaded>
    </Section>
  );
}
