import { UnstyledButton } from "@mantine/core";
import type { ReactElement } from "react";
import { Status } from "../ui/Status";
import { type Issue, locate } from "./code";
import classes from "./drafts.module.css";

export function IssueList({ issues, onGo }: { issues: readonly Issue[]; onGo: (issue: Issue) => void }): ReactElement {
  return (
    <ul className={classes.issues}>
      {issues.map((issue) => {
        const said = (
          <>
            <Status status={issue.warning ? "FAILED_MODERATE" : "FAILED_CRITICAL"}>{issue.warning ? "Warning" : "Error"}</Status>
            {issue.line && <span className={classes.place}>Line {issue.line}</span>}
            <span className={classes.message}>{locate(issue.message).message.replace(/^warning: /, "")}</span>
          </>
        );
        return (
          <li key={issue.message}>
            {issue.line ? <UnstyledButton onClick={() => onGo(issue)}>{said}</UnstyledButton> : <div>{said}</div>}
          </li>
        );
      })}
    </ul>
  );
}
