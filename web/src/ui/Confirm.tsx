import { Button, Group, Modal, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useEffect, useState } from "react";
import { refresh } from "../api/client";
import { ProblemAlert } from "./states";

interface ConfirmProps {
  title: string;
  /** The button's word, such as Delete. */
  verb: string;
  danger?: boolean;
  size?: string;
  /** If it throws, the dialog stays open with the message and with all that was typed. */
  action: () => Promise<unknown>;
  onClose: () => void;
  /** The keys of the request whose inputs show their own errors. */
  shown?: readonly string[];
  children: ReactNode | ((error: unknown) => ReactNode);
}

/** A dialog with one action, and with any inputs that it needs. It is open for as long as it is rendered. */
export function Confirm({ title, verb, danger, size, action, onClose, shown, children }: ConfirmProps): ReactElement {
  // Mantine returns the focus when a dialog closes, but this one is removed while it is open.
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  const doing = useMutation({
    mutationFn: action,
    onSuccess: () => {
      onClose();
      void refresh();
    },
  });
  return (
    <Modal opened onClose={onClose} title={title} size={size} closeOnClickOutside={false}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          doing.mutate();
        }}
      >
        <Stack gap="sm" fz="sm">
          {typeof children === "function" ? children(doing.error) : children}
          <ProblemAlert error={doing.error} shown={shown} />
          <Group justify="flex-end" gap="xs">
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant="filled" color={danger ? "red.9" : undefined} loading={doing.isPending}>
              {verb}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
