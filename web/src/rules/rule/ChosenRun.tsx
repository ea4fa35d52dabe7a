import { Button } from "@mantine/core";
import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { useRun } from "../../api/hooks";
import { path } from "../../ui/format";
import { Section, To } from "../../ui/Page";
import { Empty, Loaded, Notice } from "../../ui/states";
import { RunDetails } from "../run/RunDetails";

export function ChosenRun({ rule, id, onLatest }: { rule: Schemas["Rule"]; id: string; onLatest: () => void }): ReactElement {
  const query = useRun(id);
  const latest = id === rule.lastRun?.id;
  return (
    <Section
      title={latest ? "Latest run" : "Chosen run"}
      actions={!latest && rule.lastRun && <Button onClick={onLatest}>Show the latest</Button>}
    >
      <Loaded query={query}>
        {(run) =>
          run.ruleId !== rule.id ? (
            <Empty title="That run is of another rule">
              <To href={path`/runs/${run.id}`}>Open it</To>
            </Empty>
          ) : (
            <>
              {latest && rule.edited && (
                <Notice tone="warn">The rule has been edited since this run, so the result may no longer hold.</Notice>
              )}
              <RunDetails run={run} />
            </>
          )
        }
      </Loaded>
    </Section>
  );
}
