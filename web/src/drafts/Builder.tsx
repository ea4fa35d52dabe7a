import type { EditorView } from "@codemirror/view";
import { Button, Group, Text } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { asProblem } from "../api/client";
import { useCan, useVocabulary } from "../api/hooks";
import { Editor } from "../ui/Editor";
import { Page } from "../ui/Page";
import { fieldError } from "../ui/problems";
import { Notice, ProblemAlert } from "../ui/states";
import { Actions, SaveState } from "./Actions";
import { Assistant } from "./Assistant";
import { Configuration, configurationKeys } from "./Configuration";
import { Conflict } from "./Conflict";
import { editing as extensions, goTo, mark } from "./code";
import classes from "./drafts.module.css";
import { Output } from "./Output";
import { useIssues } from "./queries";
import { RunButtons } from "./RunButtons";
import { useRuns } from "./useRuns";
import { useWork } from "./useWork";
import { type Custom, languages } from "./work";

export function Builder({ draft }: { draft: Custom }): ReactElement {
  const editing = useWork(draft);
  const { work, unsaved, change, error, theirs } = editing;
  const runs = useRuns(draft.id, editing.save);
  const can = useCan();
  const assisted = useVocabulary().data?.assistant && can("askAssistant");
  const { language, text: savedText } = draft.definition.script;

  const view = useRef<EditorView>(null);
  const issues = useIssues(draft).data;
  const asSaved = work.text === savedText;
  // Positions hold only for the saved code. Once they are set, the editor moves the marks with each edit.
  useEffect(() => {
    if (view.current && asSaved) mark(view.current, issues ?? []);
  }, [issues, asSaved]);

  useHotkeys([["mod+S", () => change && void editing.save()]], [], true);

  // A template's notes come with the step that leads here.
  const [notes] = useState<string[]>(history.state?.notes ?? []);

  return (
    <Page
      title={draft.name}
      under={[["Drafts", "/drafts"]]}
      badge={<SaveState draft={draft} editing={editing} />}
      actions={<Actions draft={draft} editing={editing} />}
    >
      {notes.length > 0 && <Notice>{notes.join("\n")}</Notice>}
      {unsaved?.frail && <Notice tone="warn">This browser has no room to keep your changes. Save them before you leave.</Notice>}
      {unsaved && unsaved.version < draft.version && !editing.saving && (
        <Notice tone="warn">
          <Group justify="space-between" gap="xs">
            {draft.updatedBy} saved this draft after you began your changes.
            <Button size="compact-xs" onClick={() => editing.compare(draft)}>
              Compare
            </Button>
          </Group>
        </Notice>
      )}
      {asProblem(error).status === 401 ? (
        <Notice tone="warn">Your sign-in had expired, so your changes are not saved yet. Save again.</Notice>
      ) : (
        <ProblemAlert error={error} shown={[...configurationKeys(work), "script.text"]} />
      )}
      <div className={classes.bench}>
        <Configuration work={work} language={language} onChange={change} error={error} />
        <section className={classes.code} aria-label="Code editor">
          <Group gap="xs" mih={30}>
            <Text size="sm" fw={500}>
              {languages[language]}
            </Text>
            {assisted && change && <Assistant draft={draft} work={work} onAccept={(text) => change({ text })} />}
            {can("runRule") && <RunButtons runs={runs} work={work} />}
          </Group>
          <Editor
            label="Code"
            value={work.text}
            onChange={change && ((text) => change({ text }))}
            extension={extensions[language]}
            invalid={Boolean(fieldError(error, "script.text"))}
            viewRef={view}
          />
          <Text size="xs" c={fieldError(error, "script.text") ? "var(--bad)" : "dimmed"}>
            {fieldError(error, "script.text") ??
              (change ? "Ctrl/Cmd+S saves. Ctrl/Cmd+F searches. Esc, then Tab, leaves the editor." : "Your role may only read this draft.")}
          </Text>
        </section>
        <Output draft={draft} work={work} runs={runs} onGo={(issue) => view.current && goTo(view.current, issue)} />
      </div>
      {theirs && <Conflict theirs={theirs} editing={editing} />}
    </Page>
  );
}
