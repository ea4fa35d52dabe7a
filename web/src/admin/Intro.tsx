import { Button, Group, Text } from "@mantine/core";
import type { ReactElement } from "react";

/** Says what a tab's list is for, beside the button that adds to it. */
export function Intro({ says, verb, onAdd }: { says: string; verb: string; onAdd: () => void }): ReactElement {
  return (
    <Group justify="space-between" gap="xs">
      <Text size="sm" c="dimmed" flex="1 1 200px">
        {says}
      </Text>
      <Button variant="filled" onClick={onAdd}>
        {verb}
      </Button>
    </Group>
  );
}
