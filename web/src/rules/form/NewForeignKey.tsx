import type { ReactElement } from "react";
import { useVocabulary } from "../../api/hooks";
import { useAddress } from "../../ui/address";
import { Page } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { RuleForm } from "./RuleForm";

export default function NewForeignKey(): ReactElement {
  const [params, change] = useAddress();
  return (
    <Page title="New foreign key rule" under={[["Rules", "/rules"]]}>
      <Loaded query={useVocabulary()}>
        {(vocabulary) => (
          <RuleForm
            vocabulary={vocabulary}
            first={{ kind: "foreign_key", entity: params.get("entity") ?? "" }}
            onChange={({ entity }) => entity && change({ entity })}
          />
        )}
      </Loaded>
    </Page>
  );
}
