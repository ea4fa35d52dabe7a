import { Button, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { api, refresh, type Schemas } from "../../api/client";
import { useCan } from "../../api/hooks";
import { count, percent } from "../../ui/format";
import { Facts, Section, When } from "../../ui/Page";
import { announce, complain } from "../../ui/problems";
import { Status } from "../../ui/Status";
import { Notice } from "../../ui/states";
import { useRefreshAfter, useTask } from "../data";
import { TaskProgress } from "../TaskProgress";

interface StandingProps {
  quality: Schemas["TableQuality"];
  measurement: Schemas["Measurement"];
}

function covered({ coverage, calculated, records }: Schemas["Measurement"]): string {
  if (records !== null) return `${percent(coverage)} (${count(calculated)} of ${count(records)})`;
  return calculated > 0 ? `${count(calculated)} of an unknown number` : "None";
}

/** What is calculated now, and the actions that change it. */
export function Standing({ quality: { entity: table, stale, recalculation }, measurement }: StandingProps): ReactElement {
  const can = useCan();
  const request = { params: { path: { table } } };
  const recalculate = api.useMutation("post", "/api/tables/{table}/quality/recalculations", { onError: complain, onSuccess: refresh });
  const measure = api.useMutation("post", "/api/tables/{table}/quality/pictures", {
    onError: complain,
    onSuccess: ({ complete }) => {
      announce(complete ? "The picture is saved." : "The picture is saved, but not all records were calculated.");
      return refresh();
    },
  });
  const underWay = recalculation?.status === "RUNNING" ? recalculation : undefined;
  const task = useTask(underWay?.id).data ?? recalculation;
  const running = task?.status === "RUNNING";
  useRefreshAfter(running || recalculate.isPending);
  const actions = (
    <>
      {can("recalculate") && (
        <Button
          variant={stale ? "filled" : "default"}
          disabled={running}
          loading={recalculate.isPending && !running}
          onClick={() => recalculate.mutate(request)}
        >
          Recalculate
        </Button>
      )}
      {can("measure") && (
        <Button variant={stale ? "default" : "filled"} loading={measure.isPending} onClick={() => measure.mutate(request)}>
          Measure now
        </Button>
      )}
    </>
  );
  const { score, calculated, states } = measurement;
  const freshness = stale ? (
    <Status status={recalculation ? "FAILED_MODERATE" : "AWAITING_RUN"}>{recalculation ? "Stale" : "Not calculated"}</Status>
  ) : (
    <Status status="PASSED">Up to date</Status>
  );
  return (
    <Section title="Stored records" actions={actions}>
      <Facts
        items={{
          Score: (
            <Text span inherit fw={600} c={stale ? "dimmed" : undefined}>
              {percent(score)}
            </Text>
          ),
          Calculation: freshness,
          Coverage: covered(measurement),
          ...(calculated > 0 && { Valid: count(states.valid), Incomplete: count(states.incomplete), Invalid: count(states.invalid) }),
          Recalculated: task?.status === "DONE" && <When time={task.ended} />,
        }}
      />
      {running && <TaskProgress task={task} doing="Recalculating" />}
      {task?.status === "ERROR" && <Notice tone="bad">The last recalculation has failed: {task.message}</Notice>}
      {stale && !running && (
        <Notice tone={recalculation ? "warn" : "quiet"}>
          {task?.status === "ABORTED" && "The last recalculation was stopped. "}
          {task?.status === "DONE" && "The data or the contracts have changed. "}
          {calculated > 0
            ? "Some records are not calculated under the present contracts, and the scores leave them out."
            : "No record is calculated under the present contracts."}
          {can("recalculate") ? " Recalculate before you measure." : " An admin can recalculate them."}
        </Notice>
      )}
    </Section>
  );
}
