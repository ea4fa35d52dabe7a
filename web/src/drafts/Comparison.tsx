import { Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { Diff } from "./Diff";
import { type Language, outline, type Work } from "./work";

export function Comparison({ before, after, language }: { before: Work; after: Work; language: Language }): ReactElement {
  return (
    <Stack gap={4}>
      <Text size="sm" fw={500}>
        Code
      </Text>
      <Diff label="Changes to the code" before={before.text} after={after.text} language={language} />
      <Text size="sm" fw={500} mt="xs">
        Configuration
      </Text>
      <Diff label="Changes to the configuration" before={outline(before)} after={outline(after)} />
    </Stack>
  );
}
