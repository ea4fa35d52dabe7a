import { Button, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { everyPage, http, type Schemas, unwrap } from "../../api/client";
import { useCan } from "../../api/hooks";
import { Confirm } from "../../ui/Confirm";
import { type Column, Grid, Pager } from "../../ui/Grid";
import { Section, When } from "../../ui/Page";
import { Empty, Loaded, Notice } from "../../ui/states";
import type { Entity } from "../data";
import { useSlice } from "../lists";
import { Dim } from "../marks";
import { named } from "./draft";
import { differences } from "./words";

type Revision = Schemas["Revision"];
type Definition = Schemas["QualityDefinition"];

export function History({ entity, restorable }: { entity: Entity; restorable: boolean }): ReactElement {
  const table = entity.name;
  const mayRestore = useCan()("restoreDefinition") && restorable;
  const [chosen, choose] = useState<Revision>();
  const history = useQuery({
    queryKey: ["definitions", table],
    queryFn: () => everyPage((query) => http.GET("/api/tables/{table}/quality/definitions", { params: { path: { table }, query } })),
  });
  const all = history.data ?? [];
  const present = all.find(({ current }) => current);
  const { items, next } = useSlice(all, 10);
  const standing = (revision: Revision): ReactElement | null => {
    if (revision.definitionId === present?.definitionId) return <Dim>{revision === present ? "Current" : "Same as current"}</Dim>;
    return mayRestore ? (
      <Button size="compact-xs" aria-label={`Restore definition ${revision.number}`} onClick={() => choose(revision)}>
        Restore
      </Button>
    ) : null;
  };
  const columns: Column<Revision>[] = [
    { title: "No.", cell: ({ number }) => number },
    { title: "Changes", wraps: 160, cell: (revision) => <Summary revision={revision} before={all[all.indexOf(revision) + 1]} /> },
    { title: "When", minor: true, cell: ({ at }) => (at ? <When time={at} /> : <Dim>Unknown</Dim>) },
    { title: "By", minor: true, cell: ({ by }) => by },
    { title: "State", right: true, cell: standing },
  ];
  return (
    <Section title="History">
      <Loaded query={history}>
        {() =>
          all.length > 0 ? (
            <Grid label="Definitions" items={items} columns={columns} keyOf={({ number }) => number} />
          ) : (
            <Empty title="No history" />
          )
        }
      </Loaded>
      <Pager next={next} />
      {chosen && (
        <Confirm
          title={`Restore definition ${chosen.number}?`}
          verb="Restore"
          onClose={() => choose(undefined)}
          action={() => {
            const params = { path: { table, id: chosen.definitionId }, query: { version: entity.version } };
            return unwrap(http.POST("/api/tables/{table}/quality/definitions/{id}/restore", { params }));
          }}
        >
          {present && <Changes from={present.definition} to={chosen.definition} />}
          <Notice tone="warn">This restores the contracts only. Values that a load has cleared do not come back.</Notice>
        </Confirm>
      )}
    </Section>
  );
}

function Summary({ revision: { changed, definition, note }, before }: { revision: Revision; before?: Revision }): ReactElement {
  return (
    <>
      {before ? <Changes from={before.definition} to={definition} /> : <div>{changed.join(", ") || "No contracts"}</div>}
      {note && <Dim>{note}</Dim>}
    </>
  );
}

function Changes({ from, to }: { from: Definition; to: Definition }): ReactElement {
  const names = [...new Set([...to.fields, ...from.fields].map(({ name }) => name))];
  const missing = ({ missing = [] }: Definition): string => missing.join(", ") || "none";
  return (
    <div>
      {names.map((name) => {
        const said = differences(named(from.fields, name), named(to.fields, name));
        return (
          said.length > 0 && (
            <div key={name}>
              <Text span inherit fw={600}>
                {name}
              </Text>{" "}
              {said.join(", ")}
            </div>
          )
        );
      })}
      {missing(from) !== missing(to) && `Words for no value: ${missing(from)} → ${missing(to)}`}
    </div>
  );
}
