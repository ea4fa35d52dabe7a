import { Checkbox } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { http, unwrap } from "../../api/client";
import { Confirm } from "../../ui/Confirm";
import type { Schedule } from "../../ui/cron";
import { plural } from "../../ui/format";
import { announce, fieldError } from "../../ui/problems";
import { ScheduleInput } from "../../ui/ScheduleInput";

export default function Ensure({ onClose }: { onClose: () => void }): ReactElement {
  const [schedule, setSchedule] = useState<Schedule>();
  const [includeExternal, setIncludeExternal] = useState(false);
  const ensure = async (): Promise<void> => {
    const { created } = await unwrap(http.POST("/api/ensure", { body: { schedule, includeExternal } }));
    announce(created > 0 ? `Added ${plural(created, "foreign key rule")}.` : "No foreign key rule was missing.");
  };
  return (
    <Confirm title="Add missing foreign key rules" verb="Add rules" action={ensure} onClose={onClose} shown={["schedule"]}>
      {(error) => (
        <>
          Each entity that has references and no foreign key rule gets one.
          <Checkbox label="External entities too" checked={includeExternal} onChange={({ target }) => setIncludeExternal(target.checked)} />
          <ScheduleInput value={schedule} onChange={setSchedule} error={fieldError(error, "schedule")} />
        </>
      )}
    </Confirm>
  );
}
