import { Button, Group, Stack } from "@mantine/core";
import type { ReactElement } from "react";
import { api, refresh, type Schemas } from "../../api/client";
import { useCan } from "../../api/hooks";
import { count, plural } from "../../ui/format";
import { complain } from "../../ui/problems";
import { Bar } from "../../ui/Status";

function stage({ waiting, outside, batches, batchesDone }: Schemas["Run"]): string {
  if (waiting) return "Waiting for capacity in its node pool";
  if (outside) return "An outside job is feeding this run";
  return batches > 0 ? `${count(batchesDone)} of ${plural(batches, "batch", "batches")} done` : "Started";
}

export function Progress({ run }: { run: Schemas["Run"] }): ReactElement {
  const can = useCan();
  const stop = api.useMutation("post", "/api/runs/{id}/abort", { onError: complain, onSettled: refresh });
  return (
    <Group gap="md" wrap="nowrap" maw={520} fz="sm">
      <Stack gap={4} flex={1}>
        <span role="status">{stage(run)}</span>
        <Bar label="Progress" tone="busy" share={run.batches > 0 ? run.batchesDone / run.batches : 0} />
      </Stack>
      {can("abortRun") && (
        <Button loading={stop.isPending} onClick={() => stop.mutate({ params: { path: { id: run.id } } })}>
          Stop
        </Button>
      )}
    </Group>
  );
}
