import type { Schemas } from "../api/client";
import { plural } from "../ui/format";
import type { Tone } from "../ui/Status";

export type Load = Schemas["Load"];
export type LoadTable = Schemas["LoadTable"];
export type Check = Schemas["LoadCheck"];

export const stages = ["extract", "prepare", "validate", "commit", "destinations", "finalize"];

export function hasReached(load: Load, stage: string): boolean {
  return stages.indexOf(load.stage) >= stages.indexOf(stage);
}

export function hasPassed({ status }: Load): boolean {
  return status === "PASSED" || status === "FAILED_MODERATE";
}

export function total(load: Load, key: "read" | "written" | "refused" | "corrected" | "duplicates" | "older" | "ready"): number {
  return load.tables.reduce((sum, table) => sum + table[key], 0);
}

export function hasStaged(load: Load, table: LoadTable): boolean {
  return load.status !== "RUNNING" && !load.committed && hasReached(load, "validate") && table.ready > 0;
}

export function checkName({ name, fields }: Check): string {
  return fields?.length ? `${name} (${fields.join(", ")})` : name;
}

/** What a load has done to its tables, in a word and in a sentence. */
export function outcome(load: Load): { word: string; sentence: string; tone: Tone } {
  const running = load.status === "RUNNING";
  const written = total(load, "written");
  if (load.committed) {
    const tone = load.status === "PASSED" ? "good" : "warn";
    if (total(load, "read") === 0 && load.tables.every(({ files }) => files === 0))
      return { word: "Nothing new", sentence: "There was nothing new to load.", tone: tone === "good" ? "quiet" : tone };
    return { word: "Committed", sentence: `Committed ${plural(written, "record")}${tone === "warn" ? ", with warnings" : ""}.`, tone };
  }
  if (load.unfinished && running) return { word: "Writing", sentence: "The checks have passed, and it is writing.", tone: "busy" };
  if (load.unfinished)
    return {
      word: "Unfinished",
      sentence: "Unfinished: some of it may have been committed. The server will try to finish it.",
      tone: "warn",
    };
  const tone = running ? "busy" : hasPassed(load) || load.status === "ABORTED" ? "quiet" : "bad";
  if (load.dryRun) return { word: "Dry run", sentence: `This is a dry run, so nothing ${running ? "will be" : "was"} committed.`, tone };
  if (running) return { word: "Not committed yet", sentence: "Nothing has been committed yet.", tone };
  if (written > 0 || (load.status === "ABORTED" && hasReached(load, "commit")))
    return { word: "Partly written", sentence: "It stopped while writing, so some of it may have been committed.", tone: "bad" };
  return { word: "Not committed", sentence: "Nothing was committed.", tone };
}

/** The outcome, for a list. */
export function summary(load: Load): string {
  return outcome(load).word + (load.skip?.length ? ", checks skipped" : "");
}
