import { Anchor, type AnchorProps, Group, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { Fragment, type ReactElement, type ReactNode } from "react";
import { Link } from "wouter";
import { ago, moment } from "./format";
import classes from "./ui.module.css";

/** A link within the app. */
export function To({ href, ...props }: AnchorProps & { href: string; children: ReactNode }): ReactElement {
  return <Anchor component={Link} href={href} {...props} />;
}

interface PageProps {
  title: string;
  /** The pages above this one, each as its title and its address. */
  under?: [string, string][];
  /** Stands beside the title, as a status does. */
  badge?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, under = [], badge, actions, children }: PageProps): ReactElement {
  useDocumentTitle(`${title} · Assay`);
  return (
    <Stack gap="md">
      <div>
        {under.length > 0 && (
          <Text component="nav" aria-label="Breadcrumbs" size="sm" c="dimmed" truncate>
            {under.map(([name, href]) => (
              <Fragment key={href}>
                <To href={href} c="dimmed">
                  {name}
                </To>
                {" / "}
              </Fragment>
            ))}
          </Text>
        )}
        <Group justify="space-between" gap="xs" mih={32}>
          <Group gap="sm" miw={0} fz="sm">
            <Title order={1} style={{ overflowWrap: "anywhere" }}>
              {title}
            </Title>
            {badge}
          </Group>
          <Group gap="xs">{actions}</Group>
        </Group>
      </div>
      {children}
    </Stack>
  );
}

export function Section({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }): ReactElement {
  return (
    <Stack component="section" gap="xs" aria-label={title} miw={0}>
      <Group justify="space-between" gap="xs" mih={30}>
        <Title order={2}>{title}</Title>
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
    </Stack>
  );
}

/** Labels with their values. Those without one are left out. */
export function Facts({ items }: { items: Record<string, ReactNode> }): ReactElement {
  return (
    <dl className={classes.facts}>
      {Object.entries(items)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function When({ time }: { time?: string | null }): ReactElement {
  return (
    <Text span inherit c={time ? undefined : "dimmed"} style={{ whiteSpace: "nowrap" }}>
      {time ? (
        <time dateTime={time} title={moment(time)}>
          {ago(time)}
        </time>
      ) : (
        "never"
      )}
    </Text>
  );
}
