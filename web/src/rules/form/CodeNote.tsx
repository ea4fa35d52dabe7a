import { Button, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { useCan } from "../../api/hooks";
import { Section } from "../../ui/Page";
import { Code } from "../Code";
import { useDuplicate } from "../useDuplicate";

/** A custom rule's code, which is edited as a draft and not here. */
export function CodeNote({ id, code }: { id: string; code: string }): ReactElement {
  const can = useCan();
  const duplicate = useDuplicate(id);
  const button = can("duplicateRule") && (
    <Button loading={duplicate.isPending} onClick={() => duplicate.mutate()}>
      Duplicate to edit the code
    </Button>
  );
  return (
    <Section title="Code" actions={button}>
      <Text size="sm" c="dimmed">
        The code decides the status and the severity. To change it, edit a draft and deploy that over this rule.
      </Text>
      <Code text={code} />
    </Section>
  );
}
