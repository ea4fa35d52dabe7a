import { Button, Code, CopyButton, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { api, http, type Schemas, unwrap } from "../api/client";
import { Confirm } from "../ui/Confirm";
import { label } from "../ui/format";
import { type Column, Grid, Pager, useCursor } from "../ui/Grid";
import { When } from "../ui/Page";
import { fieldError } from "../ui/problems";
import { Empty, Loaded, Notice } from "../ui/states";
import { Intro } from "./Intro";
import { type Role, RoleInput } from "./RoleInput";

type Token = Schemas["Token"];

export function Tokens(): ReactElement {
  const page = api.useQuery("get", "/api/tokens", { params: { query: { cursor: useCursor() } } });
  const [adding, setAdding] = useState(false);
  const [issued, setIssued] = useState<Schemas["IssuedToken"]>();
  const [revoking, setRevoking] = useState<Token>();
  const columns: Column<Token>[] = [
    { title: "Name", cell: ({ name }) => name, wraps: 90 },
    { title: "Role", cell: ({ role }) => label(role) },
    { title: "Id", cell: ({ id }) => <Code>{id}</Code>, minor: true },
    { title: "Made", cell: ({ created }) => <When time={created} />, minor: true },
    { title: "By", cell: ({ createdBy }) => createdBy, minor: true },
    { title: "Expires", cell: ({ expires }) => (expires && Date.parse(expires) < Date.now() ? "expired" : <When time={expires} />) },
    {
      title: "Actions",
      right: true,
      cell: (token) => (
        <Button size="compact-xs" variant="subtle" aria-label={`Revoke ${token.name}`} onClick={() => setRevoking(token)}>
          Revoke
        </Button>
      ),
    },
  ];
  return (
    <Stack gap="xs">
      <Intro
        says="A token lets a script or a person use the API and this app, with its role."
        verb="Make token"
        onAdd={() => setAdding(true)}
      />
      {issued && <Secret token={issued} />}
      <Loaded query={page}>
        {({ items, next }) => (
          <>
            {items.length === 0 ? (
              <Empty title="No tokens" />
            ) : (
              <Grid label="tokens" items={items} columns={columns} keyOf={({ id }) => id} />
            )}
            <Pager next={next} />
          </>
        )}
      </Loaded>
      {adding && <NewToken onMade={setIssued} onClose={() => setAdding(false)} />}
      {revoking && (
        <Confirm
          title="Revoke token"
          verb="Revoke"
          danger
          action={() => unwrap(http.DELETE("/api/tokens/{id}", { params: { path: { id: revoking.id } } }))}
          onClose={() => setRevoking(undefined)}
        >
          <Text size="sm">The token of {revoking.name} stops working at once. This cannot be undone.</Text>
        </Confirm>
      )}
    </Stack>
  );
}

function Secret({ token }: { token: Schemas["IssuedToken"] }): ReactElement {
  return (
    <Notice tone="good">
      Copy the token of {token.name} now. It is never shown again.
      <Group gap="xs" mt={6}>
        <Code>{token.token}</Code>
        <CopyButton value={token.token}>{({ copied, copy }) => <Button onClick={copy}>{copied ? "Copied" : "Copy"}</Button>}</CopyButton>
      </Group>
    </Notice>
  );
}

const lives = [
  { value: "7", label: "In a week" },
  { value: "90", label: "In 90 days" },
  { value: "365", label: "In a year" },
  { value: "", label: "Never" },
];

function NewToken({ onMade, onClose }: { onMade: (token: Schemas["IssuedToken"]) => void; onClose: () => void }): ReactElement {
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("viewer");
  const [days, setDays] = useState("90");
  const make = async (): Promise<void> => {
    const expires = days ? new Date(Date.now() + Number(days) * 86_400_000).toISOString() : undefined;
    onMade(await unwrap(http.POST("/api/tokens", { body: { name, role, expires } })));
  };
  return (
    <Confirm title="Make token" verb="Make" action={make} onClose={onClose} shown={["name"]}>
      {(error) => (
        <>
          <TextInput
            label="Name"
            description="Its changes and runs are recorded under this."
            data-autofocus
            value={name}
            onChange={({ target }) => setName(target.value)}
            error={fieldError(error, "name")}
          />
          <RoleInput value={role} onChange={setRole} />
          <NativeSelect label="Expires" data={lives} value={days} onChange={({ target }) => setDays(target.value)} />
        </>
      )}
    </Confirm>
  );
}
