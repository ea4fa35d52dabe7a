import { Button, Group, Modal, Stack, Text, Textarea } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { IconSparkles } from "@tabler/icons-react";
import { type ReactElement, useState } from "react";
import { api } from "../api/client";
import { fieldError } from "../ui/problems";
import { Notice, ProblemAlert } from "../ui/states";
import { Diff } from "./Diff";
import { type Custom, toDefinition, type Work } from "./work";

interface AssistantProps {
  draft: Custom;
  work: Work;
  onAccept: (code: string) => void;
}

export function Assistant({ draft, work, onAccept }: AssistantProps): ReactElement {
  const [opened, setOpened] = useState(false);
  const [wish, setWish] = useState("");
  const asking = api.useMutation("post", "/api/assistant");
  const answer = asking.data;
  const ask = (): void => {
    if (wish.trim() && !asking.isPending) asking.mutate({ body: { wish, rule: toDefinition(work, draft) } });
  };
  const accept = (code: string): void => {
    onAccept(code);
    asking.reset();
    setWish("");
    setOpened(false);
  };
  return (
    <>
      <Button variant="subtle" leftSection={<IconSparkles size={14} />} onClick={() => setOpened(true)}>
        Assistant
      </Button>
      <Modal opened={opened} onClose={() => setOpened(false)} title="Assistant" size="xl">
        <Stack gap="sm">
          <Textarea
            label="What should the code do?"
            description="The assistant is sent your words, the code, its configuration and the schema. It is sent no records."
            rows={3}
            resize="vertical"
            value={wish}
            onChange={({ target }) => setWish(target.value)}
            onKeyDown={getHotkeyHandler([["mod+Enter", ask]])}
            error={fieldError(asking.error, "wish")}
            data-autofocus
          />
          <Group justify="flex-end">
            <Button variant={answer ? "default" : "filled"} disabled={!wish.trim()} loading={asking.isPending} onClick={ask}>
              {answer ? "Ask again" : "Ask"}
            </Button>
          </Group>
          <ProblemAlert error={asking.error} shown={["wish"]} />
          {answer && (
            <>
              {answer.remark && <Notice>{answer.remark}</Notice>}
              <Diff label="Suggested changes" before={work.text} after={answer.code} language={draft.definition.script.language} />
              <Group justify="flex-end" gap="xs">
                <Text size="sm" c="dimmed" flex="1 1 260px">
                  This code has not been checked or run.
                </Text>
                <Button onClick={() => asking.reset()}>Discard</Button>
                <Button variant="filled" onClick={() => accept(answer.code)}>
                  Accept
                </Button>
              </Group>
            </>
          )}
        </Stack>
      </Modal>
    </>
  );
}
