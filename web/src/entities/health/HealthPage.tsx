import { Checkbox, Group, Stack, Text } from "@mantine/core";
import { lazy, type ReactElement, Suspense, useMemo } from "react";
import { useAddress } from "../../ui/address";
import { count, plural } from "../../ui/format";
import { Page, Section } from "../../ui/Page";
import { Search } from "../../ui/Search";
import { Empty, Loaded, Loading } from "../../ui/states";
import { type Health, isRunning, useHealth, useReferences, useRefreshAfter } from "../data";
import { matches } from "../lists";
import { HealthTable } from "./HealthTable";

const Graph = lazy(() => import("./Graph"));

export default function HealthPage(): ReactElement {
  const health = useHealth();
  useRefreshAfter(health.data?.some(isRunning) ?? false);
  return (
    <Page title="Entities">
      <Loaded query={health}>
        {(all) =>
          all.length > 0 ? (
            <Overview all={all} />
          ) : (
            <Empty title="No entities yet">An entity is a table to check. Declare one under “entities” in assay.yaml.</Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Overview({ all }: { all: Health[] }): ReactElement {
  const [params, change] = useAddress();
  const search = params.get("q") ?? "";
  const found = all.filter(({ entity }) => matches(entity, search));
  return (
    <>
      <Stack gap="xs">
        <Group gap="xs" justify="space-between">
          <Search label="Search entities" value={search} onChange={(q) => change({ q, after: null })} />
          <Text size="sm" c="dimmed">
            {plural(found.length, "entity", "entities")}, {count(found.filter(({ failing }) => failing > 0).length)} failing
          </Text>
        </Group>
        {found.length > 0 ? <HealthTable all={found} /> : <Empty title="No entities match" />}
      </Stack>
      {found.length > 0 && <References all={all} search={search} />}
    </>
  );
}

function References({ all, search }: { all: Health[]; search: string }): ReactElement {
  const [params, change] = useAddress();
  const onlyBroken = params.has("broken");
  const references = useReferences();
  const items = references.data?.items;
  const shown = useMemo(
    () =>
      (items ?? []).filter(
        ({ from, entity, state }) => (matches(from, search) || matches(entity, search)) && (!onlyBroken || state === "broken"),
      ),
    [items, search, onlyBroken],
  );
  const filter = <Checkbox label="Only broken" checked={onlyBroken} onChange={() => change({ broken: onlyBroken ? null : "1" })} />;
  return (
    <Section title="References" actions={Boolean(items?.length) && filter}>
      <Loaded query={references}>
        {({ items }) => {
          if (items.length === 0) return <Empty title="No references">Give a field “references” to see how entities link up.</Empty>;
          if (shown.length === 0) return <Empty title="No references match" />;
          return (
            <Suspense fallback={<Loading />}>
              <Graph references={shown} health={all} />
            </Suspense>
          );
        }}
      </Loaded>
    </Section>
  );
}
