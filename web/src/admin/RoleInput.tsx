import { NativeSelect } from "@mantine/core";
import type { ReactElement } from "react";
import { label } from "../ui/format";

const roles = {
  viewer: "Reads rules, runs and their rows.",
  analyst: "Also writes, runs and deploys rules, and enters corrections.",
  admin: "Also changes entities, contracts, pipelines and access.",
};

export type Role = keyof typeof roles;

export function RoleInput({ value, onChange, error }: { value: string; onChange: (role: Role) => void; error?: string }): ReactElement {
  return (
    <NativeSelect
      label="Role"
      description={roles[value as Role]}
      inputWrapperOrder={["label", "input", "description", "error"]}
      data={Object.keys(roles).map((role) => ({ value: role, label: label(role) }))}
      value={value}
      onChange={({ target }) => onChange(target.value as Role)}
      error={error}
    />
  );
}
