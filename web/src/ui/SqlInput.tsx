import { PostgreSQL, sql } from "@codemirror/lang-sql";
import { EditorView, placeholder as placeholderOf } from "@codemirror/view";
import { Input } from "@mantine/core";
import { type ReactElement, useMemo } from "react";
import { Editor } from "./Editor";

interface SqlInputProps {
  label: string;
  description?: string;
  placeholder?: string;
  value: string;
  onChange: (sql: string) => void;
  /** The names that it completes. */
  fields?: readonly string[];
  error?: string;
  autoFocus?: boolean;
}

/** Writes a field's name as SQL needs it. */
export function sqlName(name: string): string {
  return /^[a-z_]\w*$/i.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

export function SqlInput({ label, description, placeholder = "", fields = [], error, ...editor }: SqlInputProps): ReactElement {
  const names = fields.join("\n");
  const extension = useMemo(() => {
    const options = names ? names.split("\n").map((name) => ({ label: name, apply: sqlName(name), type: "property", boost: 1 })) : [];
    return [sql({ dialect: PostgreSQL, schema: options, upperCaseKeywords: true }), EditorView.lineWrapping, placeholderOf(placeholder)];
  }, [names, placeholder]);
  return (
    <Input.Wrapper
      label={label}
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
