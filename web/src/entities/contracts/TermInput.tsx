import { NativeSelect, TextInput } from "@mantine/core";
import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import type { Draft, Field, Term } from "./draft";
import { titles } from "./words";

interface TermInputProps {
  field: Field;
  term: Term;
  vocabulary: Schemas["Vocabulary"];
  error?: string;
  onEdit: Draft["edit"];
}

export function TermInput({ field, term, vocabulary, error, onEdit }: TermInputProps): ReactElement {
  const { name } = field;
  const shared = { "aria-label": `${titles[term]} of ${name}`, error, w: error ? 190 : 124, styles: { error: { whiteSpace: "normal" } } };
  if (term === "errorReplacement") {
    return <TextInput {...shared} value={field[term] ?? ""} onChange={({ target }) => onEdit({ name, [term]: target.value })} />;
  }
  if (term === "required") {
    return (
      <NativeSelect
        {...shared}
        data={[
          { value: "", label: "Allowed" },
          { value: "required", label: "Not allowed" },
        ]}
        value={field.required ? "required" : ""}
        onChange={({ target }) => onEdit({ name, required: target.value !== "" })}
      />
    );
  }
  const choices = { type: vocabulary.types, token: vocabulary.tokens, validation: vocabulary.validations, error: vocabulary.policies }[
    term
  ];
  const data = [{ value: "", label: "–" }, ...choices];
  return (
    <NativeSelect {...shared} data={data} value={field[term] ?? ""} onChange={({ target }) => onEdit({ name, [term]: target.value })} />
  );
}
