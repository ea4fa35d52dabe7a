import { PostgreSQL, sql } from "@codemirror/lang-sql";
import { EditorView, placeholder as placeholderOf } from "@codemirror/view";
import { Input } from "@mantine/core";
import { type ReactElement, useMemo } from "react";
import { Editor } from "./Editor";

interface SqlInputProps {
  label: string;
  /** Leaves the label to screen readers. */
  hideLabel?: boolean;
  description?: string;
  placeholder?: string;
  value: string;
  onChange: (sql: string) => void;
  /** The names that it completes. */
  fields?: readonly string[];
  error?: string;
  autoFocus?: boolean;
}

/** The words that DuckDB does not take for a field's name unless they are quoted. */
const reserved = new Set(
  `all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast check collate collation column
  columns concurrently constraint create cross current_catalog current_date current_role current_schema current_time current_timestamp
  current_user default deferrable desc describe distinct do else end except false fetch for foreign freeze from full generated glob grant
  group having ilike in initially inner intersect into is isnull join lambda lateral leading left like limit localtime localtimestamp map
  natural not notnull null offset on only or order outer overlaps pivot pivot_longer pivot_wider placing positional primary qualify
  references returning right select semi session_user show similar some struct summarize symmetric table tablesample then to trailing true
  try_cast union unique unpack unpivot user using variadic verbose when where window with`.split(/\s+/),
);

/** Writes a field's name as SQL needs it. */
export function sqlName(name: string): string {
  return /^[a-z_]\w*$/i.test(name) && !reserved.has(name.toLowerCase()) ? name : `"${name.replaceAll('"', '""')}"`;
}

export function SqlInput({ label, hideLabel, description, placeholder = "", fields = [], error, ...editor }: SqlInputProps): ReactElement {
  const names = fields.join("\n");
  const { autoFocus } = editor;
  const extension = useMemo(() => {
    const options = names ? names.split("\n").map((name) => ({ label: name, apply: sqlName(name), type: "property", boost: 1 })) : [];
    // A dialog would otherwise move the focus elsewhere as it opens, and close at the Escape that is meant for the completions.
    const inDialog = EditorView.contentAttributes.of({
      "data-mantine-stop-propagation": "true",
      ...(autoFocus && { "data-autofocus": "" }),
    });
    return [
      inDialog,
      sql({ dialect: PostgreSQL, schema: options, upperCaseKeywords: true }),
      EditorView.lineWrapping,
      placeholderOf(placeholder),
    ];
  }, [names, placeholder, autoFocus]);
  return (
    <Input.Wrapper
      label={hideLabel ? undefined : label}
      labelElement="div"
      description={description}
      error={error}
      errorProps={{ mt: 4 }}
      descriptionProps={{ mb: 4 }}
    >
      <Editor label={label} extension={extension} invalid={Boolean(error)} {...editor} />
    </Input.Wrapper>
  );
}
