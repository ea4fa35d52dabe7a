import type { ReactElement, ReactNode } from "react";
import { Facts } from "../ui/Page";
import { FoldedCode } from "./Code";
import { type Definition, keyNames, kindKeys } from "./definition";
import classes from "./rules.module.css";

function literal(value: unknown): ReactNode {
  if (value === undefined || value === "") return undefined;
  return <span className={classes.literal}>{Array.isArray(value) ? value.join(", ") : String(value)}</span>;
}

/** What a rule checks, after some other facts. */
export function DefinitionFacts({ definition, first }: { definition: Definition; first?: Record<string, ReactNode> }): ReactElement {
  const { kind, fields, query, script, args = {} } = definition;
  const items = { ...first };
  for (const key of [...kindKeys, "tolerance"] as const) items[keyNames[key]] = literal(definition[key]);
  if (kind === "foreign_key") Object.assign(items, { Fields: undefined, References: literal(fields) ?? "All" });
  if (kind === "unique") items.Fields ??= "The key";
  for (const [name, text] of Object.entries(args)) items[`Argument ${name}`] = literal(text);
  return (
    <>
      <Facts items={{ ...items, Query: undefined, Runtime: script?.runtime }} />
      {query && <FoldedCode title="Query" text={query} open />}
      {script && <FoldedCode title={script.language === "python" ? "Python code" : "JavaScript code"} text={script.text} />}
    </>
  );
}
