import { ActionIcon, Autocomplete, Button, Group, Input, Stack, TextInput } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import type { ReactElement } from "react";
import { fieldError } from "./problems";

/** An argument's name and text. A list of them can hold one that is half typed, as an object cannot. */
export type Pair = [name: string, text: string];

export function toPairs(args: Record<string, unknown> = {}): Pair[] {
  return Object.entries(args).map(([name, text]) => [name, String(text)]);
}

export function fromPairs(pairs: readonly Pair[]): Record<string, string> {
  return Object.fromEntries(pairs.filter(([name, text]) => name || text).map(([name, text]) => [name.trim(), text]));
}

interface ArgumentsProps {
  value: Pair[];
  onChange: (pairs: Pair[]) => void;
  /** The names to offer. */
  known?: readonly string[];
  /** The error of the request, in which an argument is `args.NAME`. */
  error?: unknown;
}

export function Arguments({ value, onChange, known = [], error }: ArgumentsProps): ReactElement {
  const repeats = (name: string, i: number): boolean => Boolean(name) && value.findLastIndex(([other]) => other.trim() === name.trim()) > i;
  return (
    <Input.Wrapper label="Arguments" labelElement="div">
      <Stack gap={6} mt={2}>
        {value.map(([name, text], i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: The name changes as it is typed.
          <Group key={i} gap={6} wrap="nowrap" align="flex-start">
            <Autocomplete
              aria-label={`Name of argument ${i + 1}`}
              placeholder="Name"
              w="36%"
              data={known}
              value={name}
              onChange={(typed) => onChange(value.with(i, [typed, text]))}
              error={repeats(name, i) && "A later one has this name, and counts."}
            />
            <TextInput
              aria-label={`Value of ${name || `argument ${i + 1}`}`}
              placeholder="Value"
              flex={1}
              value={text}
              onChange={({ target }) => onChange(value.with(i, [name, target.value]))}
              error={fieldError(error, `args.${name.trim()}`)}
            />
            <ActionIcon aria-label={`Remove ${name || `argument ${i + 1}`}`} mt={1} onClick={() => onChange(value.toSpliced(i, 1))}>
              <IconX size={14} />
            </ActionIcon>
          </Group>
        ))}
        <div>
          <Button leftSection={<IconPlus size={14} />} onClick={() => onChange([...value, ["", ""]])}>
            Add argument
          </Button>
        </div>
      </Stack>
    </Input.Wrapper>
  );
}
