import { Checkbox, MultiSelect, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { asProblem, everyPage, http } from "../api/client";

export interface Notifying {
  notify?: string[];
  notifyChangesOnly?: boolean;
  notifyModerate?: boolean;
}

const kinds = { Channels: "/api/channels", Groups: "/api/groups", Users: "/api/users" } as const;

async function readNames(): Promise<{ group: string; items: string[] }[]> {
  return Promise.all(
    Object.entries(kinds).map(async ([group, path]) => {
      const found = await everyPage<{ name: string }>((query) => http.GET(path, { params: { query } }));
      return { group, items: found.map(({ name }) => name) };
    }),
  );
}

/** Who is told of a rule's failures, and of which. */
export function Recipients({
  value,
  onChange,
  error,
}: {
  value: Notifying;
  onChange: (value: Notifying) => void;
  error?: string;
}): ReactElement {
  const names = useQuery({ queryKey: ["recipients"], queryFn: readNames });
  const { notify = [], notifyChangesOnly, notifyModerate } = value;
  const change = (changes: Notifying): void => onChange({ notify, notifyChangesOnly, notifyModerate, ...changes });
  return (
    <Stack gap="xs">
      <MultiSelect
        label="Recipients"
        placeholder={notify.length > 0 ? undefined : "Nobody"}
        searchable
        nothingFoundMessage="No such user, group or channel. An admin adds them."
        data={names.data ?? []}
        value={notify}
        onChange={(chosen) =>
          change(chosen.length > 0 ? { notify: chosen } : { notify: [], notifyChangesOnly: false, notifyModerate: false })
        }
        error={error ?? (names.error && asProblem(names.error).detail)}
      />
      {notify.length > 0 && (
        <>
          <Checkbox
            label="Only when the result changes"
            checked={Boolean(notifyChangesOnly)}
            onChange={({ target }) => change({ notifyChangesOnly: target.checked })}
          />
          <Checkbox
            label="Of moderate failures too"
            checked={Boolean(notifyModerate)}
            onChange={({ target }) => change({ notifyModerate: target.checked })}
          />
        </>
      )}
    </Stack>
  );
}
