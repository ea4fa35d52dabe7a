import { Group, Radio, SegmentedControl, Stack, TextInput } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { Confirm } from "../../ui/Confirm";
import { fieldError } from "../../ui/problems";
import { SqlInput, sqlName } from "../../ui/SqlInput";
import { useKept } from "../../ui/useKept";
import { useLoadedFields } from "../queries";
import { ConditionsInput } from "./ConditionsInput";
import { type Condition, fromSql, toSql } from "./conditions";
import { Preview, usePreview } from "./Preview";
import { type Correction, type Definition, save } from "./saving";

interface EditorProps {
  /** What the form begins with. Without a value, it asks for a formula. */
  first: Definition;
  /** The failed value to offer, if `first` matches any. */
  failed?: string;
  replaced?: Correction;
  onSaved: () => void;
  onClose: () => void;
}

interface Form {
  any: boolean;
  match: string;
  conditions: Condition[];
  gives: "value" | "formula";
  value: string;
  formula: string;
  note: string;
}

function toForm({ match, when = [], value, formula = "", note = "" }: Definition, failed = ""): Form {
  const gives = value === undefined ? "formula" : "value";
  return {
    any: match === undefined,
    match: String(match ?? failed),
    conditions: when.map(fromSql),
    gives,
    value: String(value ?? ""),
    formula,
    note,
  };
}

function toDefinition({ pipeline, entity, rule, field }: Definition, form: Form): Definition {
  const result = form.gives === "value" ? { value: form.value } : { formula: form.formula };
  return { pipeline, entity, rule, field, match: form.any ? undefined : form.match, when: form.conditions.map(toSql), ...result };
}

export function CorrectionEditor({ first, failed, onSaved, onClose, ...props }: EditorProps): ReactElement {
  // It keeps the version that the form was filled from, so that someone else's edit is not overwritten unseen.
  const [replaced] = useState(props.replaced);
  const [form, setForm] = useKept(JSON.stringify([first, failed]), () => toForm(first, failed));
  const [sent, setSent] = useState<Form>();
  const edit = (changes: Partial<Form>): void => setForm((last) => ({ ...last, ...changes }));
  const fields = useLoadedFields(first.pipeline, first.entity);
  const definition = toDefinition(first, form);
  const filled = definition.when?.every((sql) => sql.trim()) && (form.gives === "value" || form.formula.trim());
  const preview = usePreview(filled ? definition : undefined, replaced?.id);
  const shown = ["match", "value", "formula", "note", ...form.conditions.map((_, place) => `when[${place}]`)];
  const submit = async (): Promise<void> => {
    setSent(form);
    await save({ ...definition, note: form.note }, replaced);
    onSaved();
  };
  return (
    <Confirm
      title={replaced ? `Edit ${replaced.id}, for ${first.field}` : `Correct ${first.field}`}
      verb="Save"
      size="720px"
      action={submit}
      onClose={onClose}
      shown={shown}
    >
      {(refusal) => {
        const error = (sent === form && refusal) || preview.error;
        const resultError = fieldError(error, "formula") ?? fieldError(error, "value");
        return (
          <>
            <Stack gap={6}>
              <Radio.Group size="xs" label="Match" value={form.any ? "any" : "one"} onChange={(choice) => edit({ any: choice === "any" })}>
                <Group mt={4}>
                  <Radio value="any" label="Any failed value" />
                  <Radio value="one" label="This value" />
                </Group>
              </Radio.Group>
              {!form.any && (
                <TextInput
                  aria-label="Failed value"
                  placeholder="A missing value"
                  value={form.match}
                  onChange={(event) => edit({ match: event.target.value })}
                  error={fieldError(error, "match")}
                />
              )}
            </Stack>
            <ConditionsInput value={form.conditions} onChange={(conditions) => edit({ conditions })} fields={fields} error={error} />
            <SegmentedControl
              aria-label="Correct with"
              w="fit-content"
              data={[
                { value: "formula", label: "Formula" },
                { value: "value", label: "Fixed value" },
              ]}
              value={form.gives}
              onChange={(gives) => edit({ gives: gives as Form["gives"] })}
            />
            {form.gives === "formula" ? (
              <SqlInput
                label="Formula"
                hideLabel
                placeholder={`SQL over the same record, such as trim(${sqlName(first.field)})`}
                autoFocus
                fields={fields}
                value={form.formula}
                onChange={(formula) => edit({ formula })}
                error={resultError}
              />
            ) : (
              <TextInput
                aria-label="New value"
                placeholder="No value"
                data-autofocus
                value={form.value}
                onChange={(event) => edit({ value: event.target.value })}
                error={resultError}
              />
            )}
            <TextInput
              label="Note"
              placeholder="Why, for the log"
              value={form.note}
              onChange={(event) => edit({ note: event.target.value })}
              error={fieldError(error, "note")}
            />
            <Preview pipeline={first.pipeline} state={preview} shown={shown} />
          </>
        );
      }}
    </Confirm>
  );
}
