import { Button, Group, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { keepPreviousData } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { Link } from "wouter";
import { api, type Schemas } from "../api/client";
import { useCan } from "../api/hooks";
import { useAddress } from "../ui/address";
import { path } from "../ui/format";
import { type Column, Grid, Pager, useCursor } from "../ui/Grid";
import { Page, To, When } from "../ui/Page";
import { Search } from "../ui/Search";
import { Empty, Loaded } from "../ui/states";
import { useUnsaved } from "./unsaved";

function Name({ draft }: { draft: Schemas["Rule"] }): ReactElement {
  const unsaved = useUnsaved(draft.id);
  const editable = useCan()("updateRule");
  return (
    <Group gap="0 8px">
      <To href={path`/drafts/${draft.id}`} fw={500}>
        {draft.name}
      </To>
      {unsaved && editable && (
        <Text span inherit c="var(--warn)">
          Unsaved changes
        </Text>
      )}
    </Group>
  );
}

const columns: Column<Schemas["Rule"]>[] = [
  { title: "Rule", wraps: 130, cell: (draft) => <Name draft={draft} /> },
  {
    title: "Entity",
    cell: ({ entity }) => (
      <To href={path`/entities/${entity}`} c="inherit">
        {entity}
      </To>
    ),
  },
  { title: "Author", minor: true, cell: ({ createdBy }) => createdBy },
  { title: "Last updated", cell: ({ updated }) => <When time={updated} /> },
];

export default function Drafts(): ReactElement {
  const [params, change] = useAddress();
  const search = params.get("q") ?? "";
  const query = { state: "draft", search: search || undefined, cursor: useCursor(), limit: 50 } as const;
  const drafts = api.useQuery("get", "/api/rules", { params: { query } }, { placeholderData: keepPreviousData });
  const create = useCan()("draftFromTemplate") && (
    <Button component={Link} href="/drafts/new" variant="filled" leftSection={<IconPlus size={14} />}>
      New draft
    </Button>
  );
  return (
    <Page title="Drafts" actions={create}>
      <Group>
        <Search label="Search drafts" value={search} onChange={(q) => change({ q, after: null })} />
      </Group>
      <Loaded query={drafts}>
        {({ items, next }) => (
          <>
            {items.length > 0 ? (
              <div aria-busy={drafts.isPlaceholderData}>
                <Grid label="Drafts" items={items} columns={columns} keyOf={({ id }) => id} />
              </div>
            ) : search || query.cursor ? (
              <Empty title="No drafts match" />
            ) : (
              <Empty title="No drafts yet">A draft is a Python or JavaScript rule that can be tried out before it is deployed.</Empty>
            )}
            <Pager next={drafts.isPlaceholderData ? null : next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
