import { unifiedMergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import { type ReactElement, useMemo } from "react";
import { Editor } from "../ui/Editor";
import { syntax } from "./code";
import type { Language } from "./work";

export interface DiffViewProps {
  label: string;
  before: string;
  after: string;
  language?: Language;
}

function tint(tone: string, share: number): string {
  return `color-mix(in srgb, var(--${tone}) ${share}%, transparent)`;
}

const sign = { position: "absolute", left: "7px", color: "var(--mantine-color-text)" };

// The signs tell the two sides apart without their colours.
const look = EditorView.theme({
  "&": { maxHeight: "50vh" },
  ".cm-line, .cm-deletedLine": { position: "relative", paddingLeft: "22px" },
  ".cm-deletedChunk": { padding: "0", backgroundColor: tint("bad", 8) },
  ".cm-deletedLine::before": { ...sign, content: '"−"' },
  ".cm-changedLine::before": { ...sign, content: '"+"' },
  "&.cm-merge-b .cm-changedLine": { backgroundColor: tint("good", 8) },
  "&.cm-editor .cm-collapsedLines": { background: "var(--panel)", color: "var(--quiet)" },
});

export default function DiffView({ label, before, after, language }: DiffViewProps): ReactElement {
  const extension = useMemo(
    () => [
      language ? syntax[language] : [],
      EditorView.lineWrapping,
      look,
      unifiedMergeView({
        original: before,
        mergeControls: false,
        gutter: false,
        highlightChanges: false,
        collapseUnchanged: { margin: 3, minSize: 8 },
      }),
    ],
    [before, language],
  );
  return <Editor label={label} value={after} extension={extension} />;
}
