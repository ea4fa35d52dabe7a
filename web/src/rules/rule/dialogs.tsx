import { Text, TextInput } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { useLocation } from "wouter";
import { http, type Schemas, unwrap } from "../../api/client";
import { Confirm } from "../../ui/Confirm";
import { announce, fieldError } from "../../ui/problems";

interface DialogProps {
  rule: Schemas["Rule"];
  onClose: () => void;
}

export function Disable({ rule: { id }, onClose }: DialogProps): ReactElement {
  const [reason, setReason] = useState("");
  const disable = (): Promise<unknown> => unwrap(http.POST("/api/rules/{id}/disable", { params: { path: { id } }, body: { reason } }));
  return (
    <Confirm title="Disable this rule?" verb="Disable" action={disable} onClose={onClose} shown={["reason"]}>
      {(error) => (
        <>
          <Text size="sm">It stops running, and no longer counts in its entity's health.</Text>
          <TextInput
            label="Reason"
            data-autofocus
            value={reason}
            onChange={({ target }) => setReason(target.value)}
            error={fieldError(error, "reason")}
          />
        </>
      )}
    </Confirm>
  );
}

export function Delete({ rule: { id, name }, onClose }: DialogProps): ReactElement {
  const [, navigate] = useLocation();
  const remove = async (): Promise<void> => {
    await unwrap(http.DELETE("/api/rules/{id}", { params: { path: { id } } }));
    navigate("/rules", { replace: true });
    announce("The rule is deleted.");
  };
  return (
    <Confirm title="Delete this rule?" verb="Delete" danger action={remove} onClose={onClose}>
      <Text size="sm" style={{ overflowWrap: "anywhere" }}>
        <b>{name}</b> and its schedule are deleted for good. Its runs are kept.
      </Text>
    </Confirm>
  );
}
