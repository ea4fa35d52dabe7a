import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type ReactElement, type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { basics } from "./codemirror";
import classes from "./ui.module.css";

interface EditorProps {
  label: string;
  value: string;
  onChange?: (text: string) => void;
  /** A language, and anything else. Keep it the same object from one rendering to the next. */
  extension: Extension;
  invalid?: boolean;
  height?: number | string;
  autoFocus?: boolean;
  /** Is given the editor, for moving to a line or marking one. */
  viewRef?: RefObject<EditorView | null>;
}

const settings = new Compartment();

/** Marks a change that comes from `value`, of which the owner needs no telling. */
const given = Annotation.define<boolean>();

/** CodeMirror as a controlled input. Without `onChange` it can only be read. */
export function Editor({ label, value, onChange, extension, invalid, height, autoFocus, viewRef }: EditorProps): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  const own = useRef<EditorView>(null);
  const view = viewRef ?? own;
  const readOnly = !onChange;
  const tell = useEffectEvent((text: string) => onChange?.(text));
  const open = useEffectEvent(() => {
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((one) => one.annotation(given))) tell(state.doc.toString());
    });
    view.current = new EditorView({ doc: value, parent: parent.current ?? undefined, extensions: [settings.of([]), basics, listener] });
    if (autoFocus) view.current.focus();
    return view.current;
  });
  useEffect(() => {
    const opened = open();
    return () => opened.destroy();
  }, []);
  useEffect(() => {
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, "aria-invalid": String(Boolean(invalid)), tabindex: "0" });
    view.current?.dispatch({
      effects: settings.reconfigure([extension, attributes, EditorState.readOnly.of(readOnly), EditorView.editable.of(!readOnly)]),
    });
  }, [view, extension, label, invalid, readOnly]);
  useLayoutEffect(() => {
    const state = view.current?.state;
    if (state && !state.doc.eq(state.toText(value))) {
      view.current?.dispatch({ changes: { from: 0, to: state.doc.length, insert: value }, annotations: given.of(true) });
    }
  }, [view, value]);
  return <div ref={parent} className={classes.editor} data-invalid={invalid || undefined} style={{ height }} />;
}
