import { Stack, Tabs, Text } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import type { Schemas } from "../api/client";
import { useCan } from "../api/hooks";
import { useAddress } from "../ui/address";
import { count } from "../ui/format";
import { firstRows } from "../ui/Rows";
import { RunRows } from "../ui/RunRows";
import { Empty, Loaded } from "../ui/states";
import { type Issue, locate } from "./code";
import classes from "./drafts.module.css";
import { IssueList } from "./IssueList";
import { useIssues } from "./queries";
import { RunLine } from "./RunLine";
import type { Runs } from "./useRuns";
import type { Custom, Work } from "./work";

type Run = Schemas["Run"];

interface OutputProps {
  draft: Custom;
  work: Work;
  runs: Runs;
  onGo: (issue: Issue) => void;
}

interface Tab {
  /** Its name in the address. A result table's has a prefix, since that may be called anything. */
  key: string;
  title: string;
  size: number | undefined;
  body: ReactNode;
}

export function Output({ draft, work, runs: { shown }, onGo }: OutputProps): ReactElement {
  const [params, change] = useAddress();
  const can = useCan();
  const issues = useIssues(draft);
  const run = shown.data;
  const ended = run && run.status !== "RUNNING" ? run : undefined;
  const rows = (name: string): number | undefined => ended?.tables.find((table) => table.name === name)?.rows;
  const crashed = ended?.status === "ERROR";
  const asSaved = work.text === draft.definition.script.text;

  const waiting = run ? <Empty title="The run has not ended yet" /> : shown.data === null && <Empty title="No run yet" />;
  const table = (name: string, empty: string): ReactNode => (ended ? <Details run={ended} table={name} empty={empty} /> : waiting);
  const declared = (run?.definition?.script ?? draft.definition.script).tables ?? [];
  const names = new Set(
    [...declared, ...(ended?.tables ?? [])].map(({ name }) => name).filter((name) => name !== "errors" && name !== "debug"),
  );

  const issuesTab: Tab = {
    key: "issues",
    title: "Code issues",
    size: asSaved ? issues.data?.length : undefined,
    body: (
      <Stack gap="xs">
        {!asSaved && (
          <Text size="sm" c="dimmed">
            This is about the saved code. Save to check your changes.
          </Text>
        )}
        <Loaded query={issues}>
          {(found) => (found.length > 0 ? <IssueList issues={found} onGo={onGo} /> : <Empty title="No issues in the saved code" />)}
        </Loaded>
      </Stack>
    ),
  };
  const tabs: Tab[] = [
    ...(can("checkCode") ? [issuesTab] : []),
    {
      key: "errors",
      title: "Runtime errors",
      size: ended && (rows("errors") || Number(crashed)),
      body: (
        <Stack gap="xs">
          {crashed && <IssueList issues={[locate(ended.remark || ended.message)]} onGo={onGo} />}
          {(!crashed || Boolean(rows("errors"))) && table("errors", "No runtime errors")}
        </Stack>
      ),
    },
    {
      key: "debug",
      title: "Debug messages",
      size: rows("debug"),
      body: table("debug", "No messages. A debug run keeps what the code prints."),
    },
    ...[...names].map((name) => ({
      key: `table:${name}`,
      title: name,
      size: rows(name),
      body: table(name, crashed || ended?.status === "ABORTED" ? "No rows, since the run did not finish" : "No rows"),
    })),
  ];
  const broken = issues.data?.some(({ warning }) => !warning);
  const obvious = broken || !run ? tabs[0]?.key : crashed ? "errors" : rows("debug") ? "debug" : "table:result";
  const open = tabs.find(({ key }) => key === params.get("tab"))?.key ?? obvious;

  return (
    <Stack component="section" aria-label="Output" gap={6} mih={200} miw={0}>
      {shown.data !== null && <Loaded query={shown}>{(found) => found && <RunLine run={found} work={work} />}</Loaded>}
      <Tabs value={open} onChange={(tab) => change({ ...firstRows, tab })} keepMounted={false}>
        <Tabs.List mb="sm">
          {tabs.map(({ key, title, size }) => (
            <Tabs.Tab key={key} value={key} px="sm">
              {title} {size !== undefined && <span className={classes.size}>{count(size)}</span>}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map(({ key, body }) => (
          <Tabs.Panel key={key} value={key}>
            {key === open && body}
          </Tabs.Panel>
        ))}
      </Tabs>
    </Stack>
  );
}

function Details({ run, table, empty }: { run: Run; table: string; empty: string }): ReactElement {
  if (!run.tables.some(({ name, rows }) => name === table && rows > 0)) return <Empty title={empty} />;
  if (table !== "debug" && table !== "errors") return <RunRows run={run.id} table={table} />;
  // A message is read whole, where a cell would be cut short.
  return (
    <RunRows
      run={run.id}
      table={table}
      arrange={(columns) =>
        columns.map((column) => ({ ...column, wraps: 200, cell: (row) => <div className={classes.message}>{row[column.title]}</div> }))
      }
    />
  );
}
