import { Tabs } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import { type Changes, useAddress } from "../ui/address";

export interface Tab {
  value: string;
  title: string;
  panel: ReactNode;
}

/** Tabs whose choice is `tab` in the address. `reset` is what else changes there with it. */
export function AddressTabs({ tabs, reset }: { tabs: readonly (Tab | false)[]; reset?: Changes }): ReactElement {
  const [params, change] = useAddress();
  const shown = tabs.filter((tab) => tab !== false);
  const chosen = shown.find(({ value }) => value === params.get("tab")) ?? shown[0];
  return (
    <Tabs value={chosen?.value} onChange={(tab) => change({ ...reset, after: null, tab: tab === shown[0]?.value ? null : tab })}>
      <Tabs.List>
        {shown.map(({ value, title }) => (
          <Tabs.Tab key={value} value={value} px="sm">
            {title}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {shown.map((tab) => (
        <Tabs.Panel key={tab.value} value={tab.value} pt="sm">
          {tab === chosen && tab.panel}
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
