import { sqlName } from "../../ui/SqlInput";

export const tests = { "=": "equals", "<>": "is not", contains: "contains", "<": "<", "<=": "≤", ">": ">", ">=": "≥" };

export type Test = keyof typeof tests;

/** A row of the form: a comparison, or SQL as it is written. */
export type Condition = { field: string; test: Test; value: string } | { sql: string };

function sqlText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** Gives empty text for a row that has not been filled in. */
export function toSql(condition: Condition): string {
  if ("sql" in condition) return condition.sql;
  const { field, test, value } = condition;
  if (!field) return "";
  const name = sqlName(field);
  if (test === "contains") return `contains(CAST(${name} AS VARCHAR), ${sqlText(value)})`;
  const orders = test !== "=" && test !== "<>";
  // A load takes empty text for no value, which equals nothing.
  if (!orders && value === "") return `${name} IS ${test === "=" ? "" : "NOT "}NULL`;
  // As text, 9 would be more than 10. Equality keeps to text, so that 01067 is not 1067.
  return `${name} ${test} ${orders && /^-?\d+(\.\d+)?$/.test(value) ? value : sqlText(value)}`;
}

const name = String.raw`(?<name>\w+|"(?:[^"]|"")+")`;
const constant = String.raw`(?<value>-?[\d.]+|'(?:[^']|'')*')`;
const shapes = [
  new RegExp(`^${name} (?<test>=|<>|<=?|>=?) ${constant}$`),
  new RegExp(String.raw`^(?<test>contains)\(CAST\(${name} AS VARCHAR\), ${constant}\)$`),
];

function unquote(text: string, mark: string): string {
  return text.startsWith(mark) ? text.slice(1, -1).replaceAll(mark + mark, mark) : text;
}

/** Returns the comparison that gives just this SQL, or else the SQL. */
export function fromSql(sql: string): Condition {
  const { name, test, value } = shapes.map((shape) => shape.exec(sql)?.groups).find(Boolean) ?? {};
  if (!name || !value) return { sql };
  const comparison = { field: unquote(name, '"'), test: test as Test, value: unquote(value, "'") };
  return toSql(comparison) === sql ? comparison : { sql };
}
