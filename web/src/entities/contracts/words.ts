import { type Field, type Term, terms } from "./draft";

export const titles: Record<Term, string> = {
  type: "Type",
  token: "Token",
  validation: "Validation",
  required: "Empty",
  error: "Policy",
  errorReplacement: "Replacement",
};

export function spelled(field: Field, term: Term): string | undefined {
  if (term === "required") return field.required ? "Not allowed" : undefined;
  return field[term];
}

/** Such as "token: not set → EMAIL", for each term that differs. */
export function differences(from: Field, to: Field): string[] {
  const word = (field: Field, term: Term): string => spelled(field, term) ?? (term === "required" ? "Allowed" : "not set");
  const said = terms
    .filter((term) => word(from, term) !== word(to, term))
    .map((term) => `${titles[term].toLowerCase()}: ${word(from, term)} → ${word(to, term)}`);
  return from.format === to.format ? said : [...said, `format: ${from.format ?? "not set"} → ${to.format ?? "not set"}`];
}
