import { ActionIcon, Button, Menu, Text } from "@mantine/core";
import { IconDots, IconPlayerPlayFilled } from "@tabler/icons-react";
import { type ReactElement, useRef, useState } from "react";
import { Link } from "wouter";
import { api, refresh, type Schemas } from "../../api/client";
import { useCan, useVocabulary } from "../../api/hooks";
import { path } from "../../ui/format";
import { complain } from "../../ui/problems";
import { useDuplicate } from "../useDuplicate";
import { Delete, Disable } from "./dialogs";
import { Publish } from "./Publish";

export function Actions({ rule, onStarted }: { rule: Schemas["Rule"]; onStarted: () => void }): ReactElement {
  const can = useCan();
  const dev = useVocabulary().data?.dev;
  const more = useRef<HTMLButtonElement>(null);
  const [dialog, setDialog] = useState<"publish" | "disable" | "delete">();
  const close = (): void => {
    setDialog(undefined);
    more.current?.focus();
  };
  const params = { path: { id: rule.id } };
  const start = api.useMutation("post", "/api/rules/{id}/runs", { onSuccess: onStarted, onError: complain, onSettled: refresh });
  const enable = api.useMutation("post", "/api/rules/{id}/enable", { onError: complain, onSettled: refresh });
  const duplicate = useDuplicate(rule.id);
  const locked = rule.seeded && dev === false;
  return (
    <>
      {can("updateRule") && (
        <Button component={Link} href={path`/rules/${rule.id}/edit`}>
          Edit
        </Button>
      )}
      {rule.disabled && can("enableRule") && (
        <Button variant="filled" loading={enable.isPending} onClick={() => enable.mutate({ params })}>
          Enable
        </Button>
      )}
      {!rule.disabled && can("runRule") && (
        <Button
          variant="filled"
          leftSection={<IconPlayerPlayFilled size={12} />}
          loading={start.isPending}
          disabled={rule.status === "RUNNING"}
          onClick={() => start.mutate({ params, body: {} })}
        >
          Run
        </Button>
      )}
      {(["publishRule", "duplicateRule", "disableRule", "deleteRule"] as const).some(can) && (
        <Menu returnFocus={!dialog}>
          <Menu.Target>
            <ActionIcon ref={more} variant="default" size={30} aria-label="More actions">
              <IconDots size={16} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown miw={160}>
            {can("publishRule") && <Menu.Item onClick={() => setDialog("publish")}>Publish</Menu.Item>}
            {can("duplicateRule") && rule.kind === "custom" && <Menu.Item onClick={() => duplicate.mutate()}>Duplicate</Menu.Item>}
            {can("disableRule") && !rule.disabled && <Menu.Item onClick={() => setDialog("disable")}>Disable</Menu.Item>}
            {can("deleteRule") && (
              <Menu.Item c={locked ? undefined : "var(--bad)"} disabled={locked} onClick={() => setDialog("delete")}>
                Delete
                {locked && <Text size="xs">It comes from the project's files</Text>}
              </Menu.Item>
            )}
          </Menu.Dropdown>
        </Menu>
      )}
      {dialog === "publish" && <Publish id={rule.id} onClose={close} />}
      {dialog === "disable" && <Disable rule={rule} onClose={close} />}
      {dialog === "delete" && <Delete rule={rule} onClose={close} />}
    </>
  );
}
