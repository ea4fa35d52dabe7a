import type { ReactElement } from "react";
import { useVocabulary } from "../../api/hooks";
import { useAddress } from "../../ui/address";
import { Page } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { builtIn } from "./Checks";
import { RuleForm } from "./RuleForm";

export default function NewBuiltIn(): ReactElement {
  const [params, change] = useAddress();
  return (
    <Page title="New built-in rule" under={[["Rules", "/rules"]]}>
      <Loaded query={useVocabulary()}>
        {(vocabulary) => (
          <RuleForm
            vocabulary={vocabulary}
            first={{
              kind: builtIn(vocabulary).find(({ kind }) => kind === params.get("kind"))?.kind ?? "not_null",
              entity: params.get("entity") ?? "",
            }}
            onChange={({ entity, kind }) => (entity ? change({ entity }) : kind && change({ kind }))}
          />
        )}
      </Loaded>
    </Page>
  );
}
