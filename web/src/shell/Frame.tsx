import { ActionIcon, Burger, Group, Text, Tooltip } from "@mantine/core";
import { type Icon, IconChecklist, IconHeartbeat, IconLogout, IconPencil, IconRoute, IconSettings } from "@tabler/icons-react";
import { type ReactElement, type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { queries } from "../api/client";
import { type Operation, useCan, useMe } from "../api/hooks";
import { session } from "../api/session";
import classes from "./Frame.module.css";
import mark from "./mark.svg";

interface Section {
  title: string;
  icon: Icon;
  /** The starts of the addresses that belong to it. It leads to the first. */
  paths: [string, ...string[]];
  needs?: Operation;
}

const sections: Section[] = [
  { title: "Rules", icon: IconChecklist, paths: ["/rules", "/runs"] },
  { title: "Drafts", icon: IconPencil, paths: ["/drafts"] },
  { title: "Entities", icon: IconHeartbeat, paths: ["/entities"] },
  { title: "Pipelines", icon: IconRoute, paths: ["/pipelines", "/loads", "/corrections"] },
  { title: "Admin", icon: IconSettings, paths: ["/admin"], needs: "listTokens" },
];

function signOut(): void {
  session.end();
  queries.clear();
}

export function Frame({ children }: { children: ReactNode }): ReactElement {
  const [opened, setOpened] = useState(false);
  const [address] = useLocation();
  const me = useMe().data;
  const can = useCan();
  return (
    <div className={classes.frame}>
      <a href="#main" className={classes.skip}>
        Skip to the content
      </a>
      <header className={classes.side} data-opened={opened || undefined}>
        <Group justify="space-between" px={8} h={32}>
          <Link href="/rules" className={classes.brand}>
            <img src={mark} alt="" width={20} height={20} />
            Assay
          </Link>
          <Burger
            className={classes.burger}
            size="sm"
            opened={opened}
            onClick={() => setOpened(!opened)}
            aria-label="Menu"
            aria-expanded={opened}
          />
        </Group>
        <nav className={classes.sections} aria-label="Sections">
          {sections
            .filter(({ needs }) => !needs || can(needs))
            .map(({ title, icon: Glyph, paths }) => (
              <Link
                key={title}
                href={paths[0]}
                aria-current={paths.some((path) => address.startsWith(path)) && "page"}
                onClick={() => setOpened(false)}
              >
                <Glyph size={16} aria-hidden />
                {title}
              </Link>
            ))}
        </nav>
        <div className={classes.user}>
          <div>
            <Text size="sm" truncate>
              {me?.name}
            </Text>
            <Text size="xs" c="dimmed">
              {me && `Role: ${me.role}`}
            </Text>
          </div>
          <Tooltip label="Sign out">
            <ActionIcon aria-label="Sign out" onClick={signOut}>
              <IconLogout size={16} />
            </ActionIcon>
          </Tooltip>
        </div>
      </header>
      <main id="main" className={classes.main} tabIndex={-1}>
        {children}
      </main>
    </div>
  );
}
