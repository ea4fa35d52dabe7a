import type { Schemas } from "../api/client";
import { fromPairs, type Pair, toPairs } from "../ui/Arguments";

export type Language = Schemas["Script"]["language"];
export type Definition = Schemas["Definition"];

/** A rule that has code. */
export type Custom = Schemas["Rule"] & { definition: Definition & { script: Schemas["Script"] } };

/** What the builder edits of a definition. It can hold what is half typed. */
export interface Work {
  name: string;
  entity: string;
  runtime: string;
  tables: Schemas["ResultTable"][];
  args: Pair[];
  text: string;
}

export const languages: Record<Language, string> = { python: "Python", javascript: "JavaScript" };

export const knownArguments = ["filter", "limit", "window", "include", "batchSize", "timeout", "nodePool"];

export function isCustom(rule: Schemas["Rule"]): rule is Custom {
  return Boolean(rule.definition?.script);
}

export function toWork({ name = "", entity, args, script }: Definition): Work {
  return { name, entity, runtime: script?.runtime ?? "", tables: script?.tables ?? [], args: toPairs(args), text: script?.text ?? "" };
}

/** Without its JSON beside it, a list or a mapping that has been typed in would reach the code as a string. */
function typedArguments(args: Record<string, string>, { args: saved, script }: Definition): Schemas["Script"]["typed"] {
  const typed = { ...script?.typed };
  for (const [name, text] of Object.entries(args)) {
    if (text === saved?.[name] || knownArguments.includes(name) || !/^\s*[[{]/.test(text)) continue;
    try {
      typed[name] = { text, json: JSON.parse(text) };
    } catch {
      // It is a string after all, as a pattern such as [a-z] is.
    }
  }
  return typed;
}

/** Lays the work over a rule's definition, whose other keys stay as they are. */
export function toDefinition({ name, entity, runtime, tables, args, text }: Work, { definition }: Custom): Definition {
  const script = { ...definition.script, runtime: runtime || undefined, tables, text, typed: typedArguments(fromPairs(args), definition) };
  return { ...definition, name, entity, args: fromPairs(args), script };
}

export function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** All but the code, as lines that can be compared. */
export function outline({ name, entity, runtime, tables, args }: Work): string {
  return [
    `Name: ${name}`,
    `Entity: ${entity}`,
    ...(runtime ? [`Runtime: ${runtime}`] : []),
    ...tables.flatMap((table) => [`Table ${table.name}`, ...table.columns.map((column) => `  ${column.name}: ${column.type}`)]),
    ...args.map(([key, text]) => `Argument ${key}: ${text}`).toSorted(),
  ].join("\n");
}
