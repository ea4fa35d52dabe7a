import { ActionIcon, Autocomplete, Box, Button, Group, Input, NativeSelect, Stack, TextInput } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import type { ReactElement } from "react";
import { fieldError } from "../../ui/problems";
import { SqlInput } from "../../ui/SqlInput";
import classes from "../pipelines.module.css";
import { type Condition, type Test, tests } from "./conditions";

interface ConditionsProps {
  value: Condition[];
  onChange: (conditions: Condition[]) => void;
  fields: string[];
  error: unknown;
}

export function ConditionsInput({ value, onChange, fields, error }: ConditionsProps): ReactElement {
  const add = (condition: Condition): void => onChange([...value, condition]);
  return (
    <Stack gap={6} role="group" aria-label="Conditions">
      <Input.Label labelElement="div" size="xs">
        Only when all of these hold
      </Input.Label>
      {value.map((condition, place) => (
        <Row
          // biome-ignore lint/suspicious/noArrayIndexKey: The server's messages know a condition by its place.
          key={place}
          name={`Condition ${place + 1}`}
          condition={condition}
          fields={fields}
          error={fieldError(error, `when[${place}]`)}
          onChange={(changed) => onChange(value.with(place, changed))}
          onRemove={() => onChange(value.toSpliced(place, 1))}
        />
      ))}
      <Group gap={6}>
        <Button size="compact-xs" leftSection={<IconPlus size={12} />} onClick={() => add({ field: "", test: "=", value: "" })}>
          Add condition
        </Button>
        <Button size="compact-xs" leftSection={<IconPlus size={12} />} onClick={() => add({ sql: "" })}>
          Add SQL condition
        </Button>
      </Group>
    </Stack>
  );
}

interface RowProps {
  name: string;
  condition: Condition;
  fields: string[];
  error?: string;
  onChange: (condition: Condition) => void;
  onRemove: () => void;
}

function Row({ name, condition, fields, error, onChange, onRemove }: RowProps): ReactElement {
  return (
    <div className={classes.condition}>
      {"sql" in condition ? (
        <Box style={{ gridColumn: "1 / 4" }}>
          <SqlInput
            label={name}
            hideLabel
            placeholder="total > 100"
            fields={fields}
            value={condition.sql}
            onChange={(sql) => onChange({ sql })}
            error={error}
          />
        </Box>
      ) : (
        <>
          <Autocomplete
            aria-label={`${name}: field`}
            placeholder="Field"
            data={fields}
            value={condition.field}
            onChange={(field) => onChange({ ...condition, field })}
            error={Boolean(error)}
          />
          <NativeSelect
            aria-label={`${name}: test`}
            data={Object.entries(tests).map(([value, label]) => ({ value, label }))}
            value={condition.test}
            onChange={(event) => onChange({ ...condition, test: event.target.value as Test })}
          />
          <TextInput
            aria-label={`${name}: value`}
            placeholder="No value"
            value={condition.value}
            onChange={(event) => onChange({ ...condition, value: event.target.value })}
          />
        </>
      )}
      <ActionIcon aria-label={`Remove ${name.toLowerCase()}`} onClick={onRemove}>
        <IconX size={14} />
      </ActionIcon>
      {error && !("sql" in condition) && <Input.Error style={{ gridColumn: "1 / -1" }}>{error}</Input.Error>}
    </div>
  );
}
