import { Checkbox, Group, Input, Radio, Stack, Text, TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { type ReactElement, useState } from "react";
import { api, type Schemas } from "../../api/client";
import { fieldError } from "../../ui/problems";
import { Empty, Loaded } from "../../ui/states";
import classes from "../rules.module.css";
import type { PartProps } from "./typed";

type Link = Schemas["Link"];

export function References(props: PartProps): ReactElement {
  const { entity } = props.typed;
  const links = api.useQuery("get", "/api/references", { params: { query: { entity } } });
  return (
    <Loaded query={links}>
      {({ items }) =>
        items.length > 0 ? (
          <Chooser key={entity} {...props} links={items} />
        ) : (
          <Empty title="This entity has no references">Choose another, or have an admin give one of its fields a reference.</Empty>
        )
      }
    </Loaded>
  );
}

function detail({ name, fields, entity, type, parent, description }: Link): string {
  const target = `${parent ? "Belongs to" : "Refers to"} ${entity}`;
  return [target, fields.join(", ") !== name && `by ${fields.join(", ")}`, type, description].filter(Boolean).join(" · ");
}

function Chooser({ typed: { fields }, change, error, links }: PartProps & { links: Link[] }): ReactElement {
  const [search, setSearch] = useState("");
  const offered = links.map((link) => ({ name: link.name, note: detail(link) }));
  // One that the rule has under no such name is listed too, or it could not be taken out.
  const others = (fields ?? []).filter((name) => !links.some((link) => link.name === name)).map((name) => ({ name, note: "" }));
  const shown = [...offered, ...others].filter(({ name, note }) => `${name} ${note}`.toLowerCase().includes(search.trim().toLowerCase()));
  const chosen = fields ?? links.map(({ name }) => name);
  return (
    <Stack gap="xs">
      <Radio.Group
        label="References"
        value={fields ? "some" : "all"}
        onChange={(how) => change({ fields: how === "all" ? undefined : [] })}
      >
        <Group gap="md" mt={4}>
          <Radio value="all" label="All, and any added later" />
          <Radio value="some" label="Only those selected" />
        </Group>
      </Radio.Group>
      <TextInput
        type="search"
        aria-label="Search references"
        placeholder="Search references"
        leftSection={<IconSearch size={14} aria-hidden />}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      <Input.Wrapper error={fieldError(error, "fields")} errorProps={{ mt: 4 }}>
        <div className={classes.references}>
          {shown.map(({ name, note }) => (
            <Checkbox
              key={name}
              label={name}
              description={note}
              checked={chosen.includes(name)}
              onChange={({ target }) => change({ fields: target.checked ? [...chosen, name] : chosen.filter((other) => other !== name) })}
            />
          ))}
          {shown.length === 0 && (
            <Text size="sm" c="dimmed">
              No references match
            </Text>
          )}
        </div>
      </Input.Wrapper>
    </Stack>
  );
}
