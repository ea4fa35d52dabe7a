import { Box, Button, Group, Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { api, refresh, type Schemas } from "../api/client";
import { useCan } from "../api/hooks";
import { fromPairs } from "../ui/Arguments";
import { count, elapsed, moment, path, plural } from "../ui/format";
import { To, When } from "../ui/Page";
import { complain } from "../ui/problems";
import { Bar, Status } from "../ui/Status";
import { Notice } from "../ui/states";
import { same, toWork, type Work } from "./work";

type Run = Schemas["Run"];

/** Says whether a run was of other code, or of the same code on something else. */
export function isOutdated({ definition }: Run, work: Work): boolean {
  const essence = ({ text, entity, runtime, tables }: Work): unknown => [text, entity, runtime, tables];
  return !definition || !same(essence(toWork(definition)), essence(work));
}

/** How a run's settings differ from the draft's, so that a pass over some records is not taken for one over all. */
function differences({ definition, now }: Run, work: Work): string[] {
  const [used, own] = [definition?.args ?? {}, fromPairs(work.args)];
  return [
    ...Object.entries(used).flatMap(([name, text]) => (String(text) === own[name] ? [] : `${name} = ${text}`)),
    ...Object.keys(own).flatMap((name) => (name in used ? [] : `no ${name}`)),
    ...(now ? [`the time set to ${moment(now)}`] : []),
  ];
}

export function RunLine({ run, work }: { run: Run; work: Work }): ReactElement {
  const outdated = isOutdated(run, work);
  const unlike = differences(run, work);
  const judged = run.status !== "ERROR" && run.status !== "ABORTED";
  return (
    <Stack gap={6}>
      <Group gap="4px 14px" fz="sm" mih={30} role="status" aria-label="Run">
        <Box style={outdated ? { "--good": "var(--quiet)" } : undefined}>
          <Status status={run.status} />
        </Box>
        {run.status === "RUNNING" ? (
          <Progress run={run} />
        ) : (
          <>
            {judged && <span>{`${count(run.failed)} failed, ${count(run.checked)} checked`}</span>}
            <Text span inherit c="dimmed">
              <When time={run.started} />, in {elapsed(run.started, run.ended)}
            </Text>
          </>
        )}
        {unlike.length > 0 && <span style={{ overflowWrap: "anywhere" }}>With {unlike.join(", ")}</span>}
        <To href={path`/runs/${run.id}`} ml="auto">
          Open the run
        </To>
      </Group>
      {run.remark && run.status !== "ERROR" && (
        <Text size="sm" c="dimmed" style={{ overflowWrap: "anywhere" }}>
          {run.remark}
        </Text>
      )}
      {outdated && <Notice tone="warn">The draft has changed since this run. Run it again.</Notice>}
    </Stack>
  );
}

function Progress({ run: { id, waiting, batches, batchesDone } }: { run: Run }): ReactElement {
  const stop = api.useMutation("post", "/api/runs/{id}/abort", {
    // A run that has ended meanwhile needs no stopping.
    onError: (problem) => problem.status !== 409 && complain(problem),
    onSettled: () => void refresh(),
  });
  return (
    <>
      <Box w={{ base: 80, sm: 160 }}>
        <Bar share={batches > 0 ? batchesDone / batches : 0} tone="busy" label="Batches done" />
      </Box>
      <span>
        {waiting
          ? "Waiting for capacity"
          : batches > 0
            ? `${count(batchesDone)} of ${plural(batches, "batch", "batches")}`
            : "Reading the records"}
      </span>
      {useCan()("abortRun") && (
        <Button loading={stop.isPending} onClick={() => stop.mutate({ params: { path: { id } } })}>
          Stop
        </Button>
      )}
    </>
  );
}
