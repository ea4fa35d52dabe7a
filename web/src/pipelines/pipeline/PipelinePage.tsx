import { Text } from "@mantine/core";
import { lazy, type ReactElement, Suspense } from "react";
import type { Schemas } from "../../api/client";
import { useCan } from "../../api/hooks";
import { useParam } from "../../ui/address";
import { describeSchedule } from "../../ui/cron";
import { Facts, Page } from "../../ui/Page";
import { Loaded, Loading } from "../../ui/states";
import { AddressTabs } from "../AddressTabs";
import { CorrectionLog } from "../corrections/CorrectionLog";
import { usePipeline } from "../queries";
import { StartLoad } from "../StartLoad";
import { LoadList } from "./LoadList";
import { RecordTest } from "./RecordTest";
import { Steps } from "./Steps";

// It brings the code editor with it.
const Library = lazy(() => import("../corrections/Library"));

export default function PipelinePage(): ReactElement {
  const name = useParam("name");
  const pipeline = usePipeline(name);
  const actions = pipeline.data && (
    <>
      <StartLoad pipeline={name} dryRun>
        Dry run
      </StartLoad>
      <StartLoad pipeline={name} primary>
        Load now
      </StartLoad>
    </>
  );
  return (
    <Page title={name} under={[["Pipelines", "/pipelines"]]} actions={actions}>
      <Loaded query={pipeline}>{(found) => <Body {...found} />}</Loaded>
    </Page>
  );
}

function Body({ name, definition, file, differs }: Schemas["SettingPipeline"]): ReactElement {
  const can = useCan();
  const library = (
    <Suspense fallback={<Loading />}>
      <Library pipeline={name} />
    </Suspense>
  );
  return (
    <>
      {definition.description && <Text size="sm">{definition.description}</Text>}
      <Facts
        items={{
          From: definition.loads.map(({ from }) => from.source).join(", "),
          Into: definition.loads.map(({ into, mode }) => `${into} (${mode})`).join(", "),
          Schedule: definition.disabled ? "Disabled" : describeSchedule(definition.schedule),
          Notifies: definition.notify?.join(", "),
          "Defined in": file && (differs ? `${file}, and edited since` : file),
        }}
      />
      <AddressTabs
        reset={{ table: null }}
        tabs={[
          { value: "loads", title: "Loads", panel: <LoadList pipeline={name} /> },
          { value: "steps", title: "Steps", panel: <Steps tables={definition.loads} /> },
          can("testPipeline") && { value: "test", title: "Test", panel: <RecordTest pipeline={definition} /> },
          { value: "corrections", title: "Corrections", panel: library },
          { value: "log", title: "Log", panel: <CorrectionLog pipeline={name} /> },
        ]}
      />
    </>
  );
}
