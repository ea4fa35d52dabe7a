import { ActionIcon, Button, Group, Input, Stack, Text, TextInput } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import { type ReactElement, useState } from "react";
import { api, type Schemas } from "../../api/client";
import { type Column, Grid } from "../../ui/Grid";
import { fieldError } from "../../ui/problems";
import { ProblemAlert } from "../../ui/states";
import { useLoadedFields } from "../queries";
import { TableChoice, useTable } from "../TableChoice";
import { sourceFields } from "./sourceFields";
import { Tried } from "./Tried";

type Typed = Record<string, string>;

interface Sheet {
  added: string[];
  records: Typed[];
}

/** What has been typed outlasts a visit to another tab. It may be real data, so it is not put in the address or in storage. */
const sheets = new Map<string, Sheet>();

export function RecordTest({ pipeline }: { pipeline: Schemas["Pipeline"] }): ReactElement {
  const names = pipeline.loads.map(({ into }) => into);
  const name = useTable(names);
  const table = pipeline.loads.find(({ into }) => into === name);
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        Type records as the source has them, and see what the steps and the corrections make of them. Nothing is stored.
      </Text>
      <TableChoice names={names} />
      {table && <Form key={name} pipeline={pipeline.name} table={table} />}
    </Stack>
  );
}

function Form({ pipeline, table }: { pipeline: string; table: Schemas["PipelineTable"] }): ReactElement {
  const key = `${pipeline}/${table.into}`;
  const [sheet, setSheet] = useState<Sheet>(sheets.get(key) ?? { added: [], records: [{}] });
  const { added, records } = sheet;
  const known = sourceFields(table, useLoadedFields(pipeline, table.into));
  const fields = [...new Set([...known, ...added, ...records.flatMap(Object.keys)])];
  const test = api.useMutation("post", "/api/pipelines/{name}/test");
  const edit = (changes: Partial<Sheet>): void => {
    sheets.set(key, { ...sheet, ...changes });
    setSheet({ ...sheet, ...changes });
    test.reset();
  };
  const inputs: Column<Typed>[] = fields.map((field) => ({
    title: field,
    cell: (record) => {
      const place = records.indexOf(record);
      return (
        <TextInput
          aria-label={`${field} of record ${place + 1}`}
          miw={110}
          value={record[field] ?? ""}
          onChange={(event) => edit({ records: records.with(place, { ...record, [field]: event.target.value }) })}
        />
      );
    },
  }));
  const remover: Column<Typed> = {
    title: "Remove",
    cell: (record) => (
      <ActionIcon
        aria-label={`Remove record ${records.indexOf(record) + 1}`}
        onClick={() => edit({ records: records.filter((other) => other !== record) })}
      >
        <IconX size={14} />
      </ActionIcon>
    ),
  };
  const refusal = fieldError(test.error, "records");
  return (
    <Stack
      component="form"
      gap="sm"
      onSubmit={(event) => {
        event.preventDefault();
        const whole = records.map((record) => Object.fromEntries(fields.map((field) => [field, record[field] || null])));
        test.mutate({ params: { path: { name: pipeline } }, body: { entity: table.into, records: whole } });
      }}
    >
      <Grid label="Records" items={records} columns={records.length > 1 ? [...inputs, remover] : inputs} keyOf={(_, place) => place} />
      {refusal && <Input.Error role="alert">{refusal}</Input.Error>}
      <Group gap="xs">
        <Button type="submit" variant="filled" loading={test.isPending}>
          Run test
        </Button>
        <Button leftSection={<IconPlus size={14} />} onClick={() => edit({ records: [...records, {}] })}>
          Add record
        </Button>
        <NewField onAdd={(field) => edit({ added: [...added, field] })} />
      </Group>
      <ProblemAlert error={test.error} shown={["records"]} />
      {test.data?.items.map((item, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: The answers are in the order of the records.
        <Tried key={place} number={place + 1} fields={fields} {...item} />
      ))}
    </Stack>
  );
}

function NewField({ onAdd }: { onAdd: (field: string) => void }): ReactElement {
  const [name, setName] = useState("");
  const add = (): void => {
    if (name.trim()) onAdd(name.trim());
    setName("");
  };
  return (
    <Group gap={6} ml="auto">
      <TextInput
        aria-label="Another field"
        placeholder="Another field"
        w={140}
        value={name}
        onChange={(event) => setName(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          add();
        }}
      />
      <Button disabled={!name.trim()} onClick={add}>
        Add field
      </Button>
    </Group>
  );
}
