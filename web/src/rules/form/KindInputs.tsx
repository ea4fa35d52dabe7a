import { Autocomplete, Checkbox, NativeSelect, SimpleGrid, TagsInput, TextInput } from "@mantine/core";
import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { useFields } from "../../api/hooks";
import { fieldError } from "../../ui/problems";
import { SqlInput } from "../../ui/SqlInput";
import { Notice, ProblemAlert } from "../../ui/states";
import { type KindKey, keyNames, kindKeys } from "../definition";
import type { PartProps } from "./typed";

const examples: Record<string, string> = {
  "unique.fields": "The entity's key",
  "freshness.field": "The entity's updated field",
  "freshness.warnAfter": "Such as 25h",
  "freshness.errorAfter": "Such as 2d",
  "accepted_values.values": "Type a value, then Enter",
  "range.min": "A number or a time",
  "range.max": "A number or a time",
  "pattern.regex": "Such as ^[A-Z]{2}-\\d+$",
  "expression.expression": "Such as total = quantity * price",
  "aggregate.expression": "Such as avg(amount)",
  "sql.query": "SELECT the rows that fail",
};

const narrow: readonly KindKey[] = ["min", "max", "warnAfter", "errorAfter"];
const monospace = { input: { fontFamily: "var(--mantine-font-family-monospace)" } };

/** Values are compared as written, so a comma is part of one, and letter case tells two apart. */
const verbatim = { splitChars: [], isDuplicate: (value: string, others: string[]): boolean => others.includes(value) };

/** The inputs for the keys that the vocabulary gives a kind, and for the rows that are in scope. */
export function KindInputs({
  typed,
  change,
  error,
  kind,
  tokens,
}: PartProps & { kind: Schemas["KindOfRule"]; tokens: string[] }): ReactElement {
  const known = useFields(typed.entity);
  const fields = known.data?.items.map(({ name }) => name) ?? [];
  const input = (key: KindKey): ReactElement => {
    const common = { label: keyNames[key], placeholder: examples[`${kind.kind}.${key}`], error: fieldError(error, key) };
    const text = String(typed[key] ?? "");
    const set = (value: unknown): void => change({ [key]: value });
    switch (key) {
      case "field":
        return <Autocomplete key={key} {...common} data={fields} value={text} onChange={set} />;
      case "fields":
        return <TagsInput key={key} {...common} {...verbatim} data={fields} value={typed.fields ?? []} onChange={set} />;
      case "values":
        return <TagsInput key={key} {...common} {...verbatim} value={typed.values?.map(String) ?? []} onChange={set} />;
      case "expression":
      case "query":
        return <SqlInput key={key} {...common} fields={fields} value={text} onChange={set} />;
      case "token": {
        const data = [{ value: "", label: "Choose a token" }, ...new Set([...tokens, text].filter(Boolean))];
        return <NativeSelect key={key} {...common} data={data} value={text} onChange={({ target }) => set(target.value)} />;
      }
      case "allowExtra":
        return <Checkbox key={key} {...common} checked={Boolean(typed.allowExtra)} onChange={({ target }) => set(target.checked)} />;
      default:
        return (
          <TextInput
            key={key}
            {...common}
            styles={key === "regex" ? monospace : undefined}
            value={text}
            onChange={({ target }) => set(target.value)}
          />
        );
    }
  };
  const keys = kindKeys.filter((key) => kind.keys.includes(key));
  const paired = keys.filter((key) => narrow.includes(key));
  return (
    <>
      <ProblemAlert error={known.error} />
      {known.data?.unread && <Notice>The source could not be read, so not every field is offered: {known.data.unread}</Notice>}
      {keys.filter((key) => !narrow.includes(key)).map(input)}
      {paired.length > 0 && (
        <SimpleGrid cols={2} spacing="xs">
          {paired.map(input)}
        </SimpleGrid>
      )}
      <SqlInput
        label="Only rows where"
        placeholder="All rows, or SQL such as status <> 'draft'"
        fields={fields}
        value={typed.filter ?? ""}
        onChange={(filter) => change({ filter })}
        error={fieldError(error, "args.filter")}
      />
    </>
  );
}
