import type { CSSProperties, ReactElement } from "react";
import { label } from "../ui/format";
import { looks, type RunStatus, Status } from "../ui/Status";
import { hasPassed, type Load, stages } from "./loads";
import classes from "./pipelines.module.css";

function stateOf(load: Load, stage: string): { status: RunStatus; word: string } {
  const ahead = stages.indexOf(stage) - stages.indexOf(load.stage);
  if (ahead > 0) {
    const due = load.status === "RUNNING" || load.unfinished;
    const word = load.dryRun && stages.indexOf(stage) >= stages.indexOf("commit") ? "Not in a dry run" : due ? "To come" : "Not reached";
    return { status: "AWAITING_RUN", word };
  }
  if (stage === "validate" && load.status === "FAILED_MODERATE") return { status: load.status, word: "Warnings" };
  if (ahead < 0 || hasPassed(load)) return { status: "PASSED", word: "Done" };
  if (load.status === "RUNNING") return { status: load.status, word: load.waitingFor ? "Waiting" : "Running" };
  return { status: load.status, word: "Stopped here" };
}

function drawn(status: RunStatus): { style: CSSProperties; "data-ahead"?: true } {
  return { style: { "--tone": `var(--${looks[status].tone})` } as CSSProperties, "data-ahead": status === "AWAITING_RUN" || undefined };
}

/** The way from extract to finalize, and where on it a load is or has stopped. */
export function Stages({ load }: { load: Load }): ReactElement {
  return (
    <ol className={classes.stages} aria-label="Stages">
      {stages.map((stage) => {
        const { status, word } = stateOf(load, stage);
        return (
          <li key={stage} aria-current={stage === load.stage && "step"} {...drawn(status)}>
            <Status status={status}>{label(stage)}</Status>
            <div>{word}</div>
          </li>
        );
      })}
    </ol>
  );
}

/** The same, for a row of a table. */
export function Track({ load }: { load: Load }): ReactElement {
  return (
    <>
      <span className={classes.track} aria-hidden>
        {stages.map((stage) => (
          <span key={stage} {...drawn(stateOf(load, stage).status)} />
        ))}
      </span>
      {label(load.stage)}
    </>
  );
}
