import { ActionIcon, Button, Group, Menu, NativeSelect, Pill, Popover, Stack, Text, TextInput, UnstyledButton } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconChevronLeft, IconChevronRight, IconDownload, IconFilter } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useState } from "react";
import { download, type Schemas } from "../api/client";
import { useAddress } from "./address";
import { count } from "./format";
import { type Column, Grid } from "./Grid";
import { complain } from "./problems";
import { Search } from "./Search";
import { Empty, Loaded } from "./states";
import classes from "./ui.module.css";

export type Row = Schemas["Details"]["items"][number];

export interface RowQuery {
  filter: string[];
  search?: string;
  sort?: string;
  order: "asc" | "desc";
  offset: number;
  limit: number;
}

/** Spread it into a change of the address that shows another table. */
export const firstRows = { filter: null, q: null, sort: null, order: null, offset: null };

interface RowsProps {
  /** Names the table. With `id`, it also tells the table from others in the cache. */
  label: string;
  id: string;
  read: (query: RowQuery) => Promise<Schemas["Details"]>;
  /** The path and the query under which the API exports the whole table. */
  exported?: [string, Record<string, string | undefined>?];
  /** Changes the columns, given the rows that are shown. */
  arrange?: (columns: Column<Row>[], rows: Row[]) => Column<Row>[];
  actions?: ReactNode;
  empty?: string;
}

const pageSize = 50;

/** A table of details of any size. The server pages, filters and sorts it, and the address says how. */
export function Rows({ label, id, read, exported, arrange, actions, empty = "No rows" }: RowsProps): ReactElement {
  const [params, change] = useAddress();
  const query: RowQuery = {
    filter: params.getAll("filter"),
    search: params.get("q") ?? undefined,
    sort: params.get("sort") ?? undefined,
    order: params.get("order") === "desc" ? "desc" : "asc",
    offset: Number(params.get("offset")) || 0,
    limit: pageSize,
  };
  const page = useQuery({
    queryKey: ["rows", label, id, query],
    queryFn: () => read(query),
    placeholderData: (last, lastQuery) => (lastQuery?.queryKey[1] === label && lastQuery.queryKey[2] === id ? last : undefined),
  });
  const narrowed = query.filter.length > 0 || Boolean(query.search || query.sort || query.offset);
  const sortBy = (name: string): void => {
    const again = query.sort === name;
    change({ sort: again && query.order === "desc" ? null : name, order: again && query.order === "asc" ? "desc" : null, offset: null });
  };
  if (page.data?.total === 0 && !narrowed) return <Empty title={empty} />;
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <Search label="Search the rows" value={query.search ?? ""} onChange={(q) => change({ q, offset: null })} />
        <NewFilter
          columns={page.data?.columns.map(({ name }) => name) ?? []}
          onAdd={(added) => change({ filter: [...new Set([...query.filter, added])], offset: null })}
        />
        {query.filter.map((filter) => (
          <Pill
            key={filter}
            withRemoveButton
            onRemove={() => change({ filter: query.filter.filter((other) => other !== filter), offset: null })}
            removeButtonProps={{ "aria-label": `Remove the filter ${describe(filter)}`, "aria-hidden": false, tabIndex: 0 }}
          >
            {describe(filter)}
          </Pill>
        ))}
        {narrowed && (
          <Button variant="subtle" onClick={() => change(firstRows)}>
            Reset
          </Button>
        )}
        <Group gap="xs" ml="auto">
          {actions}
          {exported && <Download exported={exported} />}
        </Group>
      </Group>
      <Loaded query={page}>
        {({ columns, items, total }) => {
          const plain = columns.map(({ name }) => columnOf(name, query, sortBy));
          return items.length === 0 ? (
            <Empty title="No rows match" />
          ) : (
            <Stack gap="xs" opacity={page.isPlaceholderData ? 0.6 : 1} aria-busy={page.isPlaceholderData}>
              <Grid label={label} items={items} columns={arrange?.(plain, items) ?? plain} keyOf={(_, place) => query.offset + place} />
              <Turner
                offset={query.offset}
                shown={items.length}
                total={total}
                onTurn={(offset) => change({ offset: offset ? String(offset) : null })}
              />
            </Stack>
          );
        }}
      </Loaded>
    </Stack>
  );
}

