import { Button, Group, NativeSelect } from "@mantine/core";
import type { ReactElement } from "react";
import { type Changes, useAddress } from "../../ui/address";
import { label } from "../../ui/format";
import { Search } from "../../ui/Search";
import classes from "../rules.module.css";
import { type Filter, filterNames, spans, useCounts } from "./queries";

export const noFilter: Changes = Object.fromEntries([...filterNames, "after"].map((name) => [name, null]));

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
