import { Button, Group, Table } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import { useAddress } from "./address";
import classes from "./ui.module.css";

export interface Column<T> {
  title: string;
  cell: (item: T) => ReactNode;
  /** Takes the place of the title, as a button that sorts does. */
  head?: ReactNode;
  sorted?: "ascending" | "descending";
  right?: boolean;
  /** Lets the text wrap, down to so many pixels. Any other column keeps to one line. */
  wraps?: number;
  /** Leaves the column out on a phone. */
  minor?: boolean;
}

interface GridProps<T> {
  /** Names the table for screen readers and tests. */
  label: string;
  items: readonly T[];
  columns: readonly Column<T>[];
  keyOf: (item: T, place: number) => string | number;
}

/** A table that scrolls sideways where it does not fit, also by the keyboard. */
export function Grid<T>({ label, items, columns, keyOf }: GridProps<T>): ReactElement {
  const looks = columns.map(({ right, minor }) => ({ ta: right ? ("right" as const) : undefined, visibleFrom: minor ? "sm" : undefined }));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: What scrolls must be within reach of the keyboard.
    <div className={classes.scroller} tabIndex={0}>
      <Table aria-label={label}>
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ title, head, sorted }, i) => (
              <Table.Th key={title} scope="col" aria-sort={sorted} {...looks[i]}>
                {head ?? title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {items.map((item, place) => (
            <Table.Tr key={keyOf(item, place)}>
              {columns.map(({ title, cell, wraps }, i) => (
                <Table.Td
                  key={title}
                  {...looks[i]}
                  style={wraps ? { minWidth: wraps, overflowWrap: "anywhere" } : { whiteSpace: "nowrap" }}
                >
                  {cell(item)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

/** The cursor of the page that is shown. The address has those of all the pages that led to it, under `after`. */
export function useCursor(): string | undefined {
  return useAddress()[0].getAll("after").at(-1);
}

/** Turns the pages of a list, given the `next` of the one that is shown. Set `after` to null when a filter changes. */
export function Pager({ next }: { next: string | null }): ReactElement | null {
  const [params, change] = useAddress();
  const trail = params.getAll("after");
  if (!next && trail.length === 0) return null;
  return (
    <Group justify="flex-end" gap="xs">
      <Button disabled={trail.length === 0} onClick={() => change({ after: trail.slice(0, -1) })}>
        Previous
      </Button>
      <Button disabled={!next} onClick={() => change({ after: [...trail, next ?? ""] })}>
        Next
      </Button>
    </Group>
  );
}
