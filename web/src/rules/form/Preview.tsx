import { Button } from "@mantine/core";
import type { ReactElement } from "react";
import { api } from "../../api/client";
import { useRun } from "../../api/hooks";
import { useAddress } from "../../ui/address";
import { Section } from "../../ui/Page";
import { firstRows } from "../../ui/Rows";
import { Empty, Loaded, Notice, ProblemAlert } from "../../ui/states";
import { checksOtherwise, type Definition } from "../definition";
import { Outcome } from "../run/Outcome";

/** A trial reads all of the entity, so it waits to be asked for. */
export function Preview({ definition, ready }: { definition: Definition; ready: boolean }): ReactElement {
  const [, change] = useAddress();
  const start = api.useMutation("post", "/api/rule-preview", { onSuccess: () => change({ table: null, ...firstRows }) });
  const query = useRun(start.data?.id);
  const running = query.data?.status === "RUNNING";
  const old = start.variables && checksOtherwise(start.variables.body, definition);
  const button = (
    <Button disabled={!ready || running} loading={start.isPending} onClick={() => start.mutate({ body: definition })}>
      Preview
    </Button>
  );
  return (
    <Section title="What would fail" actions={button}>
      {!old && <ProblemAlert error={start.error} />}
      {!start.data ? (
        <Empty title="No preview yet">Preview tries the rule on the current data. It saves no rule, and notifies nobody.</Empty>
      ) : old && !running ? (
        <Notice>The rule has changed since the last preview. Preview it again.</Notice>
      ) : (
        <Loaded query={query}>{(run) => <Outcome run={run} />}</Loaded>
      )}
    </Section>
  );
}
