import { Stack, Textarea, TextInput } from "@mantine/core";
import type { ReactElement } from "react";
import { Arguments } from "../../ui/Arguments";
import { asSchedule } from "../../ui/cron";
import { fieldError } from "../../ui/problems";
import { Recipients } from "../../ui/Recipients";
import { ScheduleInput } from "../../ui/ScheduleInput";
import classes from "../rules.module.css";
import type { PartProps } from "./typed";

interface SettingsProps extends PartProps {
  /** The name that the rule gets if none is typed. */
  defaultName?: string;
  /** Only the project's files may change the name and the description. */
  locked: boolean;
}

const ofEveryKind = ["limit", "batchSize", "nodePool"];
const ownArguments: Record<string, string[]> = { custom: ["filter", "window", "include", "timeout"], foreign_key: ["filter"] };

/** The part of a form that every kind has. */
export function Settings({ typed, change, error, defaultName, locked }: SettingsProps): ReactElement {
  const fixed = locked ? { readOnly: true, variant: "filled" } : {};
  return (
    <>
      <Stack gap="sm" className={classes.part}>
        <TextInput
          label="Name"
          placeholder={defaultName || "Made from the rule if left empty"}
          description={locked && "Only the project's files can change the name and the description."}
          {...fixed}
          value={typed.name ?? ""}
          onChange={({ target }) => change({ name: target.value })}
          error={fieldError(error, "name")}
        />
        <Textarea
          label="Description"
          rows={2}
          resize="vertical"
          {...fixed}
          value={typed.description ?? ""}
          onChange={({ target }) => change({ description: target.value })}
          error={fieldError(error, "description")}
        />
      </Stack>
      <Stack gap="sm" className={classes.part}>
        <ScheduleInput
          value={asSchedule(typed.schedule)}
          onChange={(schedule) => change({ schedule })}
          error={fieldError(error, "schedule")}
        />
        <Recipients value={typed} onChange={change} error={fieldError(error, "notify")} />
        <Arguments
          value={typed.pairs}
          onChange={(pairs) => change({ pairs })}
          known={[...(ownArguments[typed.kind] ?? ["window"]), ...ofEveryKind]}
          error={error}
        />
      </Stack>
    </>
  );
}
