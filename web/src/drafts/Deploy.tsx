import { Button, Group, Radio, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { Link, Redirect, useLocation } from "wouter";
import { api, refresh } from "../api/client";
import { useAddress, useParam } from "../ui/address";
import { asSchedule } from "../ui/cron";
import { path } from "../ui/format";
import { Facts, Page, To, When } from "../ui/Page";
import { fieldError } from "../ui/problems";
import { type Notifying, Recipients } from "../ui/Recipients";
import { ScheduleInput } from "../ui/ScheduleInput";
import { Loaded, Notice, ProblemAlert } from "../ui/states";
import { remember, useRule } from "./queries";
import { Replacing, useTarget } from "./Replacing";
import { useUnsaved } from "./unsaved";
import { useErrorInView } from "./useErrorInView";
import { type Custom, isCustom, languages } from "./work";

export default function Deploy(): ReactElement {
  const id = useParam("id");
  const rule = useRule(id);
  const under: [string, string][] = [
    ["Drafts", "/drafts"],
    [rule.data?.name ?? "Draft", path`/drafts/${id}`],
  ];
  return (
    <Page title="Deploy" under={under}>
      <Loaded query={rule}>
        {(found) =>
          found.state === "draft" && isCustom(found) ? <Form newest={found} /> : <Redirect to={path`/rules/${found.id}`} replace />
        }
      </Loaded>
    </Page>
  );
}

function Form({ newest }: { newest: Custom }): ReactElement {
  // A version that arrives later has not been seen, and must not be what is deployed.
  const [draft] = useState(newest);
  const { definition } = draft;
  const [params, change] = useAddress();
  const [, navigate] = useLocation();
  const replacing = params.get("as") === "replacement";
  const target = useTarget(replacing ? params.get("rule") : null);
  const [name, setName] = useState(draft.name);
  const [description, setDescription] = useState(draft.description);
  const [schedule, setSchedule] = useState(asSchedule(definition.schedule));
  const { notify, notifyChangesOnly, notifyModerate } = definition;
  const [notifying, setNotifying] = useState<Notifying>({ notify, notifyChangesOnly, notifyModerate });
  const unsaved = useUnsaved(draft.id);
  const builder = path`/drafts/${draft.id}`;

  const deploying = api.useMutation("post", "/api/rules/{id}/deploy", {
    onSuccess: (rule) => {
      remember(rule);
      navigate(path`/rules/${rule.id}`);
    },
    onSettled: () => void refresh(),
  });
  const { error } = deploying;
  const form = useErrorInView<HTMLFormElement>(error);
  const overtaken = newest.version !== draft.version;
  const lacking = replacing ? !target.data && "Choose the rule to replace." : !name.trim() && "Give the rule a name.";
  const shown = [...(replacing ? ["replace"] : ["name", "description", "notify", ...(schedule ? ["schedule"] : [])]), "script.text"];
  const mistake = fieldError(error, "script.text");

  return (
    <form
      ref={form}
      onSubmit={(event) => {
        event.preventDefault();
        const how = replacing
          ? { replace: target.data?.id, replaceVersion: target.data?.version }
          : { name, description, schedule, ...notifying, exactly: true };
        deploying.mutate({ params: { path: { id: draft.id } }, body: { version: draft.version, ...how } });
      }}
    >
      <Stack maw={640}>
        <Facts
          items={{
            Entity: draft.entity,
            Language: languages[definition.script.language],
            Saved: <When time={draft.updated} />,
            By: draft.updatedBy,
          }}
        />
        {unsaved && <Notice tone="warn">You have unsaved changes to this draft. They will not be deployed.</Notice>}
        <Radio.Group
          label="Deploy as"
          value={replacing ? "replacement" : "new"}
          onChange={(as) => {
            change({ as: as === "new" ? null : as });
            deploying.reset();
          }}
        >
          <Group mt={4}>
            <Radio value="new" label="A new rule" />
            <Radio value="replacement" label="A replacement for a rule" />
          </Group>
        </Radio.Group>
        {replacing ? (
          <Replacing draft={draft} id={params.get("rule")} onChange={(rule) => change({ rule })} error={fieldError(error, "replace")} />
        ) : (
          <>
            <TextInput label="Name" value={name} onChange={({ target }) => setName(target.value)} error={fieldError(error, "name")} />
            <Textarea
              label="Description"
              resize="vertical"
              value={description}
              onChange={({ target }) => setDescription(target.value)}
              error={fieldError(error, "description")}
            />
            <ScheduleInput value={schedule} onChange={setSchedule} error={fieldError(error, "schedule")} />
            <Recipients value={notifying} onChange={setNotifying} error={fieldError(error, "notify")} />
          </>
        )}
        <ProblemAlert error={error} shown={overtaken ? [...shown, "version"] : shown} />
        {(mistake || overtaken) && (
          <Notice tone="bad">
            {overtaken ? `${newest.updatedBy} has changed the draft since you saw it.` : `The code cannot be deployed: ${mistake}`}{" "}
            <To href={builder} underline="always">
              Open the draft
            </To>
          </Notice>
        )}
        <Group gap="xs">
          <Button type="submit" variant="filled" disabled={Boolean(lacking) || overtaken} loading={deploying.isPending}>
            {replacing ? "Replace the rule" : "Deploy"}
          </Button>
          <Button component={Link} href={builder}>
            Cancel
          </Button>
          {lacking && (
            <Text size="sm" c="dimmed">
              {lacking}
            </Text>
          )}
        </Group>
      </Stack>
    </form>
  );
}
