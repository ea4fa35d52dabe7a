import { Button, Skeleton, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconCircleCheck, IconInfoCircle } from "@tabler/icons-react";
import type { CSSProperties, ReactElement, ReactNode } from "react";
import { asProblem } from "../api/client";
import { otherErrors } from "./problems";
import type { Tone } from "./Status";
import classes from "./ui.module.css";

export function Notice({ tone = "quiet", children }: { tone?: Tone; children: ReactNode }): ReactElement {
  const calm = tone === "quiet" || tone === "busy" || tone === "good";
  const Glyph = tone === "good" ? IconCircleCheck : calm ? IconInfoCircle : IconAlertTriangle;
  return (
    <div className={classes.notice} role={tone === "bad" ? "alert" : "status"} style={{ "--tone": `var(--${tone})` } as CSSProperties}>
      <Glyph size={16} aria-hidden />
      <div>{children}</div>
    </div>
  );
}

/** Shows a form's error, apart from what is of the keys whose inputs show their own. */
export function ProblemAlert({ error, shown = [] }: { error: unknown; shown?: readonly string[] }): ReactElement | null {
  const messages = otherErrors(error, shown);
  return messages.length > 0 ? <Notice tone="bad">{messages.join("\n")}</Notice> : null;
}

export function Empty({ title, children, action }: { title: string; children?: ReactNode; action?: ReactNode }): ReactElement {
  return (
    <Stack className={classes.empty} align="center" gap={6}>
      <Text fw={600}>{title}</Text>
      {children && (
        <Text size="sm" c="dimmed" maw={480}>
          {children}
        </Text>
      )}
      {action}
    </Stack>
  );
}

export function Loading(): ReactElement {
  return (
    <Stack role="status" aria-label="Loading" gap="xs" py="xs">
      {[100, 92, 64].map((width) => (
        <Skeleton key={width} h={20} w={`${width}%`} />
      ))}
    </Stack>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: unknown; refetch: () => unknown };
  children: (data: T) => ReactNode;
}

/** Shows a query's loading and error states. If reading it again fails, what was read stays, under a warning that it may be old. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactElement {
  const problem = query.error ? asProblem(query.error) : undefined;
  if (query.data !== undefined) {
    return (
      <>
        {problem && problem.status !== 401 && <Notice tone="warn">This may be out of date. {problem.detail}</Notice>}
        {children(query.data)}
      </>
    );
  }
  if (!problem) return <Loading />;
  return (
    <div role="alert">
      <Empty
        title={problem.status === 404 ? "Not found" : "This cannot be shown"}
        action={<Button onClick={() => query.refetch()}>Try again</Button>}
      >
        {problem.detail}
      </Empty>
    </div>
  );
}
