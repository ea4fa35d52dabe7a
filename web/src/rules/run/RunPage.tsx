import { Button } from "@mantine/core";
import type { ReactElement } from "react";
import { Link } from "wouter";
import { api, type Schemas } from "../../api/client";
import { useRun } from "../../api/hooks";
import { useParam } from "../../ui/address";
import { label, path } from "../../ui/format";
import { Page, Section, To } from "../../ui/Page";
import { Status } from "../../ui/Status";
import { Loaded } from "../../ui/states";
import { DefinitionFacts } from "../DefinitionFacts";
import { RunDetails } from "./RunDetails";

/** It searches, since many runs are of no rule that exists, and asking for that by its id would be refused. */
function useOwner(run: Schemas["Run"] | undefined): Schemas["Rule"] | undefined {
  const query = { search: run?.ruleId, state: run?.draft ? "draft" : "deployed", limit: 200 } as const;
  const found = api.useQuery("get", "/api/rules", { params: { query } }, { enabled: Boolean(run?.ruleId) });
  return found.data?.items.find(({ id }) => id === run?.ruleId);
}

export default function RunPage(): ReactElement {
  const query = useRun(useParam("id"));
  const run = query.data;
  const owner = useOwner(run);
  const open = run && owner && (
    <Button component={Link} href={run.draft ? path`/drafts/${owner.id}` : path`/rules/${owner.id}?run=${run.id}`}>
      {run.draft ? "Open draft" : "Open rule"}
    </Button>
  );
  return (
    <Page
      title={run ? `Run of ${run.rule}` : "Run"}
      under={[["Rules", "/rules"]]}
      badge={run && <Status status={run.status} />}
      actions={open}
    >
      <Loaded query={query}>
        {(found) => (
          <>
            <RunDetails run={found} first={{ Entity: <To href={path`/entities/${found.entity}`}>{found.entity}</To> }} />
            {found.definition && (
              <Section title="Definition at the time">
                <DefinitionFacts definition={found.definition} first={{ Kind: label(found.kind), Severity: label(found.severity) }} />
              </Section>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
