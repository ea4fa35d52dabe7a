import { MultiSelect, TagsInput, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { everyPage, http, type Schemas } from "../api/client";
import { label } from "../ui/format";
import { fieldError } from "../ui/problems";
import { RoleInput } from "./RoleInput";
import { Settings } from "./Settings";

export function Users(): ReactElement {
  return (
    <Settings<Schemas["User"]>
      noun="user"
      says="Rules can notify a user. Whoever signs in at your provider with a user's address has that user's role."
      blank={{ name: "", email: "", role: "viewer" }}
      columns={[
        { title: "Email", cell: ({ email }) => email, minor: true },
        { title: "Role", cell: ({ role }) => label(role) },
      ]}
      inputs={({ email, role }, change, error) => (
        <>
          <TextInput
            label="Email"
            inputMode="email"
            value={email}
            onChange={({ target }) => change({ email: target.value })}
            error={fieldError(error, "email")}
          />
          <RoleInput value={role} onChange={(chosen) => change({ role: chosen })} error={fieldError(error, "role")} />
        </>
      )}
    />
  );
}

export function Groups(): ReactElement {
  const users = useQuery({ queryKey: ["users"], queryFn: () => everyPage((query) => http.GET("/api/users", { params: { query } })) });
  return (
    <Settings<Schemas["Group"]>
      noun="group"
      says="A group names several users as one recipient."
      blank={{ name: "", members: [] }}
      columns={[{ title: "Members", cell: ({ members }) => members.join(", "), wraps: 140 }]}
      inputs={({ members }, change, error) => (
        <MultiSelect
          label="Members"
          searchable
          nothingFoundMessage="No such user"
          data={users.data?.map(({ name }) => name) ?? []}
          value={members}
          onChange={(chosen) => change({ members: chosen })}
          error={fieldError(error, "members") ?? fieldError(users.error, "")}
        />
      )}
    />
  );
}

export function Channels(): ReactElement {
  return (
    <Settings<Schemas["Channel"]>
      noun="channel"
      says="A channel names mail addresses and a Slack webhook as one recipient."
      blank={{ name: "", email: [], slack: "" }}
      columns={[
        { title: "Email", cell: ({ email }) => email?.join(", "), wraps: 180 },
        { title: "Slack", cell: ({ slack }) => slack },
      ]}
      inputs={({ email, slack }, change, error) => (
        <>
          <TagsInput
            label="Email"
            description="Press Enter after each address."
            value={email ?? []}
            onChange={(typed) => change({ email: typed })}
            error={fieldError(error, "email")}
          />
          <TextInput
            label="Slack webhook"
            description="Write ${NAME} to read it from the environment or from a secret."
            value={slack ?? ""}
            onChange={({ target }) => change({ slack: target.value })}
            error={fieldError(error, "slack")}
          />
        </>
      )}
    />
  );
}
