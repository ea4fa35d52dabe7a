import { Box, Stack, Text } from "@mantine/core";
import { type ReactElement, useState } from "react";
import type { Schemas } from "../../api/client";
import { useCan, useRun } from "../../api/hooks";
import { useParam } from "../../ui/address";
import { count, moment, path, percent } from "../../ui/format";
import { Facts, Page, Section, To } from "../../ui/Page";
import { RunRows } from "../../ui/RunRows";
import { Bar } from "../../ui/Status";
import { Empty, Loaded, Notice } from "../../ui/states";
import { AddressTabs } from "../AddressTabs";
import { CheckStatus } from "../load/CheckStatus";
import { LaterLoad } from "../load/LaterLoad";
import { useReport } from "../load/useReport";
import { checkName, type Load } from "../loads";
import { useLoad } from "../queries";
import { Amendments } from "./Amendments";
import { CorrectableRows } from "./CorrectableRows";
import { CorrectionList } from "./CorrectionList";
import { CorrectionLog } from "./CorrectionLog";
import { failedColumns, rowTable } from "./failedFields";
import { NextLoad } from "./NextLoad";

interface CheckProps {
  load: Load;
  entity: string;
  check: Schemas["CheckReport"];
}

export default function CheckPage(): ReactElement {
  const load = useLoad(useParam("id"));
  if (load.data) return <OfLoad load={load.data} />;
  return (
    <Page title="Failed rows" under={[["Pipelines", "/pipelines"]]}>
      <Loaded query={load}>{() => null}</Loaded>
    </Page>
  );
}

function OfLoad({ load }: { load: Load }): ReactElement {
  const run = useParam("run");
  const report = useReport(load);
  const found = report.data?.stages
    .flatMap(({ entity, checks }) => checks.map((check) => ({ entity, check })))
    .find(({ check }) => check.run === run);
  const under: [string, string][] = [
    ["Pipelines", "/pipelines"],
    [load.pipeline, path`/pipelines/${load.pipeline}`],
    [moment(load.started), path`/loads/${load.id}`],
  ];
  return (
    <Page title={found ? checkName(found.check) : "Failed rows"} under={under} badge={found && <CheckStatus check={found.check} />}>
      <Loaded query={report}>{() => (found ? <Body load={load} {...found} /> : <Empty title="This load has no such check" />)}</Loaded>
    </Page>
  );
}

function Body({ load, entity, check }: CheckProps): ReactElement {
  const [changed, setChanged] = useState(false);
  const onChanged = (): void => setChanged(true);
  const { rule } = check;
  return (
    <>
      <LaterLoad load={load} />
      <Summary load={load} entity={entity} check={check} />
      {check.message &&
        (check.status === "ERROR" ? <Notice tone="bad">{check.message}</Notice> : !rule && <Text size="sm">{check.message}</Text>)}
      {changed && <NextLoad pipeline={load.pipeline} reprocess={load.reprocess && !load.committed} />}
      <Section title="Failed rows">
        <FailedRows load={load} entity={entity} check={check} onSaved={onChanged} />
      </Section>
      {check.amendments.length > 0 && (
        <Section
          title="Amended in this load"
          actions={
            <To href={`${path`/loads/${load.id}`}?${new URLSearchParams({ tab: "corrected", table: entity })}`} fz="sm">
              See all
            </To>
          }
        >
          <Amendments label="Amended rows" items={check.amendments} />
        </Section>
      )}
      {rule && (
        <AddressTabs
          tabs={[
            {
              value: "corrections",
              title: "Corrections",
              panel: <CorrectionList pipeline={load.pipeline} rule={rule} onChanged={onChanged} />,
            },
            { value: "log", title: "Log", panel: <CorrectionLog pipeline={load.pipeline} rule={rule} /> },
          ]}
        />
      )}
    </>
  );
}

function Summary({ entity, check }: CheckProps): ReactElement {
  const failures = check.corrected + check.outstanding;
  const share = (
    <Stack gap={2}>
      {percent(check.shareCorrected)}, {count(check.corrected)} of {count(failures)}
      <Box w={180}>
        <Bar share={check.shareCorrected} label="Share corrected" />
      </Box>
    </Stack>
  );
  return (
    <Facts
      items={{
        Table: <To href={path`/entities/${entity}`}>{entity}</To>,
        Stage: check.stage,
        Checked: count(check.checked),
        Outstanding: count(check.outstanding),
        "Corrected in this load": check.rule && failures > 0 && share,
        Rule: check.rule && check.rule !== "not_null" && <To href={path`/rules/${check.rule}`}>{check.rule}</To>,
        Run: check.run && <To href={path`/runs/${check.run}`}>{check.run}</To>,
      }}
    />
  );
}

function FailedRows({ load, entity, check, onSaved }: CheckProps & { onSaved: () => void }): ReactElement {
  const mayCorrect = useCan()("createCorrection");
  return (
    <Loaded query={useRun(check.run)}>
      {(run) => {
        const table = rowTable(run);
        if (!table?.rows) return <Empty title={check.status === "PASSED" ? "No failed rows" : "This check has kept no rows"} />;
        const columns = failedColumns(check, run, entity);
        if (mayCorrect && check.rule && columns.length > 0)
          return (
            <CorrectableRows
              load={load}
              entity={entity}
              rule={check.rule}
              run={run.id}
              table={table.name}
              columns={columns}
              onSaved={onSaved}
            />
          );
        return (
          <>
            {mayCorrect && (
              <Text size="sm" c="dimmed">
                The rows of this check cannot be corrected. Mend them in the source.
              </Text>
            )}
            <RunRows run={run.id} table={table.name} label="Failed rows" />
          </>
        );
      }}
    </Loaded>
  );
}
