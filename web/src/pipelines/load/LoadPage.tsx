import { Button, Text } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { type ReactElement, useState } from "react";
import { download, http, unwrap } from "../../api/client";
import { useCan } from "../../api/hooks";
import { useParam } from "../../ui/address";
import { Confirm } from "../../ui/Confirm";
import { elapsed, label, moment, path } from "../../ui/format";
import { Facts, Page, To } from "../../ui/Page";
import { complain } from "../../ui/problems";
import { firstRows } from "../../ui/Rows";
import { Status } from "../../ui/Status";
import { Loaded, Notice } from "../../ui/states";
import { AddressTabs } from "../AddressTabs";
import { type Load, outcome } from "../loads";
import { useLoad } from "../queries";
import { Stages } from "../Stages";
import { StartLoad } from "../StartLoad";
import { Counts } from "./Counts";
import { LaterLoad } from "./LaterLoad";
import { Report } from "./Report";
import { rowTabs } from "./rowTabs";

export default function LoadPage(): ReactElement {
  const query = useLoad(useParam("id"));
  const load = query.data;
  const under: [string, string][] = [["Pipelines", "/pipelines"]];
  if (load) under.push([load.pipeline, path`/pipelines/${load.pipeline}`]);
  return (
    <Page
      title={load ? `${load.dryRun ? "Dry run" : "Load"} of ${moment(load.started)}` : "Load"}
      under={under}
      badge={load && <Status status={load.status} />}
      actions={load && <Actions load={load} />}
    >
      <Loaded query={query}>{(load) => <Body load={load} />}</Loaded>
    </Page>
  );
}

function Body({ load }: { load: Load }): ReactElement {
  const { sentence, tone } = outcome(load);
  const failed = load.tables
    .flatMap(({ checks }) => checks)
    .find(({ status, run, failed }) => run && failed > 0 && status === load.status && status !== "PASSED");
  return (
    <>
      <Stages load={load} />
      <Notice tone={tone}>
        <Text span inherit fw={600}>
          {sentence}
        </Text>{" "}
        {load.message}
        {failed && (
          <Text inherit>
            <To href={path`/loads/${load.id}/checks/${failed.run ?? ""}`}>See the failed rows</To>
          </Text>
        )}
        {load.waitingFor && (
          <Text inherit>
            It waits for <To href={path`/loads/${load.waitingFor}`}>another load</To>, which holds one of its tables.
          </Text>
        )}
      </Notice>
      {load.skip && (
        <Notice tone="warn">
          Skipped: {load.skip.join(", ")}. Reason: {load.reason}
        </Notice>
      )}
      <LaterLoad load={load} />
      <Facts
        items={{
          Trigger: label(load.trigger),
          By: load.by,
          [load.ended ? "Took" : "Running for"]: (load.ended || load.status === "RUNNING") && elapsed(load.started, load.ended),
          Reprocess: load.reprocess && "Yes",
          "Taken as the present": load.now && moment(load.now),
          Id: load.id,
        }}
      />
      <Counts load={load} />
      <AddressTabs
        reset={{ ...firstRows, table: null, only: null }}
        tabs={[{ value: "report", title: "Validation report", panel: <Report load={load} /> }, ...rowTabs(load)]}
      />
    </>
  );
}

function Actions({ load }: { load: Load }): ReactElement {
  const can = useCan();
  const [aborting, setAborting] = useState(false);
  const running = load.status === "RUNNING";
  const exported = load.tables.filter(({ destinations }) => destinations.includes("csv"));
  return (
    <>
      {exported.map(({ entity }) => (
        <Button
          key={entity}
          leftSection={<IconDownload size={14} />}
          onClick={() => download(path`/api/loads/${load.id}/export`, { entity }).catch(complain)}
        >
          {load.tables.length > 1 ? `Export ${entity}` : "Export"}
        </Button>
      ))}
      {/* One that is both is writing, and the server lets nothing stop that. */}
      {running !== load.unfinished && can("abortLoad") && <Button onClick={() => setAborting(true)}>Abort</Button>}
      {!running && (
        <StartLoad pipeline={load.pipeline} reprocess={load.reprocess && !load.committed} primary>
          {load.dryRun ? "Load now" : "Load again"}
        </StartLoad>
      )}
      {aborting && (
        <Confirm
          title="Abort this load?"
          verb="Abort"
          danger
          action={() => unwrap(http.POST("/api/loads/{id}/abort", { params: { path: { id: load.id } } }))}
          onClose={() => setAborting(false)}
        >
          {load.unfinished
            ? "It has begun to write. If you give it up, its tables and destinations may not agree."
            : "It ends for good, and commits nothing."}
        </Confirm>
      )}
    </>
  );
}
