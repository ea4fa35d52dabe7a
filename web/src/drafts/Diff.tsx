import { Text } from "@mantine/core";
import { lazy, type ReactElement, Suspense } from "react";
import { Loading } from "../ui/states";
import type { DiffViewProps } from "./DiffView";

const DiffView = lazy(() => import("./DiffView"));

/** Shows the lines that differ between two texts. */
export function Diff(props: DiffViewProps): ReactElement {
  if (props.before === props.after) {
    return (
      <Text size="sm" c="dimmed">
        No difference.
      </Text>
    );
  }
  return (
    <Suspense fallback={<Loading />}>
      <DiffView key={props.before + props.after} {...props} />
    </Suspense>
  );
}
