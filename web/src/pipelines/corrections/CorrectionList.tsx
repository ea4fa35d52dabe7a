import { ActionIcon, Menu, Stack } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import { type ReactElement, useState } from "react";
import { api, http, refresh, unwrap } from "../../api/client";
import { useCan } from "../../api/hooks";
import { Confirm } from "../../ui/Confirm";
import { type Column, Grid, Pager, useCursor } from "../../ui/Grid";
import { When } from "../../ui/Page";
import { complain } from "../../ui/problems";
import { Status } from "../../ui/Status";
import { Empty, Loaded } from "../../ui/states";
import { Dim } from "../Dim";
import { CorrectionEditor } from "./CorrectionEditor";
import { Described, LastChanged } from "./Described";
import type { Correction } from "./saving";

interface ListProps {
  pipeline: string;
  rule?: string;
  onChanged: () => void;
}

const columns: Column<Correction>[] = [
  { title: "Id", minor: true, cell: ({ id }) => id },
  { title: "Rule", minor: true, wraps: 120, cell: ({ ruleName }) => ruleName },
  { title: "Correction", wraps: 150, cell: ({ definition }) => <Described definition={definition} /> },
  { title: "State", wraps: 76, cell: (correction) => <State {...correction} /> },
  { title: "Rows changed", minor: true, cell: ({ lastChanged }) => <LastChanged use={lastChanged} /> },
  {
    title: "Updated",
    minor: true,
    cell: ({ updated, updatedBy }) => (
      <>
        <When time={updated} /> <Dim>by {updatedBy}</Dim>
      </>
    ),
  },
];

/** The corrections of a pipeline, or of one of its rules. */
export function CorrectionList({ pipeline, rule, onChanged }: ListProps): ReactElement {
  const can = useCan();
  const list = api.useQuery("get", "/api/corrections", { params: { query: { pipeline, rule, cursor: useCursor(), limit: 50 } } });
  const shown = columns.filter(({ title }) => !rule || title !== "Rule");
  if (can("updateCorrection"))
    shown.push({ title: "Actions", right: true, cell: (correction) => <Actions correction={correction} onChanged={onChanged} /> });
  return (
    <Loaded query={list}>
      {({ items, next }) => (
        <Stack gap="xs">
          {items.length === 0 ? (
            <Empty title="No corrections">
              A correction amends failed values in every later load. It is made from the failed rows of a check.
            </Empty>
          ) : (
            <Grid label="Corrections" items={items} columns={shown} keyOf={({ id }) => id} />
          )}
          <Pager next={next} />
        </Stack>
      )}
    </Loaded>
  );
}

function State({ definition, idle }: Correction): ReactElement {
  if (definition.disabled) return <Dim>Disabled</Dim>;
  if (!idle) return <>Enabled</>;
  return (
    <>
      <Status status="FAILED_MODERATE">Idle</Status> <Dim>{idle}</Dim>
    </>
  );
}

function Actions({ correction, onChanged }: { correction: Correction; onChanged: () => void }): ReactElement {
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const { id, definition } = correction;
  const params = { path: { id } };
  const close = (): void => setDialog(undefined);
  const toggle = (): Promise<void> =>
    unwrap(http.POST(`/api/corrections/{id}/${definition.disabled ? "enable" : "disable"}`, { params }))
      .then(onChanged)
      .then(refresh, complain);
  return (
    <>
      <Menu>
        <Menu.Target>
          <ActionIcon aria-label={`Actions for ${id}`} size="sm">
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => setDialog("edit")}>Edit</Menu.Item>
          <Menu.Item onClick={toggle}>{definition.disabled ? "Enable" : "Disable"}</Menu.Item>
          <Menu.Item onClick={() => setDialog("remove")}>Remove</Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {dialog === "edit" && <CorrectionEditor first={definition} replaced={correction} onSaved={onChanged} onClose={close} />}
      {dialog === "remove" && (
        <Confirm
          title={`Remove ${id}?`}
          verb="Remove"
          danger
          action={() => unwrap(http.DELETE("/api/corrections/{id}", { params })).then(onChanged)}
          onClose={close}
        >
          <div>
            <Described definition={definition} />
          </div>
          Later loads will not apply it. Values that it has corrected stay as they were loaded.
        </Confirm>
      )}
    </>
  );
}
