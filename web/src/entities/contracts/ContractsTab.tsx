import { Button, Text } from "@mantine/core";
import { IconPencil } from "@tabler/icons-react";
import type { ReactElement } from "react";
import { useCan, useFields } from "../../api/hooks";
import { Section } from "../../ui/Page";
import { Empty, Loaded, Notice } from "../../ui/states";
import type { Entity } from "../data";
import { ContractForm } from "./ContractForm";
import { useDraft } from "./draft";
import { FieldTable, listed } from "./FieldTable";
import { History } from "./History";

export function ContractsTab({ entity }: { entity: Entity }): ReactElement {
  const mayEdit = useCan()("updateEntity");
  const known = useFields(entity.name);
  const { draft, begin, end } = useDraft(entity);
  const editing = mayEdit ? draft : undefined;
  const edit = (
    <Button leftSection={<IconPencil size={14} />} onClick={begin}>
      Edit contracts
    </Button>
  );
  return (
    <>
      <Section title="Fields" actions={mayEdit && !editing && edit}>
        <Text size="sm" c="dimmed" mt={-6}>
          A contract says what a field’s values should be. Its policy says what a load’s clean step does with those that are not.
        </Text>
        <Loaded query={known}>
          {({ items, unread }) => {
            const names = items.map(({ name }) => name);
            const fields = listed(names, entity.definition.fields ?? []);
            return (
              <>
                {unread && <Notice>Only the fields that the entity names are listed: {unread}</Notice>}
                {editing && <ContractForm entity={entity} names={names} draft={editing} onEnd={end} />}
                {!editing && (fields.length > 0 ? <FieldTable fields={fields} /> : <Empty title="No fields are known" />)}
              </>
            );
          }}
        </Loaded>
      </Section>
      <History entity={entity} restorable={!editing} />
    </>
  );
}
