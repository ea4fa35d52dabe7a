import type { Schemas } from "../api/client";

export type Definition = Schemas["Definition"];
export type Key = keyof Definition;

/** What people call the keys of a definition. */
export const keyNames: Record<Key, string> = {
  id: "Id",
  name: "Name",
  description: "Description",
  entity: "Entity",
  kind: "Kind",
  field: "Field",
  fields: "Fields",
  values: "Accepted values",
  expression: "Expression",
  query: "Query",
  min: "Minimum",
  max: "Maximum",
  regex: "Regular expression",
  token: "Token",
  allowExtra: "Allow other fields",
  warnAfter: "Warn after",
  errorAfter: "Fail after",
  severity: "Severity",
  tolerance: "Tolerance",
  args: "Arguments",
  script: "Code",
  schedule: "Schedule",
  notify: "Recipients",
  notifyChangesOnly: "Only when the result changes",
  notifyModerate: "Of moderate failures too",
  disabled: "State",
};

/** The keys that only some kinds take. */
export const kindKeys = [
  "field",
  "fields",
  "values",
  "expression",
  "query",
  "min",
  "max",
  "regex",
  "token",
  "allowExtra",
  "warnAfter",
  "errorAfter",
] as const satisfies Key[];

export type KindKey = (typeof kindKeys)[number];

function spelled(value: unknown): string | undefined {
  const plain = typeof value === "object" && value !== null && !Array.isArray(value);
  return JSON.stringify(plain ? Object.entries(value).toSorted(([a], [b]) => a.localeCompare(b)) : value);
}

export function changedKeys(before: Definition, after: Definition): Key[] {
  return (Object.keys(keyNames) as Key[]).filter((key) => spelled(before[key]) !== spelled(after[key]));
}

const checking: readonly Key[] = ["entity", "kind", "severity", "tolerance", "args", "script", ...kindKeys];

/** Says whether a result of one definition may not hold for the other. A new name or schedule leaves it as good as it was. */
export function checksOtherwise(before: Definition, after: Definition): boolean {
  return changedKeys(before, after).some((key) => checking.includes(key));
}
