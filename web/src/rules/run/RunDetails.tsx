import type { ReactElement, ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { count, elapsed, label, moment, path } from "../../ui/format";
import { Facts, To } from "../../ui/Page";
import { Notice } from "../../ui/states";
import { FoldedCode } from "../Code";
import { Outcome } from "./Outcome";

type Run = Schemas["Run"];

/** The counts of a run that has not reached a verdict would read as "nothing failed". */
export function hasVerdict(status: Run["status"]): boolean {
  return status === "PASSED" || status.startsWith("FAILED");
}

function caveat({ trigger, draft, trial }: Run): string | undefined {
  if (trigger === "PIPELINE") return "This run checked the records of a load. It sets no rule's status.";
  if (trigger === "QUALITY") return "This run was part of measuring quality. It sets no rule's status.";
  if (draft) return "This run tried a rule that was not deployed. It sets no rule's status.";
  return trial ? "This run was a trial with other arguments or another time. It sets no rule's status." : undefined;
}

export function RunDetails({ run, first }: { run: Run; first?: Record<string, ReactNode> }): ReactElement {
  const note = caveat(run);
  return (
    <>
      <Facts
        items={{
          ...first,
          Started: moment(run.started),
          Elapsed: elapsed(run.started, run.ended),
          Trigger: label(run.trigger),
          ...(run.trigger === "PIPELINE" ? { Load: <To href={path`/loads/${run.by}`}>{run.by}</To> } : { By: run.by }),
          "As of": run.now && moment(run.now),
          ...(hasVerdict(run.status) && { Checked: count(run.checked), Failed: count(run.failed), Skipped: count(run.skipped) }),
        }}
      />
      {note && <Notice>{note}</Notice>}
      <Outcome run={run} />
      {run.log && run.log.length > 0 && <FoldedCode title="Log" text={run.log.join("\n")} />}
    </>
  );
}
