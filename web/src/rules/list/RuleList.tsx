import { Button, Stack } from "@mantine/core";
import type { ReactElement } from "react";
import { useCan } from "../../api/hooks";
import { useAddress } from "../../ui/address";
import { Pager, useCursor } from "../../ui/Grid";
import { Page } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { Filters, noFilter } from "./Filters";
import { NewRule } from "./NewRule";
import { useFilter, useRules } from "./queries";
import { RuleTable } from "./RuleTable";
import { StatusCounts } from "./StatusCounts";

export default function RuleList(): ReactElement {
  const mayCreate = useCan()("createRule");
  const [, change] = useAddress();
  const filter = useFilter();
  const rules = useRules(filter);
  const narrowed = Boolean(useCursor()) || Object.keys(filter).length > 0;
  const none = !narrowed && !rules.isPlaceholderData && rules.data?.items.length === 0;
  return (
    <Page title="Rules" actions={mayCreate && <NewRule entity={filter.entity} />}>
      {none ? (
        <Empty title="No rules yet">
          {mayCreate ? "Start with New rule, or declare rules in the project's files." : "An analyst or an admin can add them."}
        </Empty>
      ) : (
        <Stack gap="xs">
          {!rules.error && <StatusCounts filter={filter} />}
          <Filters filter={filter} />
          <Loaded query={rules}>
            {({ items, next }) => (
              <Stack gap="xs" opacity={rules.isPlaceholderData ? 0.6 : 1} aria-busy={rules.isPlaceholderData}>
                {items.length > 0 ? (
                  <RuleTable rules={items} />
                ) : (
                  <Empty title="No rules match" action={<Button onClick={() => change(noFilter)}>Show all rules</Button>} />
                )}
                <Pager next={rules.isPlaceholderData ? null : next} />
              </Stack>
            )}
          </Loaded>
        </Stack>
      )}
    </Page>
  );
}
