// biome-ignore-all lint/suspicious/noArrayIndexKey: Names change as they are typed.
import { ActionIcon, Autocomplete, Button, Group, Input, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { IconPlus, IconTrash, IconX } from "@tabler/icons-react";
import type { ReactElement } from "react";
import type { Schemas } from "../api/client";
import { useFields, useVocabulary } from "../api/hooks";
import { fieldError, partsOf } from "../ui/problems";
import classes from "./drafts.module.css";

type Table = Schemas["ResultTable"];

interface ResultTablesProps {
  entity: string;
  value: Table[];
  onChange: (tables: Table[]) => void;
  error: unknown;
}

export function ResultTables({ entity, value, onChange, error }: ResultTablesProps): ReactElement {
  const fields = useFields(entity).data?.items ?? [];
  // The server names a table as it was sent, and it may have been renamed since.
  const strays = partsOf(error).filter((part) => !value.some(({ name }) => fieldError([part], `resultTables.${name}`)));
  return (
    <Input.Wrapper label="Result tables" labelElement="div" error={fieldError(strays, "resultTables")}>
      <Stack gap={6} mt={2}>
        {value.map((table, i) => (
          <OneTable
            key={i}
            place={i}
            table={table}
            fields={fields}
            error={fieldError(error, `resultTables.${table.name}`)}
            onChange={(changed) => onChange(changed ? value.with(i, changed) : value.toSpliced(i, 1))}
          />
        ))}
        <div>
          <Button
            leftSection={<IconPlus size={14} />}
            onClick={() => onChange([...value, { name: "", columns: [{ name: "id", type: "string" }] }])}
          >
            Add table
          </Button>
        </div>
      </Stack>
    </Input.Wrapper>
  );
}

interface OneTableProps {
  place: number;
  table: Table;
  fields: Schemas["KnownField"][];
  error?: string;
  /** Is given nothing when the table is removed. */
  onChange: (table?: Table) => void;
}

function OneTable({ place, table, fields, error, onChange }: OneTableProps): ReactElement {
  const types = useVocabulary().data?.types ?? [];
  const { name, columns } = table;
  const setColumns = (changed: Table["columns"]): void => onChange({ ...table, columns: changed });
  return (
    <fieldset className={classes.table} aria-label={`Table ${name || place + 1}`}>
      {place === 0 ? (
        <Text size="sm" fw={600}>
          {name}
        </Text>
      ) : (
        <Group gap={4} wrap="nowrap">
          <TextInput
            aria-label="Table name"
            placeholder="Table name"
            styles={{ input: { fontWeight: 600 } }}
            flex={1}
            value={name}
            onChange={({ target }) => onChange({ ...table, name: target.value })}
          />
          <ActionIcon aria-label="Remove the table" onClick={() => onChange()}>
            <IconTrash size={14} />
          </ActionIcon>
        </Group>
      )}
      {columns.map((column, i) => (
        <Group key={i} gap={4} wrap="nowrap">
          <Autocomplete
            aria-label={`Name of column ${i + 1}`}
            placeholder="Column"
            flex={1}
            limit={50}
            data={fields.map((field) => field.name)}
            value={column.name}
            onChange={(typed) => {
              const type = fields.find((field) => field.name === typed)?.type ?? column.type;
              setColumns(columns.with(i, { ...column, name: typed, type }));
            }}
          />
          <NativeSelect
            aria-label={`Type of column ${i + 1}`}
            w={112}
            data={[...new Set([...types, column.type ?? ""])]}
            value={column.type}
            onChange={({ target }) => setColumns(columns.with(i, { ...column, type: target.value }))}
          />
          <ActionIcon aria-label={`Remove column ${i + 1}`} onClick={() => setColumns(columns.toSpliced(i, 1))}>
            <IconX size={14} />
          </ActionIcon>
        </Group>
      ))}
      <div>
        <Button
          variant="subtle"
          size="compact-xs"
          leftSection={<IconPlus size={14} />}
          onClick={() => setColumns([...columns, { name: "", type: "string" }])}
        >
          Add column
        </Button>
      </div>
      {error && <Input.Error>{error}</Input.Error>}
    </fieldset>
  );
}
