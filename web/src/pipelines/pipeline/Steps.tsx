import { Stack } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { path } from "../../ui/format";
import { To } from "../../ui/Page";
import { Dim } from "../Dim";
import classes from "../pipelines.module.css";
import { ruleIds, useRuleNames } from "../queries";

type Table = Schemas["PipelineTable"];

const modes: Record<string, string> = {
  append: "The new records are appended.",
  merge: "Each record takes the place of the one with its key.",
  replace: "The new records replace all that it holds.",
};

/** What a pipeline does to each of its tables, in order. */
export function Steps({ tables }: { tables: Table[] }): ReactElement {
  const nameOf = useRuleNames(ruleIds(tables));
  return (
    <Stack>
      {tables.map((table) => (
        <ol key={table.into} className={classes.flow} aria-label={`Steps of ${table.into}`}>
          <Part title="Source">
            <div className={classes.sql}>{[table.from.source, table.from.table, table.from.query].filter(Boolean).join("\n")}</div>
          </Part>
          {table.steps?.map((step, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: A step is known only by its place.
            <Step key={place} step={step} table={table} nameOf={nameOf} />
          ))}
          <Part title="Checks">
            {table.checks ? ["schema", ...table.checks].join(", ") : "schema, and the default checks"}
            {table.allowExtra && <Dim> · new fields are allowed</Dim>}
          </Part>
          <Part title="Table">
            <To href={path`/entities/${table.into}`}>{table.into}</To>
            <div>
              {modes[table.mode]} {table.dedupe === "latest" && "Of several with one key, the newest is kept."}
            </div>
          </Part>
          <Part title="Destinations">
            {["CSV export", ...(table.destinations ?? []).map(({ table }) => `Postgres table ${table}`)].join(", ")}
          </Part>
        </ol>
      ))}
    </Stack>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <li>
      <Dim>{title}</Dim>
      <div>{children}</div>
    </li>
  );
}

function Step({ step, table, nameOf }: { step: Schemas["Step"]; table: Table; nameOf: (id: string) => string }): ReactElement {
  const { transform, script, validate } = step;
  if (transform) {
    return (
      <Part title="Transform">
        <div className={classes.sql}>{transform.map(({ field, sql }) => `${field} ← ${sql}`).join("\n")}</div>
      </Part>
    );
  }
  if (script) {
    return (
      <Part title="Script">
        <details>
          <summary>{script.file ?? (script.language === "python" ? "Python" : "JavaScript")}</summary>
          <div className={classes.sql}>{script.text}</div>
        </details>
      </Part>
    );
  }
  if (validate) {
    return (
      <Part title="Validate">
        {validate.stage && <Dim>Stage: {validate.stage}</Dim>}
        {validate.rules.map((id) => (
          <div key={id}>
            <To href={path`/rules/${id}`}>{nameOf(id)}</To>
          </div>
        ))}
      </Part>
    );
  }
  return (
    <Part title="Clean">Applies the field contracts. {table.maxRefused && `Up to ${table.maxRefused} of the records may be refused.`}</Part>
  );
}
