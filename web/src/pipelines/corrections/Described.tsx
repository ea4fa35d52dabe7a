import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { path, plural } from "../../ui/format";
import { To } from "../../ui/Page";
import { Dim } from "../Dim";
import classes from "../pipelines.module.css";

function Sql({ children }: { children: string }): ReactElement {
  return <span className={classes.sql}>{children}</span>;
}

/** A correction's definition as a sentence. */
export function Described({ definition }: { definition: Schemas["CorrectionDefinition"] }): ReactElement {
  const { field, match, when = [], value, formula, note } = definition;
  return (
    <>
      {field}: {match === undefined ? <Dim>any failed value</Dim> : match === "" ? <Dim>a missing value</Dim> : <Sql>{`“${match}”`}</Sql>} →{" "}
      {formula ? <Sql>{formula}</Sql> : value === "" ? <Dim>no value</Dim> : <Sql>{`“${value}”`}</Sql>}
      {when.map((condition, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: Two conditions can be the same.
        <div key={place}>
          <Dim>{place === 0 ? "when" : "and"}</Dim> <Sql>{condition}</Sql>
        </div>
      ))}
      <div>
        <Dim>{note}</Dim>
      </div>
    </>
  );
}

export function LastChanged({ use }: { use?: Schemas["CorrectionUse"] }): ReactElement {
  return use ? <To href={`${path`/loads/${use.load}`}?tab=corrected`}>{plural(use.rows, "row")}</To> : <Dim>None yet</Dim>;
}
