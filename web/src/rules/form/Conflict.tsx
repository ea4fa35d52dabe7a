import { Button, Group } from "@mantine/core";
import type { ReactElement } from "react";
import { Notice } from "../../ui/states";
import { type Key, keyNames } from "../definition";

interface ConflictProps {
  by: string;
  theirs: Key[];
  mine: Key[];
  onMerge: () => void;
  onDiscard: () => void;
}

function spell(keys: Key[]): string {
  return keys.map((key) => keyNames[key].toLowerCase()).join(", ");
}

export function Conflict({ by, theirs, mine, onMerge, onDiscard }: ConflictProps): ReactElement {
  const both = theirs.filter((key) => mine.includes(key));
  return (
    <Notice tone="bad">
      Not saved: {by} changed this rule while you were editing{theirs.length > 0 && ` (${spell(theirs)})`}.
      {both.length > 0 && ` Merging keeps your ${spell(both)} in place of theirs.`}
      <Group gap="xs" mt="xs">
        <Button onClick={onMerge}>Merge my changes</Button>
        <Button onClick={onDiscard}>Discard my changes</Button>
      </Group>
    </Notice>
  );
}
