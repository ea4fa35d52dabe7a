import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension, Transaction } from "@codemirror/state";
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
  ".cm-activeLineGutter": { backgroundColor: "var(--line)", color: "var(--mantine-color-text)" },
  ".cm-tooltip, .cm-panels": surface,
  // CodeMirror's own layer for panels would lie over dialogs.
  ".cm-panels": { zIndex: "1" },
  ".cm-panels-top": { borderColor: "var(--line)" },
  ".cm-panel.cm-search": { paddingRight: "20px" },
  ".cm-panel.cm-search label": { fontSize: "12px" },
  ".cm-panel.cm-search input": { verticalAlign: "middle" },
  ".cm-textfield, .cm-button, .cm-button:active": {
    border: "1px solid var(--mantine-color-default-border)",
    borderRadius: "4px",
    background: "var(--mantine-color-default)",
    fontSize: "12px",
  },
  ".cm-searchMatch": { backgroundColor: "transparent", outline: "1px solid var(--warn)" },
  ".cm-searchMatch-selected": { outlineWidth: "2px" },
});

// Left to type over coloured text itself, Chromium writes a style attribute, which the Content Security Policy refuses.
const typeOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    const { from, to } = state.selection.main;
    if (inputType !== "insertText" || !data || from === to || state.readOnly) return false;
    const insert = (): Transaction => state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    if (!state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, insert))) view.dispatch(insert());
    return true;
  },
});

/** What every editor has. */
export const basics: Extension = [
  EditorView.cspNonce.of(nonce),
  look,
  typeOver,
  syntaxHighlighting(colors),
  history(),
  bracketMatching(),
  closeBrackets(),
  autocompletion(),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
];
