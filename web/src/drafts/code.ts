import { indentWithTab } from "@codemirror/commands";
import { indentOnInput, indentUnit } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers, ViewPlugin } from "@codemirror/view";
import type { Schemas } from "../api/client";
import type { Language } from "./work";

export type Issue = Schemas["CodeIssue"];

export const plain: Extension = lineNumbers();

/** A grammar is a large script, so the editor opens without it. */
function fetched(load: () => Promise<Extension>): Extension {
  const slot = new Compartment();
  const loader = ViewPlugin.define((view) => {
    void load().then((grammar) => view.dispatch({ effects: slot.reconfigure(grammar) }));
    return {};
  });
  return [slot.of([]), loader];
}

export const syntax: Record<Language, Extension> = {
  python: [fetched(async () => (await import("@codemirror/lang-python")).python()), indentUnit.of("    ")],
  javascript: fetched(async () => (await import("@codemirror/lang-javascript")).javascript()),
};

// After Escape, CodeMirror lets Tab move the focus.
const tools: Extension = [
  lintGutter(),
  lineNumbers(),
  highlightActiveLineGutter(),
  indentOnInput(),
  search({ top: true }),
  keymap.of([...searchKeymap, indentWithTab]),
];

export const editing: Record<Language, Extension> = { python: [syntax.python, tools], javascript: [syntax.javascript, tools] };

function position(doc: Text, { line = 1, column = 1 }: Issue): number {
  const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return Math.min(from + Math.max(column - 1, 0), to);
}

export function goTo(view: EditorView, issue: Issue): void {
  const anchor = position(view.state.doc, issue);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 80 }) });
  view.focus();
}

export function mark(view: EditorView, issues: readonly Issue[]): void {
  const { doc } = view.state;
  const marks = issues
    .filter(({ line }) => line)
    .map((issue): Diagnostic => {
      const from = position(doc, issue);
      return { from, to: doc.lineAt(from).to, severity: issue.warning ? "warning" : "error", message: locate(issue.message).message };
    });
  view.dispatch(setDiagnostics(view.state, marks));
}

/** Splits a message from the place with which it starts. A draft's file has a made-up name, which tells the user nothing. */
export function locate(text: string): Issue {
  const found = /^rules\/[^\s:]+\.(?:py|m?js)(?::(\d+))?(?::(\d+))?: /.exec(text);
  if (!found) return { message: text };
  return { message: text.slice(found[0].length), line: Number(found[1]) || undefined, column: Number(found[2]) || undefined };
}
