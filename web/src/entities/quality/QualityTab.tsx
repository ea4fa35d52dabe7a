import type { ReactElement } from "react";
import { api, http, type Schemas, unwrap } from "../../api/client";
import { path } from "../../ui/format";
import { Section, To } from "../../ui/Page";
import { Rows } from "../../ui/Rows";
import { Empty, Loaded } from "../../ui/states";
import { type Entity, idlePoll } from "../data";
import { FieldScores } from "./FieldScores";
import { Pictures } from "./Pictures";
import { Standing } from "./Standing";

type Quality = Schemas["TableQuality"];

export function QualityTab({ entity: { name: table } }: { entity: Entity }): ReactElement {
  const found = api.useQuery(
    "get",
    "/api/tables/{table}/quality",
    { params: { path: { table } } },
    // What was read before an edit of the contracts must not be shown as up to date, even for a moment.
    { gcTime: 0, refetchInterval: idlePoll },
  );
  return (
    <Loaded query={found}>
      {(quality) => (
        <>
          {quality.measurement ? <Standing quality={quality} measurement={quality.measurement} /> : <Unmeasurable quality={quality} />}
          {Boolean(quality.measurement?.calculated) && quality.measurement && <FieldScores measurement={quality.measurement} />}
          {(quality.measurement || quality.picture) && <Pictures table={table} />}
          {quality.measurement && <Findings quality={quality} />}
        </>
      )}
    </Loaded>
  );
}

function Unmeasurable({ quality: { entity, contracts, problem = "" } }: { quality: Quality }): ReactElement {
  if (contracts === 0) {
    const link = (
      <To href={path`/entities/${entity}?tab=contracts`} fz="sm">
        Open the contracts
      </To>
    );
    return (
      <Empty title="No contracts to measure by" action={link}>
        Quality says how well stored records keep their contracts. A field needs a token, a type other than string, or no empty values.
      </Empty>
    );
  }
  // The API has no code for a table that nothing has loaded.
  if (problem.startsWith("there is no Delta table")) {
    return <Empty title="Not loaded yet">It can be measured once a pipeline has loaded it. For now, {problem}.</Empty>;
  }
  return <Empty title="This table cannot be measured">{problem}</Empty>;
}

function Findings({ quality: { entity: table, stale, definitionId, recalculation } }: { quality: Quality }): ReactElement {
  return (
    <Section title="Records with findings">
      {stale ? (
        <Empty title="Not known yet">They are listed once all records are calculated.</Empty>
      ) : (
        <Rows
          label="Records with findings"
          id={`${table}/${definitionId}/${recalculation?.id}`}
          read={(query) => unwrap(http.GET("/api/tables/{table}/quality/findings", { params: { path: { table }, query } }))}
          exported={[path`/api/tables/${table}/quality/findings/export`]}
          empty="No record has a finding"
        />
      )}
    </Section>
  );
}
