import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useState } from "react";
import { asProblem, http, type Schemas, unwrap } from "../api/client";
import { Confirm } from "../ui/Confirm";
import { type Column, Grid, Pager, useCursor } from "../ui/Grid";
import { When } from "../ui/Page";
import { announce, complain, fieldError } from "../ui/problems";
import { Empty, Loaded, Notice } from "../ui/states";
import { Intro } from "./Intro";

interface Named {
  name: string;
}

type Setting<T> = Omit<Schemas["SettingUser"], "definition"> & { definition: T };

export interface SettingsProps<T extends Named> {
  noun: "user" | "group" | "channel";
  says: string;
  blank: T;
  columns: Column<T>[];
  /** The inputs for all keys but the name. */
  inputs: (value: T, change: (changes: Partial<T>) => void, error: unknown) => ReactNode;
}

/** The routes of the three kinds differ only in their definitions, so the types of one stand for all. */
function routesOf(noun: string): { all: "/api/users"; one: "/api/users/{name}" } {
  return { all: `/api/${noun}s` as "/api/users", one: `/api/${noun}s/{name}` as "/api/users/{name}" };
}

/** Lists, adds, edits and deletes one kind of recipient. */
export function Settings<T extends Named>(props: SettingsProps<T>): ReactElement {
  const { noun, says, columns } = props;
  const { all, one } = routesOf(noun);
  const cursor = useCursor();
  const page = useQuery({ queryKey: [all, cursor], queryFn: () => unwrap(http.GET(all, { params: { query: { cursor } } })) });
  const [editing, setEditing] = useState<Setting<T> | "new">();
  const [deleting, setDeleting] = useState<string>();
  const shown: Column<Setting<T>>[] = [
    { title: "Name", cell: ({ name }) => name, wraps: 90 },
    ...columns.map((column) => ({ ...column, cell: ({ definition }: Setting<T>) => column.cell(definition) })),
    { title: "Updated", cell: ({ updated }) => <When time={updated} />, minor: true },
    {
      title: "Actions",
      right: true,
      cell: (item) => <Actions name={item.name} onEdit={() => setEditing(item)} onDelete={() => setDeleting(item.name)} />,
    },
  ];
  return (
    <Stack gap="xs">
      <Intro says={says} verb={`Add ${noun}`} onAdd={() => setEditing("new")} />
      <Loaded query={page}>
        {({ items, next }) => (
          <>
            {items.length === 0 ? (
              <Empty title={`No ${noun}s`} />
            ) : (
              <Grid label={`${noun}s`} items={items as unknown as Setting<T>[]} columns={shown} keyOf={({ name }) => name} />
            )}
            <Pager next={next} />
          </>
        )}
      </Loaded>
      {editing && <Form {...props} of={editing === "new" ? undefined : editing} onClose={() => setEditing(undefined)} />}
      {deleting && (
        <Confirm
          title={`Delete ${noun}`}
          verb="Delete"
          danger
          action={() => unwrap(http.DELETE(one, { params: { path: { name: deleting } } }))}
          onClose={() => setDeleting(undefined)}
        >
          <Text size="sm">Delete {deleting}? This cannot be undone.</Text>
        </Confirm>
      )}
    </Stack>
  );
}

function Actions({ name, onEdit, onDelete }: { name: string; onEdit: () => void; onDelete: () => void }): ReactElement {
  const test = useMutation({
    mutationFn: () => unwrap(http.POST("/api/test-notification", { body: { name } })),
    onError: complain,
    onSuccess: ({ attempts }) => {
      const failures = attempts.flatMap(({ error }) => error || []);
      if (failures.length > 0 || attempts.length === 0) complain(failures.join("\n") || `${name} has no address.`);
      else announce(`Sent a test message to ${name}.`);
    },
  });
  return (
    <Group gap={4} justify="flex-end" wrap="nowrap">
      <Button size="compact-xs" variant="subtle" aria-label={`Test ${name}`} loading={test.isPending} onClick={() => test.mutate()}>
        Test
      </Button>
      <Button size="compact-xs" variant="subtle" aria-label={`Edit ${name}`} onClick={onEdit}>
        Edit
      </Button>
      <Button size="compact-xs" variant="subtle" aria-label={`Delete ${name}`} onClick={onDelete}>
        Delete
      </Button>
    </Group>
  );
}

function Form<T extends Named>({
  noun,
  blank,
  inputs,
  of,
  onClose,
}: SettingsProps<T> & { of?: Setting<T>; onClose: () => void }): ReactElement {
  const { all, one } = routesOf(noun);
  const [value, setValue] = useState(of?.definition ?? blank);
  const [version, setVersion] = useState(of?.version ?? 0);
  const change = (changes: Partial<T>): void => setValue({ ...value, ...changes });
  const save = async (): Promise<void> => {
    const [body, path] = [value as unknown as Schemas["User"], { name: value.name }];
    try {
      await unwrap(of ? http.PUT(one, { params: { path, query: { version } }, body }) : http.POST(all, { body }));
    } catch (error) {
      if (of && asProblem(error).status === 409) setVersion((await unwrap(http.GET(one, { params: { path } }))).version);
      throw error;
    }
  };
  return (
    <Confirm title={of ? `Edit ${noun}` : `Add ${noun}`} verb="Save" action={save} onClose={onClose} shown={Object.keys(blank)}>
      {(error) => (
        <>
          <TextInput
            label="Name"
            data-autofocus
            readOnly={Boolean(of)}
            value={value.name}
            onChange={({ target }) => setValue({ ...value, name: target.value })}
            error={fieldError(error, "name")}
          />
          {inputs(value, change, error)}
          {of && version !== of.version && <Notice tone="warn">Saving again replaces the other change with yours.</Notice>}
        </>
      )}
    </Confirm>
  );
}
