import { Button, Code } from "@mantine/core";
import { IconPlayerPlay } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { api, everyPage, http, refresh } from "../../api/client";
import { useCan } from "../../api/hooks";
import { path } from "../../ui/format";
import { Facts, Section, To } from "../../ui/Page";
import { announce, complain } from "../../ui/problems";
import { Empty, Loaded } from "../../ui/states";
import { type Entity, idlePoll, isRunning, useRefreshAfter } from "../data";
import { FailedRows } from "./FailedRows";
import { ReferenceList } from "./ReferenceList";
import { RuleList } from "./RuleList";

export function RulesTab({ entity: { name, definition } }: { entity: Entity }): ReactElement {
  const can = useCan();
  const rules = useQuery({
    queryKey: ["entity-rules", name],
    queryFn: () => everyPage((page) => http.GET("/api/rules", { params: { query: { ...page, entity: name, state: "deployed" } } })),
    refetchInterval: ({ state }) => (state.data?.some(isRunning) ? 700 : idlePoll),
  });
  const runAll = api.useMutation("post", "/api/runs", {
    onError: complain,
    onSuccess: ({ notes }) => {
      if (notes.length > 0) announce(notes.join(" "));
      return refresh();
    },
  });
  const running = runAll.isPending || Boolean(rules.data?.some(isRunning));
  useRefreshAfter(running);
  const actions = (
    <>
      <To href={path`/rules?entity=${name}`} fz="sm">
        Show in the rule list
      </To>
      {can("runRules") && rules.data?.some(({ disabled }) => !disabled) && (
        <Button
          leftSection={<IconPlayerPlay size={14} />}
          loading={runAll.isPending}
          onClick={() => runAll.mutate({ body: { entities: [name] } })}
        >
          Run all
        </Button>
      )}
    </>
  );
  return (
    <>
      <Facts
        items={{
          Source: definition.source,
          Table: definition.table,
          Key: definition.key?.join(", ") || "None",
          "Updated field": definition.updated,
          "Time zone": definition.timezone,
          Filter: definition.filter && <Code>{definition.filter}</Code>,
        }}
      />
      <Section title="Rules" actions={Boolean(rules.data?.length) && actions}>
        <Loaded query={rules}>
          {(all) => (all.length > 0 ? <RuleList all={all} /> : <Empty title="No rules">Nothing checks this entity yet.</Empty>)}
        </Loaded>
      </Section>
      {Boolean(definition.references?.length) && <ReferenceList entity={name} />}
      <FailedRows />
    </>
  );
}
