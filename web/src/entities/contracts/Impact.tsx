import { Group, SimpleGrid, Text } from "@mantine/core";
import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { count, label, path, plural } from "../../ui/format";
import { type Column, Grid } from "../../ui/Grid";
import { Section, To } from "../../ui/Page";
import { type RunStatus, Status } from "../../ui/Status";
import { Loaded, Notice } from "../../ui/states";
import { useTask } from "../data";
import { FieldChanges } from "../quality/FieldChanges";
import { TaskProgress } from "../TaskProgress";

type Move = Schemas["Move"];

const shapes: Record<Move["from"], RunStatus> = {
  VALID: "PASSED",
  INCOMPLETE: "FAILED_MODERATE",
  INVALID: "FAILED_CRITICAL",
  UNCHECKED: "AWAITING_RUN",
};

const columns: Column<Move>[] = [
  { title: "From", cell: ({ from }) => <Status status={shapes[from]}>{label(from)}</Status> },
  { title: "To", cell: ({ to }) => <Status status={shapes[to]}>{label(to)}</Status> },
  { title: "Records", right: true, cell: ({ records }) => count(records) },
];

export function Impact({ task: id, outdated }: { task: string; outdated: boolean }): ReactElement {
  const found = useTask(id);
  return (
    <Section title="Impact">
      <Loaded query={found}>
        {(task) => {
          if (task.status === "RUNNING") return <TaskProgress task={task} doing="Reading the stored records" />;
          if (outdated) return <Notice>The contracts have changed since this preview. Preview the impact again.</Notice>;
          if (task.status === "ABORTED") return <Notice>The preview was stopped.</Notice>;
          if (!task.impact) return <Notice tone="bad">The preview has failed: {task.message}</Notice>;
          return <Outcome impact={task.impact} records={task.records} />;
        }}
      </Loaded>
    </Section>
  );
}

function Outcome({ impact: { changed, moves, fields, runs }, records }: { impact: Schemas["Impact"]; records: number }): ReactElement {
  const redefined = fields.filter((field) => field.redefined);
  return (
    <>
      <Group gap="xs" fz="sm">
        <Text size="sm" role="status">
          {changed > 0 ? count(changed) : "None"} of {plural(records, "stored record")} would change state. Saving changes no data.
        </Text>
        {runs.map((run, i) => (
          <To key={run} href={path`/runs/${run}`}>
            {runs.length > 1 ? `Part ${i + 1}` : "Show the records"}
          </To>
        ))}
      </Group>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xs" style={{ alignItems: "start" }}>
        {moves.length > 0 && <Grid label="Changes of state" items={moves} columns={columns} keyOf={({ from, to }) => from + to} />}
        {redefined.length > 0 && <FieldChanges changes={redefined} from="Score now" to="Proposed" />}
      </SimpleGrid>
    </>
  );
}
