import { ActionIcon, Button, Menu, Text } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import { type ReactElement, useState } from "react";
import { useLocation } from "wouter";
import { http, queries, unwrap } from "../api/client";
import { useCan } from "../api/hooks";
import { Confirm } from "../ui/Confirm";
import { path } from "../ui/format";
import { When } from "../ui/Page";
import { complain } from "../ui/problems";
import { remember } from "./queries";
import type { Editing } from "./useWork";
import type { Custom } from "./work";

interface ActionsProps {
  draft: Custom;
  editing: Editing;
}

export function SaveState({ draft, editing: { unsaved, saving, error } }: ActionsProps): ReactElement {
  const state = saving ? "Saving…" : error ? "Not saved" : "Unsaved changes";
  return (
    <Text span size="sm" c="dimmed" role="status" aria-label="Save state">
      {unsaved && (
        <>
          <Text span inherit fw={500} c={error ? "var(--bad)" : "var(--warn)"}>
            {state}
          </Text>
          {" · "}
        </>
      )}
      {unsaved ? "Last saved" : "Saved"} <When time={draft.updated} /> by {draft.updatedBy}
    </Text>
  );
}

export function Actions({ draft, editing }: ActionsProps): ReactElement | null {
  const can = useCan();
  const [, navigate] = useLocation();
  const [asking, ask] = useState<"delete" | "discard">();
  const params = { path: { id: draft.id } };
  if (!editing.change) return null;

  const deploy = async (): Promise<void> => {
    if (await editing.save()) navigate(path`/drafts/${draft.id}/deploy`);
  };
  const duplicate = async (): Promise<void> => {
    if (!(await editing.save())) return;
    const copy = await unwrap(http.POST("/api/rules/{id}/duplicate", { params, body: {} }));
    remember(copy);
    navigate(path`/drafts/${copy.id}`);
  };
  const remove = async (): Promise<void> => {
    await unwrap(http.DELETE("/api/rules/{id}", { params }));
    editing.discard();
    navigate("/drafts", { replace: true });
    // What is left of it must be neither shown nor asked for again.
    queries.removeQueries({ predicate: ({ queryKey }) => queryKey[1] === "/api/rules" || JSON.stringify(queryKey).includes(draft.id) });
  };

  return (
    <>
      <Button disabled={!editing.unsaved} onClick={() => editing.save()}>
        Save
      </Button>
      {can("deployRule") && (
        <Button variant="filled" onClick={deploy}>
          Deploy
        </Button>
      )}
      <Menu>
        <Menu.Target>
          <ActionIcon variant="default" size={30} aria-label="More actions">
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {can("duplicateRule") && <Menu.Item onClick={() => duplicate().catch(complain)}>Duplicate</Menu.Item>}
          {editing.unsaved && <Menu.Item onClick={() => ask("discard")}>Discard changes</Menu.Item>}
          {can("deleteRule") && (
            <Menu.Item c="var(--bad)" onClick={() => ask("delete")}>
              Delete
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      {asking === "discard" && (
        <Confirm title="Discard your changes?" verb="Discard" danger action={async () => editing.discard()} onClose={() => ask(undefined)}>
          The draft goes back to how it was last saved.
        </Confirm>
      )}
      {asking === "delete" && (
        <Confirm title="Delete this draft?" verb="Delete" danger action={remove} onClose={() => ask(undefined)}>
          “{draft.name}” and its code will be gone for good. Rules that were deployed from it stay.
        </Confirm>
      )}
    </>
  );
}
