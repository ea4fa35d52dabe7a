import { Text } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import type { Schemas } from "../api/client";
import { percent, plural } from "../ui/format";
import { type RunStatus, Status } from "../ui/Status";
import type { Health, Reference } from "./data";

export function Dim({ children }: { children: ReactNode }): ReactElement {
  return (
    <Text span inherit c="dimmed">
      {children}
    </Text>
  );
}

/** A status to take a shape and a colour from, and words in the place of its own. */
export interface Verdict {
  status: RunStatus;
  words?: string;
}

export function healthVerdict(health: Health | undefined): Verdict {
  return health?.rules ? { status: health.status } : { status: "AWAITING_RUN", words: "No rules" };
}

export function referenceVerdict({ state, values }: Reference): Required<Verdict> {
  if (state === "broken") return { status: "FAILED_CRITICAL", words: `Broken: ${plural(values, "value")}` };
  return state === "sound" ? { status: "PASSED", words: "Sound" } : { status: "AWAITING_RUN", words: "Not checked" };
}

export function Judged({ status, words }: Verdict): ReactElement {
  return <Status status={status}>{words}</Status>;
}

/** Says why a picture's score cannot be taken at its word, if it cannot. */
export function Caveat({ picture }: { picture: Schemas["Picture"] }): ReactElement | null {
  if (picture.stale) return <Status status="FAILED_MODERATE">Stale</Status>;
  if (picture.complete) return null;
  return <Status status="FAILED_MODERATE">{picture.coverage === null ? "Partial" : `Covers ${percent(picture.coverage)}`}</Status>;
}
