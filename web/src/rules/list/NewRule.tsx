import { Button, Menu, Text } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { lazy, type ReactElement, Suspense, useState } from "react";
import { Link } from "wouter";
import { useCan } from "../../api/hooks";

const Ensure = lazy(() => import("./Ensure"));

const ways = [
  { href: "/rules/new/foreign-key", title: "Foreign key rule", note: "Every reference matches a record" },
  { href: "/rules/new/built-in", title: "Built-in rule", note: "Missing values, ranges, patterns, SQL and more" },
  { href: "/drafts/new", title: "Custom rule", note: "Python or JavaScript" },
];

export function NewRule({ entity }: { entity?: string }): ReactElement {
  const can = useCan();
  const [ensuring, setEnsuring] = useState(false);
  const query = entity ? `?${new URLSearchParams({ entity })}` : "";
  return (
    <>
      <Menu>
        <Menu.Target>
          <Button variant="filled" rightSection={<IconChevronDown size={14} />}>
            New rule
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {ways.map(({ href, title, note }) => (
            <Menu.Item key={href} component={Link} href={href + query}>
              {title}
              <Text size="xs" c="dimmed">
                {note}
              </Text>
            </Menu.Item>
          ))}
          {can("ensureForeignKeys") && (
            <>
              <Menu.Divider />
              <Menu.Item onClick={() => setEnsuring(true)}>Add missing foreign key rules</Menu.Item>
            </>
          )}
        </Menu.Dropdown>
      </Menu>
      <Suspense>{ensuring && <Ensure onClose={() => setEnsuring(false)} />}</Suspense>
    </>
  );
}
