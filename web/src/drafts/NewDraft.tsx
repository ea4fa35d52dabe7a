import { Button, Group, Radio, Stack, Text, TextInput } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { Link, useLocation } from "wouter";
import { api, type Schemas } from "../api/client";
import { useVocabulary } from "../api/hooks";
import { useAddress } from "../ui/address";
import { EntitySelect } from "../ui/EntitySelect";
import { path } from "../ui/format";
import { Page } from "../ui/Page";
import { fieldError } from "../ui/problems";
import { Loaded, ProblemAlert } from "../ui/states";
import classes from "./drafts.module.css";
import { remember } from "./queries";
import { languages } from "./work";

export default function NewDraft(): ReactElement {
  const vocabulary = useVocabulary();
  return (
    <Page title="New draft" under={[["Drafts", "/drafts"]]}>
      <Loaded query={vocabulary}>{({ templates }) => <Form templates={templates} />}</Loaded>
    </Page>
  );
}

function Form({ templates }: { templates: Schemas["Template"][] }): ReactElement {
  const [params, change] = useAddress();
  const [, navigate] = useLocation();
  const [name, setName] = useState("");
  const language = params.get("language") === "javascript" ? "javascript" : "python";
  const offered = templates.filter((template) => template.languages.includes(language));
  const template = (offered.find((one) => one.name === params.get("template")) ?? offered[0])?.name ?? "";
  const entity = params.get("entity") ?? "";
  const creating = api.useMutation("post", "/api/drafts", {
    onSuccess: ({ rule, notes }) => {
      remember(rule);
      navigate(path`/drafts/${rule.id}`, { replace: true, state: { notes } });
    },
  });
  const { error } = creating;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        creating.mutate({ body: { template, language, entity, name: name.trim() || undefined } });
      }}
    >
      <Stack maw={640}>
        <Radio.Group
          label="Language"
          value={language}
          onChange={(chosen) => change({ language: chosen })}
          error={fieldError(error, "language")}
        >
          <Group mt={4}>
            {Object.entries(languages).map(([value, label]) => (
              <Radio key={value} value={value} label={label} />
            ))}
          </Group>
        </Radio.Group>
        <Radio.Group
          label="Template"
          value={template}
          onChange={(chosen) => change({ template: chosen })}
          error={fieldError(error, "template")}
        >
          <div className={classes.choices}>
            {offered.map((one) => (
              <Radio key={one.name} value={one.name} label={one.title} description={one.summary} />
            ))}
          </div>
        </Radio.Group>
        <EntitySelect value={entity} onChange={(chosen) => change({ entity: chosen })} error={fieldError(error, "entity")} />
        <TextInput
          label="Name"
          placeholder="Made from the template and the entity"
          value={name}
          onChange={({ target }) => setName(target.value)}
          error={fieldError(error, "name")}
        />
        <ProblemAlert error={error} shown={["language", "template", "entity", "name"]} />
        <Group gap="xs">
          <Button type="submit" variant="filled" disabled={!entity} loading={creating.isPending}>
            Create draft
          </Button>
          <Button component={Link} href="/drafts">
            Cancel
          </Button>
          {!entity && (
            <Text size="sm" c="dimmed">
              Choose an entity first.
            </Text>
          )}
        </Group>
      </Stack>
    </form>
  );
}
