import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { When } from "../ui/Page";
import { ProblemAlert } from "../ui/states";
import { Comparison } from "./Comparison";
import type { Editing } from "./useWork";
import { type Custom, toWork } from "./work";

export function Conflict({ theirs, editing }: { theirs: Custom; editing: Editing }): ReactElement {
  const close = (): void => editing.compare(undefined);
  return (
    <Modal opened onClose={close} title="This draft has a newer version" size="xl">
      <Stack gap="sm">
        <Text size="sm">
          {theirs.updatedBy} saved it <When time={theirs.updated} />. Lines with − are theirs, and lines with + are yours. The version that
          you do not keep is lost.
        </Text>
        <Comparison before={toWork(theirs.definition)} after={editing.work} language={theirs.definition.script.language} />
        <ProblemAlert error={editing.error} />
        <Group justify="flex-end" gap="xs">
          <Button disabled={editing.saving} onClick={editing.discard}>
            Keep theirs
          </Button>
          <Button loading={editing.saving} onClick={() => editing.save(theirs.version)}>
            Keep mine
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
