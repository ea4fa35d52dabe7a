import { Group, Tabs, Text } from "@mantine/core";
import { type ReactElement, useEffect } from "react";
import { refresh, type Schemas } from "../../api/client";
import { useAddress } from "../../ui/address";
import { count } from "../../ui/format";
import { firstRows } from "../../ui/Rows";
import { RunRows } from "../../ui/RunRows";
import { Status } from "../../ui/Status";
import classes from "../rules.module.css";
import { Jupyter } from "./Jupyter";
import { Progress } from "./Progress";

type Run = Schemas["Run"];

/** How far a run has come, or what it has found. */
export function Outcome({ run }: { run: Run }): ReactElement {
  const running = run.status === "RUNNING";
  // What else is on the screen must not go on saying that it runs.
  useEffect(() => (running ? () => void refresh() : undefined), [running]);
  if (running) return <Progress run={run} />;
  return (
    <>
      <Group role="status" gap="xs" align="flex-start" wrap="nowrap" fz="sm">
        <Status status={run.status} />
        <span className={classes.message}>{run.message}</span>
      </Group>
      <Tables run={run} />
    </>
  );
}

function Tables({ run }: { run: Run }): ReactElement | null {
  const [params, change] = useAddress();
  const { tables } = run;
  const table = tables.find(({ name }) => name === params.get("table")) ?? tables.find(({ rows }) => rows > 0);
  if (!table) return null;
  const rows = (
    <RunRows key={`${run.id}/${table.name}`} run={run.id} table={table.name} actions={<Jupyter run={run.id} table={table.name} />} />
  );
  if (tables.length === 1) return rows;
  return (
    <Tabs value={table.name} onChange={(name) => change({ table: name, ...firstRows })}>
      <Tabs.List aria-label="Tables">
        {tables.map(({ name, rows }) => (
          <Tabs.Tab key={name} value={name}>
            {name}{" "}
            <Text span inherit c="dimmed">
              {count(rows)}
            </Text>
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {tables.map(({ name }) => (
        <Tabs.Panel key={name} value={name} pt="xs">
          {name === table.name && rows}
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
