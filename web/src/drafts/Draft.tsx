import type { ReactElement } from "react";
import { Redirect } from "wouter";
import { useParam } from "../ui/address";
import { Editor } from "../ui/Editor";
import { path } from "../ui/format";
import { Page, Section } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Builder } from "./Builder";
import { plain } from "./code";
import { useRule } from "./queries";
import { useUnsaved } from "./unsaved";
import { isCustom } from "./work";

export default function Draft(): ReactElement {
  const id = useParam("id");
  const rule = useRule(id);
  const unsaved = useUnsaved(id);
  if (!rule.data) {
    return (
      <Page title="Draft" under={[["Drafts", "/drafts"]]}>
        <Loaded query={rule}>{() => null}</Loaded>
        {rule.error && unsaved && (
          <Section title="Your unsaved code">
            <Editor label="Your unsaved code" value={unsaved.work.text} extension={plain} />
          </Section>
        )}
      </Page>
    );
  }
  const found = rule.data;
  if (found.state !== "draft" || !isCustom(found)) return <Redirect to={path`/rules/${found.id}`} replace />;
  if (found.id !== id) return <Redirect to={path`/drafts/${found.id}`} replace />;
  return <Loaded query={rule}>{() => <Builder draft={found} />}</Loaded>;
}