/** A value as its source has it. Spaces count, and no value looks unlike any text. */
export function Cell({ value }: { value: string | null | undefined }): ReactElement {
  if (value === null || value === undefined) {
    return (
      <Text span inherit c="dimmed" fs="italic">
        missing
      </Text>
    );
  }
  const long = value.length > 40 || value.includes("\n") || value !== value.trim();
  return (
    <div className={classes.cell} title={long ? `“${value.slice(0, 2000)}”` : undefined}>
      {value
        .slice(0, 200)
        .replaceAll("\n", "↵")
        .replace(/^ +| +$/g, (spaces) => "␣".repeat(spaces.length))}
    </div>
  );
}

function columnOf(name: string, query: RowQuery, sortBy: (name: string) => void): Column<Row> {
  const sorted = query.sort !== name ? undefined : query.order === "asc" ? "ascending" : "descending";
  const Arrow = sorted === "ascending" ? IconArrowUp : IconArrowDown;
  const head = (
    <UnstyledButton className={classes.sorter} onClick={() => sortBy(name)}>
      {name}
      {sorted && <Arrow size={13} aria-hidden />}
    </UnstyledButton>
  );
  return { title: name, head, sorted, cell: (row) => <Cell value={row[name]} /> };
}

function Turner({
  offset,
  shown,
  total,
  onTurn,
}: {
  offset: number;
  shown: number;
  total: number;
  onTurn: (offset: number) => void;
}): ReactElement {
  return (
    <Group justify="flex-end" gap={4}>
      <Text size="sm" c="dimmed" mr={6}>
        {count(offset + 1)}–{count(offset + shown)} of {count(total)}
      </Text>
      {shown < total && (
        <>
          <ActionIcon
            variant="default"
            aria-label="Previous rows"
            disabled={offset === 0}
            onClick={() => onTurn(Math.max(0, offset - pageSize))}
          >
            <IconChevronLeft size={16} />
          </ActionIcon>
          <ActionIcon variant="default" aria-label="Next rows" disabled={offset + shown >= total} onClick={() => onTurn(offset + shown)}>
            <IconChevronRight size={16} />
          </ActionIcon>
        </>
      )}
    </Group>
  );
}

const tests: Record<string, string> = {
  eq: "=",
  ne: "≠",
  lt: "<",
  le: "≤",
  gt: ">",
  ge: "≥",
  contains: "contains",
  empty: "is missing",
  notEmpty: "is not missing",
};

function describe(filter: string): string {
  return filter.replace(new RegExp(`:(${Object.keys(tests).join("|")})(:|$)`), (_, test: string) => ` ${tests[test]} `).trim();
}

function NewFilter({ columns, onAdd }: { columns: string[]; onAdd: (filter: string) => void }): ReactElement {
  const [opened, setOpened] = useState(false);
  const [draft, setDraft] = useState({ column: "", test: "eq", value: "" });
  const column = columns.includes(draft.column) ? draft.column : (columns[0] ?? "");
  const takesValue = !/empty/i.test(draft.test);
  return (
    <Popover opened={opened} onChange={setOpened} position="bottom-start" shadow="md" trapFocus returnFocus width={240}>
      <Popover.Target>
        <Button leftSection={<IconFilter size={14} />} disabled={columns.length === 0} onClick={() => setOpened(!opened)}>
          Filter
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            event.stopPropagation();
            onAdd([column, draft.test, ...(takesValue ? [draft.value] : [])].join(":"));
            setOpened(false);
          }}
        >
          <Stack gap="xs">
            <NativeSelect
              label="Column"
              data={columns}
              value={column}
              onChange={(event) => setDraft({ ...draft, column: event.target.value })}
            />
            <NativeSelect
              label="Test"
              data={Object.entries(tests).map(([value, label]) => ({ value, label }))}
              value={draft.test}
              onChange={(event) => setDraft({ ...draft, test: event.target.value })}
            />
            {takesValue && (
              <TextInput label="Value" value={draft.value} onChange={(event) => setDraft({ ...draft, value: event.target.value })} />
            )}
            <Button type="submit" variant="filled">
              Add filter
            </Button>
          </Stack>
        </form>
      </Popover.Dropdown>
    </Popover>
  );
}

const formats = { csv: "CSV", xlsx: "Excel", jsonl: "JSON Lines", parquet: "Parquet" };

function Download({ exported: [path, query] }: Required<Pick<RowsProps, "exported">>): ReactElement {
  return (
    <Menu>
      <Menu.Target>
        <Button leftSection={<IconDownload size={14} />}>Download</Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>All rows, without the filters</Menu.Label>
        {Object.entries(formats).map(([format, name]) => (
          <Menu.Item key={format} onClick={() => download(path, { ...query, format }).catch(complain)}>
            {name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
