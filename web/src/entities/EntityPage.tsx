import { Stack, Tabs, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { useSearchParams } from "wouter";
import { api } from "../api/client";
import { useParam } from "../ui/address";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/states";
import { ContractsTab } from "./contracts/ContractsTab";
import { useHealth } from "./data";
import { healthVerdict, Judged } from "./marks";
import { QualityTab } from "./quality/QualityTab";
import { RulesTab } from "./rules/RulesTab";

const rules = { id: "rules", title: "Rules", view: RulesTab };
const tabs = [rules, { id: "contracts", title: "Contracts", view: ContractsTab }, { id: "quality", title: "Quality", view: QualityTab }];

export default function EntityPage(): ReactElement {
  const asked = useParam("name");
  const [params, setParams] = useSearchParams();
  const found = api.useQuery("get", "/api/entities/{name}", { params: { path: { name: asked } } });
  const health = useHealth().data?.find(({ entity }) => entity === found.data?.name);
  const tab = tabs.find(({ id }) => id === params.get("tab")) ?? rules;
  return (
    <Page title={found.data?.name ?? asked} under={[["Entities", "/entities"]]} badge={health && <Judged {...healthVerdict(health)} />}>
      <Loaded query={found}>
        {(entity) => (
          <>
            {entity.definition.description && (
              <Text size="sm" c="dimmed" mt={-8} style={{ overflowWrap: "anywhere" }}>
                {entity.definition.description}
              </Text>
            )}
            <Tabs value={tab.id} onChange={(id) => setParams(id && id !== rules.id ? { tab: id } : {})}>
              <Tabs.List>
                {tabs.map(({ id, title }) => (
                  <Tabs.Tab key={id} value={id}>
                    {title}
                  </Tabs.Tab>
                ))}
              </Tabs.List>
              <Tabs.Panel value={tab.id} pt="md">
                <Stack gap="lg">
                  <tab.view entity={entity} />
                </Stack>
              </Tabs.Panel>
            </Tabs>
          </>
        )}
      </Loaded>
    </Page>
  );
}
