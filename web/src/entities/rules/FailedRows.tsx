import { Drawer, Group, NativeSelect, Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { useRun } from "../../api/hooks";
import { useAddress } from "../../ui/address";
import { path } from "../../ui/format";
import { To, When } from "../../ui/Page";
import { firstRows } from "../../ui/Rows";
import { RunRows } from "../../ui/RunRows";
import { Status } from "../../ui/Status";
import { Empty, Loaded } from "../../ui/states";

/** The details of the run that the address names, over the list of rules. */
export function FailedRows(): ReactElement {
  const [params, change] = useAddress();
  const id = params.get("run") ?? undefined;
  const run = useRun(id);
  return (
    <Drawer
      opened={Boolean(id)}
      onClose={() => change({ ...firstRows, run: null, table: null })}
      position="right"
      size={900}
      title={run.data?.rule ?? "Failed rows"}
    >
      {id && <Loaded query={run}>{(found) => <Details run={found} />}</Loaded>}
    </Drawer>
  );
}

function Details({ run }: { run: Schemas["Run"] }): ReactElement {
  const [params, change] = useAddress();
  const names = run.tables.map(({ name }) => name);
  const table = names.find((name) => name === params.get("table")) ?? run.tables.find(({ rows }) => rows > 0)?.name;
  const chooser = names.length > 1 && (
    <NativeSelect aria-label="Table" data={names} value={table} onChange={({ target }) => change({ ...firstRows, table: target.value })} />
  );
  return (
    <Stack gap="sm" fz="sm">
      <Group gap="sm">
        <Status status={run.status} />
        <When time={run.started} />
        <To href={path`/runs/${run.id}`} ml="auto">
          Open the run
        </To>
      </Group>
      {run.message && (
        <Text size="sm" style={{ overflowWrap: "anywhere" }}>
          {run.message}
        </Text>
      )}
      {table ? <RunRows run={run.id} table={table} label="Failed rows" actions={chooser} /> : <Empty title="This run lists no rows" />}
    </Stack>
  );
}
