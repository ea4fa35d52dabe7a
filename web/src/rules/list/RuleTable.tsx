import { Box, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { asProblem, type Schemas } from "../../api/client";
import { elapsed, label, path, plural } from "../../ui/format";
import { type Column, Grid } from "../../ui/Grid";
import { To, When } from "../../ui/Page";
import { type Mark, Strip } from "../../ui/Status";
import { Notice } from "../../ui/states";
import { RuleStatus } from "../RuleStatus";
import { useResults } from "./queries";

type Rule = Schemas["Rule"];

function toMark({ status, started, failed }: Schemas["Result"]): Mark {
  return { status, at: started, note: failed > 0 ? plural(failed, "failure") : undefined };
}

export function RuleTable({ rules }: { rules: Rule[] }): ReactElement {
  const results = useResults(rules);
  const strip = ({ id, disabled }: Rule): ReactElement => {
    const found = results.error ? undefined : results.data?.get(id);
    return (
      <Box w={84} opacity={disabled ? 0.45 : 1} aria-busy={!found && !results.error}>
        {found && <Strip marks={found.map(toMark)} />}
      </Box>
    );
  };
  const columns: Column<Rule>[] = [
    {
      title: "Rule",
      wraps: 160,
      cell: ({ id, name }) => (
        <To href={path`/rules/${id}`} c="inherit" fw={500} lineClamp={3}>
          {name}
        </To>
      ),
    },
    { title: "Status", cell: (rule) => <RuleStatus rule={rule} /> },
    { title: "Recent", minor: true, cell: strip },
    {
      title: "Entity",
      minor: true,
      cell: ({ entity }) => (
        <To href={path`/entities/${entity}`} c="inherit" display="block" maw={140} truncate>
          {entity}
        </To>
      ),
    },
    { title: "Kind", minor: true, cell: ({ kind }) => label(kind) },
    {
      title: "State",
      minor: true,
      cell: ({ state, disabled, disabledReason }) => (
        <Text span inherit c={disabled ? undefined : "dimmed"} fw={disabled ? 600 : undefined} title={disabledReason}>
          {label(state)}
        </Text>
      ),
    },
    { title: "Last run", cell: ({ lastRun }) => <When time={lastRun?.started} /> },
    { title: "Trigger", minor: true, cell: ({ lastRun }) => lastRun && label(lastRun.trigger) },
    { title: "Elapsed", minor: true, right: true, cell: ({ lastRun }) => lastRun && elapsed(lastRun.started, lastRun.ended) },
    { title: "Updated", minor: true, cell: ({ updated }) => <When time={updated} /> },
  ];
  return (
    <>
      {results.error && <Notice tone="warn">Recent results cannot be shown. {asProblem(results.error).detail}</Notice>}
      <Grid label="Rules" items={rules} columns={columns} keyOf={({ id }) => id} />
    </>
  );
}
