import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { asProblem, http, refresh, unwrap } from "../../api/client";
import { useVocabulary } from "../../api/hooks";
import { plural } from "../../ui/format";
import { announce, fieldError } from "../../ui/problems";
import { Loaded, Notice, ProblemAlert } from "../../ui/states";
import type { Entity } from "../data";
import { Dependencies } from "./Dependencies";
import { type Draft, type Field, type Term, terms } from "./draft";
import { FieldTable, listed } from "./FieldTable";
import { Impact } from "./Impact";
import { TermInput } from "./TermInput";

interface ContractFormProps {
  entity: Entity;
  /** The fields that its source has. */
  names: string[];
  draft: Draft;
  onEnd: () => void;
}

export function ContractForm({ entity, names, draft, onEnd }: ContractFormProps): ReactElement {
  const { name } = entity;
  const vocabulary = useVocabulary();
  const proposal = JSON.stringify([entity.version, draft.changed]);
  const preview = useMutation({
    mutationFn: async (fields: Field[]) => {
      const task = await unwrap(http.POST("/api/tables/{table}/quality/impact", { params: { path: { table: name } }, body: { fields } }));
      return { task: task.id, proposal };
    },
    onMutate: (): void => save.reset(),
  });
  const save = useMutation({
    mutationFn: (fields: Field[]) => {
      const params = { path: { name }, query: { version: draft.version } };
      return unwrap(http.PUT("/api/entities/{name}", { params, body: { ...entity.definition, fields } }));
    },
    onMutate: (): void => (preview.error ? preview.reset() : undefined),
    onSuccess: async () => {
      await refresh();
      announce("The contracts are saved.");
      onEnd();
    },
    onError: (error) => (asProblem(error).status === 409 ? refresh() : undefined),
  });
  const overtaken = entity.version > draft.version && !save.isPending;
  // The server names a field by its place in the request, and the two requests have different lists.
  const { error, variables: sent = [] } = save.error ? save : preview;
  const errorOf = (field: Field, term: Term): string | undefined => {
    const place = sent.findIndex((other) => other.name === field.name);
    return sent[place]?.[term] === field[term] ? fieldError(error, `fields[${place}].${term}`) : undefined;
  };
  const fields = listed([...names, ...draft.fields.map((field) => field.name), ...draft.touched], draft.fields);
  const form = useRef<HTMLDivElement>(null);
  // The input that is at fault may be far up the table, or off its side.
  useEffect(() => {
    if (error) form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [error]);
  const unchanged = draft.changed.length === 0;
  return (
    <Stack gap="md" ref={form}>
      <Loaded query={vocabulary}>
        {(words) => (
          <FieldTable
            fields={fields}
            changed={draft.changed}
            cell={(field, term) => (
              <TermInput field={field} term={term} vocabulary={words} error={errorOf(field, term)} onEdit={draft.edit} />
            )}
          />
        )}
      </Loaded>
      {overtaken ? (
        <Notice tone="warn">
          <Group justify="space-between" gap="xs">
            {entity.updatedBy} has changed this entity since you began. The table has their changes, with yours on top.
            <Button
              onClick={() => {
                draft.rebase(entity.version);
                save.reset();
              }}
            >
              Keep my changes
            </Button>
          </Group>
        </Notice>
      ) : (
        <ProblemAlert error={error} shown={sent.flatMap((_, place) => terms.map((term) => `fields[${place}].${term}`))} />
      )}
      <Group gap="xs">
        <NewField onAdd={(added) => draft.edit({ name: added })} />
        <Group gap="xs" ml="auto" justify="flex-end">
          <Text size="sm" c="dimmed" role="status">
            {fields.some((field) => terms.some((term) => errorOf(field, term)))
              ? "Mend the marked fields"
              : unchanged
                ? "No changes yet"
                : `${plural(draft.changed.length, "field")} edited`}
          </Text>
          <Group gap="xs" wrap="nowrap">
            <Button onClick={onEnd}>{unchanged ? "Cancel" : "Discard"}</Button>
            <Button disabled={unchanged} loading={preview.isPending} onClick={() => preview.mutate(draft.changed)}>
              Preview impact
            </Button>
            <Button variant="filled" disabled={unchanged || overtaken} loading={save.isPending} onClick={() => save.mutate(draft.fields)}>
              Save
            </Button>
          </Group>
        </Group>
      </Group>
      {preview.data && !unchanged && <Impact task={preview.data.task} outdated={preview.data.proposal !== proposal} />}
      {!unchanged && <Dependencies table={name} fields={draft.changed.map((field) => field.name)} />}
    </Stack>
  );
}

function NewField({ onAdd }: { onAdd: (name: string) => void }): ReactElement {
  const [name, setName] = useState("");
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onAdd(name.trim());
        setName("");
      }}
    >
      <Group gap="xs">
        <TextInput
          aria-label="Another field"
          placeholder="Such as contact.email"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <Button type="submit" disabled={!name.trim()}>
          Add field
        </Button>
      </Group>
    </form>
  );
}
