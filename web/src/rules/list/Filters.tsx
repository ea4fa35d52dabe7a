import { Button, Group, NativeSelect, UnstyledButton } from "@mantine/core";
import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { type Changes, useAddress } from "../../ui/address";
import { count, label } from "../../ui/format";
import { Search } from "../../ui/Search";
import { looks, type RunStatus, Status } from "../../ui/Status";
import classes from "../rules.module.css";
import { type Filter, filterNames, spans, useCounts } from "./queries";

export const noFilter: Changes = Object.fromEntries([...filterNames, "after"].map((name) => [name, null]));

/** These are shown even when no rule has them, since "0 critical" is news. */
const verdicts: readonly string[] = ["FAILED_CRITICAL", "ERROR", "FAILED_MODERATE", "PASSED"];

export function StatusCounts({ filter, counts }: { filter: Filter; counts: Schemas["RuleCounts"] }): ReactElement {
  const [, change] = useAddress();
  const chosen = filter.status?.split(",") ?? [];
  const choose = (status: string[]): void => change({ status, after: null });
  return (
    <Group gap={6} role="group" aria-label="Filter by status">
      <UnstyledButton className={classes.count} aria-pressed={chosen.length === 0} onClick={() => choose([])}>
        All <b>{count(counts.total)}</b>
      </UnstyledButton>
      {(Object.keys(looks) as RunStatus[])
        .filter((status) => counts.status[status] || chosen.includes(status) || verdicts.includes(status))
        .map((status) => (
          <UnstyledButton
            key={status}
            className={classes.count}
            aria-pressed={chosen.includes(status)}
            onClick={() => choose(chosen.includes(status) ? chosen.filter((other) => other !== status) : [...chosen, status])}
          >
            <Status status={status} /> <b>{count(counts.status[status] ?? 0)}</b>
          </UnstyledButton>
        ))}
    </Group>
  );
}

export function Filters({ filter }: { filter: Filter }): ReactElement {
  const [, change] = useAddress();
  const all = useCounts({}).data;
  const select = (name: keyof Filter, title: string, values: string[], spell: (value: string) => string = label): ReactElement => {
    const value = filter[name] ?? "";
    const offered = !value || values.includes(value) ? values : [...values, value];
    return (
      <NativeSelect
        aria-label={title}
        data={[{ value: "", label: `Any ${title.toLowerCase()}` }, ...offered.map((one) => ({ value: one, label: spell(one) }))]}
        value={value}
        onChange={({ target }) => change({ [name]: target.value, after: null })}
      />
    );
  };
  return (
    <Group gap="xs" className={classes.filters}>
      <Search label="Search rules" value={filter.search ?? ""} onChange={(search) => change({ search, after: null })} />
      {select("entity", "Entity", Object.keys(all?.entity ?? {}), String)}
      {select("kind", "Kind", Object.keys(all?.kind ?? {}))}
      {select("state", "State", ["enabled", "disabled"])}
      {select("trigger", "Trigger", ["MANUAL", "SCHEDULE", "ARRIVAL"])}
      {select("ran", "Last run", Object.keys(spans), (span) => spans[span]?.label ?? span)}
      {Object.keys(filter).length > 0 && (
        <Button variant="subtle" onClick={() => change(noFilter)}>
          Reset
        </Button>
      )}
    </Group>
  );
}
