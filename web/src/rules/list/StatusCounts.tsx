import { Group, Skeleton, UnstyledButton } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import { asProblem } from "../../api/client";
import { type Changes, useAddress } from "../../ui/address";
import { count } from "../../ui/format";
import { looks, type RunStatus, Status } from "../../ui/Status";
import { Notice } from "../../ui/states";
import classes from "../rules.module.css";
import { type Filter, useCounts } from "./queries";

/** These are shown even when no rule has them, since "0 critical" is news. */
const verdicts: readonly string[] = ["FAILED_CRITICAL", "ERROR", "FAILED_MODERATE", "PASSED"];

/** Counts that are filters too. Disabled rules are counted apart, so that none is taken for passed. */
export function StatusCounts({ filter }: { filter: Filter }): ReactElement {
  const [, change] = useAddress();
  const { state, ...anyState } = filter;
  const all = useCounts(anyState);
  const enabled = useCounts({ ...anyState, state: "enabled" });
  const error = all.error ?? enabled.error;
  if (error) return <Notice tone="warn">The rules cannot be counted. {asProblem(error).detail}</Notice>;
  if (!all.data || !enabled.data) return <Skeleton h={32} maw={520} aria-busy />;
  const counts = enabled.data.status;
  const disabled = all.data.state.disabled ?? 0;
  const off = state === "disabled";
  const chosen = (!off && filter.status?.split(",")) || [];
  const chip = (key: string, words: ReactNode, n: number, pressed: boolean, changes: Changes): ReactElement => (
    <UnstyledButton
      key={key}
      className={classes.count}
      aria-pressed={pressed}
      onClick={() => change({ state: null, status: null, after: null, ...changes })}
    >
      {words} <b>{count(n)}</b>
    </UnstyledButton>
  );
  return (
    <Group gap={6} role="group" aria-label="Filter by status">
      {chip("all", "All", all.data.total, !state && chosen.length === 0, {})}
      {(Object.keys(looks) as RunStatus[])
        .filter((status) => counts[status] || chosen.includes(status) || verdicts.includes(status))
        .map((status) =>
          chip(status, <Status status={status} />, counts[status] ?? 0, chosen.includes(status), {
            status: chosen.includes(status) ? chosen.filter((other) => other !== status) : [...chosen, status],
          }),
        )}
      {(disabled > 0 || off) && chip("disabled", "Disabled", disabled, off, { state: off ? null : "disabled" })}
    </Group>
  );
}
