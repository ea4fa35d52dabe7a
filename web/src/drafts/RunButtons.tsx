import { Button, Checkbox, Group, Text, TextInput, Tooltip } from "@mantine/core";
import { IconAdjustmentsHorizontal, IconBug, IconPlayerPlay } from "@tabler/icons-react";
import { type ReactElement, useState } from "react";
import { Arguments, fromPairs, type Pair } from "../ui/Arguments";
import { Confirm } from "../ui/Confirm";
import { complain, fieldError } from "../ui/problems";
import classes from "./drafts.module.css";
import type { RunOptions, Runs } from "./useRuns";
import { knownArguments, type Work } from "./work";

const quickLimit = 100;

export function RunButtons({ runs: { start, shown }, work }: { runs: Runs; work: Work }): ReactElement {
  const [opened, setOpened] = useState(false);
  // These outlast the dialog, since a run is often repeated.
  const [args, setArgs] = useState<Pair[]>([]);
  const [now, setNow] = useState("");
  const [debug, setDebug] = useState(false);
  const busy = start.isPending || shown.data?.status === "RUNNING";
  const run = (options: RunOptions): void => start.mutate(options, { onError: complain });
  return (
    <Group gap={6} className={classes.runs}>
      <Tooltip label={`Saves, and checks up to ${quickLimit} records`}>
        <Button leftSection={<IconPlayerPlay size={14} />} disabled={busy} onClick={() => run({ args: { limit: quickLimit } })}>
          Quick run
        </Button>
      </Tooltip>
      <Tooltip label="Saves, checks all records, and keeps what the code prints">
        <Button leftSection={<IconBug size={14} />} disabled={busy} onClick={() => run({ debug: true })}>
          Debug run
        </Button>
      </Tooltip>
      <Button leftSection={<IconAdjustmentsHorizontal size={14} />} disabled={busy} onClick={() => setOpened(true)}>
        Advanced run
      </Button>
      {opened && (
        <Confirm
          title="Advanced run"
          verb="Save and run"
          onClose={() => setOpened(false)}
          shown={["now", ...args.map(([name]) => `args.${name.trim()}`)]}
          action={() => start.mutateAsync({ args: fromPairs(args), now: now ? new Date(now).toISOString() : undefined, debug })}
        >
          {(error) => (
            <>
              <Text size="sm" c="dimmed">
                These override the draft’s settings for this run only.
              </Text>
              <Arguments
                value={args}
                onChange={setArgs}
                known={[...new Set([...work.args.map(([name]) => name), ...knownArguments])].filter(Boolean)}
                error={error}
              />
              <TextInput
                type="datetime-local"
                label="Run as if it were"
                description="In your time zone. Empty means the present."
                max="9999-12-31T23:59"
                value={now}
                onChange={({ target }) => setNow(target.value)}
                error={fieldError(error, "now")}
              />
              <Checkbox label="Keep debug messages" checked={debug} onChange={({ target }) => setDebug(target.checked)} />
            </>
          )}
        </Confirm>
      )}
    </Group>
  );
}
