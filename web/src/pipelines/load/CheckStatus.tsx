import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { Status } from "../../ui/Status";

export function CheckStatus({ check: { status, allCorrected } }: { check: Schemas["CheckReport"] }): ReactElement {
  if (!status) return <Status status="AWAITING_RUN">Not made</Status>;
  return <Status status={status}>{allCorrected ? "Passed, corrected" : undefined}</Status>;
}
