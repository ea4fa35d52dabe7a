import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { nonce } from "../shell/theme";

const colors = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--broken)" },
  { tag: [tags.string, tags.regexp], color: "var(--good)" },
  { tag: tags.number, color: "var(--warn)" },
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.typeName], color: "var(--busy)" },
]);

const surface = { backgroundColor: "var(--panel)", color: "var(--mantine-color-text)", borderColor: "var(--line)" };

// The colours are the page's own, so the editor follows the system's theme by itself.
const look = EditorView.theme({
  "&": { height: "100%", fontSize: "13px", backgroundColor: "var(--mantine-color-body)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mantine-font-family-monospace)" },
  ".cm-content": { caretColor: "var(--mantine-color-text)" },
  ".cm-placeholder": { color: "var(--mantine-color-placeholder)" },
  ".cm-gutters": { ...surface, color: "var(--quiet)" },
  ".cm-tooltip, .cm-panels": surface,
});

/** What every editor has. */
export const basics: Extension = [
  EditorView.cspNonce.of(nonce),
  look,
  syntaxHighlighting(colors),
  history(),
  bracketMatching(),
  closeBrackets(),
  autocompletion(),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
];
