import type { ReactElement } from "react";
import classes from "./rules.module.css";

export function Code({ text }: { text: string }): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: What scrolls must be within reach of the keyboard.
    <pre className={classes.code} tabIndex={0}>
      {text}
    </pre>
  );
}

export function FoldedCode({ title, text, open }: { title: string; text: string; open?: boolean }): ReactElement {
  return (
    <details className={classes.fold} open={open}>
      <summary>{title}</summary>
      <Code text={text} />
    </details>
  );
}
