import { Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { Redirect } from "wouter";
import { api, type Schemas } from "../../api/client";
import { whileRunning } from "../../api/hooks";
import { useAddress, useParam } from "../../ui/address";
import { describeSchedule } from "../../ui/cron";
import { label, path } from "../../ui/format";
import { Facts, Page, To, When } from "../../ui/Page";
import { firstRows } from "../../ui/Rows";
import { Loaded, Notice } from "../../ui/states";
import { DefinitionFacts } from "../DefinitionFacts";
import { RuleStatus } from "../RuleStatus";
import { Actions } from "./Actions";
import { ChosenRun } from "./ChosenRun";
import { History } from "./History";

export default function RulePage(): ReactElement {
  const [params, change] = useAddress();
  const query = api.useQuery(
    "get",
    "/api/rules/{id}",
    { params: { path: { id: useParam("id") } } },
    // A copy from an earlier visit would show the rule as it was before an edit.
    { gcTime: 0, refetchInterval: ({ state }) => whileRunning(state.data?.status) || (state.data ? 15_000 : false) },
  );
  const rule = query.data;
  if (rule?.state === "draft") return <Redirect to={path`/drafts/${rule.id}`} replace />;
  const chosen = params.get("run") ?? rule?.lastRun?.id;
  const choose = (run: string | null): void => change({ run, table: null, ...firstRows });
  const showLatest = (): void => change({ run: null, table: null, after: null, ...firstRows });
  return (
    <Page
      title={rule?.name ?? "Rule"}
      under={[["Rules", "/rules"]]}
      badge={rule && <RuleStatus rule={rule} />}
      actions={rule && <Actions rule={rule} onStarted={showLatest} />}
    >
      <Loaded query={query}>
        {(found) => (
          <>
            <About rule={found} />
            <History rule={found} chosen={chosen} onChoose={choose} />
            {chosen && <ChosenRun rule={found} id={chosen} onLatest={showLatest} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function About({ rule }: { rule: Schemas["Rule"] }): ReactElement {
  return (
    <Stack gap="sm">
      {rule.description && (
        <Text size="sm" maw={760} style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
          {rule.description}
        </Text>
      )}
      {rule.disabled && <Notice tone="warn">This rule is disabled{rule.disabledReason ? `: ${rule.disabledReason}` : "."}</Notice>}
      {rule.definition && (
        <DefinitionFacts
          definition={rule.definition}
          first={{ Entity: <To href={path`/entities/${rule.entity}`}>{rule.entity}</To>, Kind: label(rule.kind) }}
        />
      )}
      <Facts
        items={{
          State: label(rule.state),
          Severity: rule.kind !== "custom" && label(rule.severity),
          Schedule: describeSchedule(rule.schedule),
          Recipients: rule.notify.join(", ") || "Nobody",
          File: rule.seeded && `${rule.file ?? "The project's"}${rule.differs ? " (edited since)" : ""}`,
          Updated: (
            <>
              <When time={rule.updated} /> by {rule.updatedBy}
            </>
          ),
        }}
      />
    </Stack>
  );
}
