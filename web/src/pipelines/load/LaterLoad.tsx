import { Text } from "@mantine/core";
import type { ReactElement } from "react";
import { path } from "../../ui/format";
import { To, When } from "../../ui/Page";
import { Status } from "../../ui/Status";
import type { Load } from "../loads";
import { useLoads } from "../queries";

/** A link in a notification may be followed long after, when the load is no longer the last word. */
export function LaterLoad({ load }: { load: Load }): ReactElement | null {
  const last = useLoads(load.pipeline, 1).data?.items[0];
  if (!last || Date.parse(last.started) <= Date.parse(load.started)) return null;
  return (
    <Text size="sm">
      There is <To href={path`/loads/${last.id}`}>a later {last.dryRun ? "dry run" : "load"}</To>, started <When time={last.started} />:{" "}
      <Status status={last.status} />
    </Text>
  );
}
