import type { Schemas } from "../../api/client";

const sqlWords = new Set(
  "and or not is null in like ilike between case when then else end as from for true false interval distinct varchar integer bigint double decimal boolean date timestamp".split(
    " ",
  ),
);

function namesIn(sql: string): string[] {
  const found = sql.matchAll(/'(?:[^']|'')*'|"((?:[^"]|"")+)"|::\s*\w+|\b([a-z_]\w*)\b(?!\s*\()/gi);
  return [...found].flatMap(([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? (bare && !sqlWords.has(bare.toLowerCase()) ? bare : []));
}

/** A guess at the fields of the source, to begin a test with: those that transforms read, and those of the table that they do not set. */
export function sourceFields(table: Schemas["PipelineTable"], known: readonly string[]): string[] {
  const read: string[] = [];
  const made = new Set<string>();
  for (const { transform = [] } of table.steps ?? []) {
    read.push(...transform.flatMap(({ sql }) => namesIn(sql)).filter((name) => !made.has(name)));
    for (const { field } of transform) made.add(field);
  }
  return [...new Set([...read, ...known.filter((name) => !made.has(name))])];
}
