import { Tabs } from "@mantine/core";
import type { ComponentType, ReactElement } from "react";
import { useAddress } from "../ui/address";
import { Page } from "../ui/Page";
import { Changes } from "./Changes";
import { Channels, Groups, Users } from "./recipients";
import { Tokens } from "./Tokens";

const tabs: Record<string, [title: string, view: ComponentType]> = {
  users: ["Users", Users],
  groups: ["Groups", Groups],
  channels: ["Channels", Channels],
  tokens: ["Tokens", Tokens],
  changes: ["Change log", Changes],
};

export default function Admin(): ReactElement {
  const [params, change] = useAddress();
  const tab = Object.keys(tabs).find((name) => name === params.get("tab")) ?? "users";
  return (
    <Page title="Admin">
      <Tabs value={tab} onChange={(next) => change({ tab: next, after: null })} keepMounted={false}>
        <Tabs.List mb="sm">
          {Object.entries(tabs).map(([name, [title]]) => (
            <Tabs.Tab key={name} value={name} px="xs">
              {title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {Object.entries(tabs).map(([name, [, View]]) => (
          <Tabs.Panel key={name} value={name}>
            {name === tab && <View />}
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  );
}
