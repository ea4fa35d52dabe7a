import { Box, Button, Group, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { api, refresh } from "../api/client";
import { useCan } from "../api/hooks";
import { percent, plural } from "../ui/format";
import { complain } from "../ui/problems";
import { Bar, Status } from "../ui/Status";
import type { Task } from "./data";

export function TaskProgress({ task, doing }: { task: Task; doing: string }): ReactElement {
  const can = useCan();
  const abort = api.useMutation("post", "/api/quality/tasks/{id}/abort", { onError: complain, onSettled: refresh });
  return (
    <Group gap="sm" fz="sm">
      <Status status="RUNNING">{doing}</Status>
      <Box flex="1 1 80px" maw={320}>
        <Bar share={task.progress} tone="busy" label={doing} />
      </Box>
      <Text size="sm" c="dimmed">
        {percent(task.progress)} · {plural(task.records, "record")} read
      </Text>
      {can("abortQualityTask") && (
        <Button loading={abort.isPending} onClick={() => abort.mutate({ params: { path: { id: task.id } } })}>
          Stop
        </Button>
      )}
    </Group>
  );
}
