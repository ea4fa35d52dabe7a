import { Select } from "@mantine/core";
import type { ReactElement } from "react";
import { asProblem } from "../api/client";
import { useEntities } from "../api/hooks";

interface EntitySelectProps {
  value: string;
  onChange?: (name: string) => void;
  error?: string;
}

export function EntitySelect({ value, onChange, error }: EntitySelectProps): ReactElement {
  const entities = useEntities();
  const names = entities.data?.map(({ name }) => name) ?? [];
  return (
    <Select
      label="Entity"
      placeholder="Choose one"
      searchable
      limit={100}
      allowDeselect={false}
      nothingFoundMessage={entities.isPending ? "Loading…" : "No such entity"}
      data={value && !names.includes(value) ? [value, ...names] : names}
      value={value || null}
      readOnly={!onChange}
      onChange={(name) => name && onChange?.(name)}
      error={error ?? (entities.error && asProblem(entities.error).detail)}
    />
  );
}
