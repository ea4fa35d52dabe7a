import { NativeSelect } from "@mantine/core";
import type { ReactElement } from "react";
import { useAddress } from "../ui/address";
import { firstRows } from "../ui/Rows";

/** The one of some tables that the address names under `table`, or else the first. */
export function useTable(names: readonly string[]): string {
  const wanted = useAddress()[0].get("table");
  return names.find((name) => name === wanted) ?? names[0] ?? "";
}

export function TableChoice({ names }: { names: string[] }): ReactElement | null {
  const [, change] = useAddress();
  const table = useTable(names);
  if (names.length < 2) return null;
  return (
    <NativeSelect
      label="Table"
      maw={240}
      data={names}
      value={table}
      onChange={(event) => change({ ...firstRows, table: event.target.value })}
    />
  );
}
