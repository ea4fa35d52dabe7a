import { Text } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";

export function Dim({ children }: { children: ReactNode }): ReactElement {
  return (
    <Text span inherit c="dimmed">
      {children}
    </Text>
  );
}
