import { Text } from "@mantine/core";
import type { ReactElement } from "react";
import type { Schemas } from "../api/client";
import { looks, Status } from "../ui/Status";

/** A disabled rule's status is of the past, so it has neither the colour nor the shape of a current one. */
export function RuleStatus({ rule: { status, disabled } }: { rule: Schemas["Rule"] }): ReactElement {
  if (!disabled || status === "RUNNING") return <Status status={status} />;
  return (
    <Text span inherit c="dimmed">
      {status === "AWAITING_RUN" ? "Not run" : `Last: ${looks[status].word.toLowerCase()}`}
    </Text>
  );
}
