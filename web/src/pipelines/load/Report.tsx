import { Group, SegmentedControl, Stack, Text, Title } from "@mantine/core";
import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { useAddress } from "../../ui/address";
import { count, label, path, percent } from "../../ui/format";
import { type Column, Grid } from "../../ui/Grid";
import { To } from "../../ui/Page";
import { Bar } from "../../ui/Status";
import { Empty, Loaded } from "../../ui/states";
import { Amendments } from "../corrections/Amendments";
import { Dim } from "../Dim";
import { checkName, type Load } from "../loads";
import { CheckStatus } from "./CheckStatus";
import { type Only, useReport } from "./useReport";

type Check = Schemas["CheckReport"];

const choices: Only[] = ["all", "failed", "passed"];

export function Report({ load }: { load: Load }): ReactElement {
  const [params, change] = useAddress();
  const only = choices.find((choice) => choice === params.get("only")) ?? "all";
  const none = `No ${only === "all" ? "checks have been made" : `checks have ${only}`}${load.status === "RUNNING" ? " yet" : ""}`;
  return (
    <Stack gap="sm">
      <SegmentedControl
        aria-label="Checks to show"
        w="fit-content"
        data={choices.map((value) => ({ value, label: label(value) }))}
        value={only}
        onChange={(value) => change({ only: value === "all" ? null : value })}
      />
      <Loaded query={useReport(load, only)}>
        {({ stages }) =>
          stages.length === 0 ? (
            <Empty title={none} />
          ) : (
            stages.map((stage) => <Stage key={`${stage.entity}/${stage.stage}`} load={load} report={stage} />)
          )
        }
      </Loaded>
    </Stack>
  );
}

function Stage({ load, report: { entity, stage, checks } }: { load: Load; report: Schemas["StageReport"] }): ReactElement {
  const title = `${stage ? `Stage: ${stage}` : "General checks"}${load.tables.length > 1 ? ` (${entity})` : ""}`;
  return (
    <Stack gap={6}>
      <Title order={2} size="h3">
        {title}
      </Title>
      <Grid label={title} items={checks} columns={columnsOf(load)} keyOf={(_, place) => place} />
      {checks
        .filter(({ amendments }) => amendments.length > 0)
        .map((check) => (
          <Stack key={checkName(check)} gap={6} mt={4}>
            <Text size="sm" c="dimmed">
              Corrections for {checkName(check)}
              {check.corrected + check.uncorrected > check.amendments.length && (
                <>
                  : the first {check.amendments.length}.{" "}
                  <To href={`${path`/loads/${load.id}`}?${new URLSearchParams({ tab: "corrected", table: entity })}`}>See all</To>
                </>
              )}
            </Text>
            <Amendments label={`Corrections for ${checkName(check)}`} items={check.amendments} />
          </Stack>
        ))}
    </Stack>
  );
}

/** Heads of a set width keep the columns of one stage under those of the last. */
function wide(title: string, width: number): Pick<Column<Check>, "title" | "head"> {
  return {
    title,
    head: (
      <Text span inherit display="inline-block" w={{ sm: width }}>
        {title}
      </Text>
    ),
  };
}

function columnsOf(load: Load): Column<Check>[] {
  const figure = (check: Check, n: number): ReactElement | string => (!check.status ? <Dim>–</Dim> : n ? count(n) : <Dim>0</Dim>);
  return [
    { ...wide("Check", 400), wraps: 130, cell: (check) => <Name load={load} check={check} /> },
    { ...wide("Status", 140), cell: (check) => <CheckStatus check={check} /> },
    { title: "Checked", right: true, minor: true, cell: (check) => figure(check, check.checked) },
    { title: "Outstanding", right: true, cell: (check) => figure(check, check.outstanding) },
    { title: "Corrected", right: true, minor: true, cell: (check) => figure(check, check.corrected) },
    {
      ...wide("Share corrected", 120),
      minor: true,
      cell: (check) =>
        check.rule &&
        check.corrected + check.outstanding > 0 && (
          <Group gap="xs" wrap="nowrap">
            <Bar share={check.shareCorrected} label={`Share corrected of ${checkName(check)}`} />
            {percent(check.shareCorrected)}
          </Group>
        ),
    },
  ];
}

function Name({ load, check }: { load: Load; check: Check }): ReactElement {
  const worthSeeing = check.failed + check.corrected > 0 || check.status === "ERROR";
  return (
    <>
      {check.run && worthSeeing ? <To href={path`/loads/${load.id}/checks/${check.run}`}>{checkName(check)}</To> : checkName(check)}
      <div>
        <Dim>{check.message}</Dim>
      </div>
    </>
  );
}
