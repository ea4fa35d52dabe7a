import { Checkbox, Group, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { api, type Schemas } from "../../api/client";
import { useAddress } from "../../ui/address";
import { count, moment, percent } from "../../ui/format";
import { type Column, Grid, Pager, useCursor } from "../../ui/Grid";
import { Section } from "../../ui/Page";
import { Empty, Loaded, Notice } from "../../ui/states";
import { Caveat } from "../marks";
import { FieldChanges, points } from "./FieldChanges";
import { ScoreChart } from "./ScoreChart";

type Picture = Schemas["Picture"];

export function Pictures({ table }: { table: string }): ReactElement {
  const [params, change] = useAddress();
  const page = api.useQuery(
    "get",
    "/api/tables/{table}/quality/pictures",
    { params: { path: { table }, query: { cursor: useCursor(), limit: 12 } } },
    { gcTime: 0 },
  );
  const picked = params.getAll("picture");
  const toggle = (id: string): void =>
    change({ picture: picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id].slice(-2) });
  const columns: Column<Picture>[] = [
    {
      title: "Taken",
      cell: ({ id, at }) => <Checkbox label={moment(at)} checked={picked.includes(id)} onChange={() => toggle(id)} />,
    },
    {
      title: "Score",
      cell: (picture) => (
        <Group gap="xs" wrap="nowrap">
          {percent(picture.score)}
          <Caveat picture={picture} />
        </Group>
      ),
    },
    { title: "Coverage", right: true, minor: true, cell: ({ coverage }) => percent(coverage) },
    { title: "Records", right: true, minor: true, cell: ({ records }) => (records === null ? "–" : count(records)) },
    { title: "By", minor: true, cell: ({ by }) => by },
  ];
  // Ids are in the order of time.
  const [from, to] = picked.toSorted();
  const hint = (
    <Text size="sm" c="dimmed">
      Tick two to compare them
    </Text>
  );
  return (
    <>
      <Section title="Pictures" actions={(page.data?.items.length ?? 0) > 1 && hint}>
        <Loaded query={page}>
          {({ items, next }) =>
            items.length === 0 ? (
              <Empty title="No pictures yet">Measuring saves a picture of the scores, to compare with later ones.</Empty>
            ) : (
              <>
                <ScoreChart pictures={items.toReversed()} />
                <Grid label="Pictures" items={items} columns={columns} keyOf={({ id }) => id} />
                <Pager next={next} />
              </>
            )
          }
        </Loaded>
      </Section>
      {from && to && <Comparison table={table} from={from} to={to} />}
    </>
  );
}

function Comparison({ table, ...query }: { table: string; from: string; to: string }): ReactElement {
  const found = api.useQuery("get", "/api/tables/{table}/quality/comparison", { params: { path: { table }, query } });
  return (
    <Section title="Comparison">
      <Loaded query={found}>
        {({ from, to, change, comparable, fields }) => (
          <>
            <Text size="sm">
              From {percent(from.score)} on {moment(from.at)} to {percent(to.score)} on {moment(to.at)}
              {change ? ` (${points(change)})` : ""}.
            </Text>
            {!comparable && (
              <Notice tone="warn">
                These differ in their contracts or source, or one is partial. A change of score may not be a change of the data.
              </Notice>
            )}
            <FieldChanges changes={fields} from="Earlier" to="Later" />
          </>
        )}
      </Loaded>
    </Section>
  );
}
