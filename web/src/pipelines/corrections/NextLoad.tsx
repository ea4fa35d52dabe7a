import { Group } from "@mantine/core";
import type { ReactElement } from "react";
import { Notice } from "../../ui/states";
import { StartLoad } from "../StartLoad";

/** Follows a change to corrections. `reprocess` is for files that have been committed, which a plain load would leave out. */
export function NextLoad({ pipeline, reprocess }: { pipeline: string; reprocess?: boolean }): ReactElement {
  return (
    <Notice tone="busy">
      <Group justify="space-between" align="start" gap="xs">
        <span>Saved. Nothing changes until the next load.</span>
        <Group my={{ sm: -5 }}>
          <StartLoad pipeline={pipeline} reprocess={reprocess} primary>
            Load again
          </StartLoad>
        </Group>
      </Group>
    </Notice>
  );
}
