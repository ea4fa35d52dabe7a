import { Button, Checkbox, MultiSelect, TextInput } from "@mantine/core";
import { IconPlayerPlay } from "@tabler/icons-react";
import { type ReactElement, useState } from "react";
import { useLocation } from "wouter";
import { http, unwrap } from "../api/client";
import { useCan, useMe } from "../api/hooks";
import { Confirm } from "../ui/Confirm";
import { path } from "../ui/format";
import { fieldError } from "../ui/problems";
import { ruleIds, usePipeline, useRuleNames } from "./queries";

interface Options {
  dryRun?: boolean;
  reprocess?: boolean;
}

interface StartLoadProps extends Options {
  pipeline: string;
  primary?: boolean;
  children: string;
}

/** A button that asks how to load, starts the load and leads to it. It is absent for those who may not. */
export function StartLoad({ primary, children, ...props }: StartLoadProps): ReactElement | null {
  const [opened, setOpened] = useState(false);
  if (!useCan()("startLoad")) return null;
  return (
    <>
      <Button
        variant={primary ? "filled" : "default"}
        leftSection={primary && <IconPlayerPlay size={14} />}
        onClick={() => setOpened(true)}
      >
        {children}
      </Button>
      {opened && <Dialog {...props} onClose={() => setOpened(false)} />}
    </>
  );
}

function Dialog({ pipeline, onClose, ...first }: Options & { pipeline: string; onClose: () => void }): ReactElement {
  const [, navigate] = useLocation();
  const [dryRun, setDryRun] = useState(first.dryRun ?? false);
  const [reprocess, setReprocess] = useState(first.reprocess ?? false);
  const [skip, setSkip] = useState<string[]>([]);
  const [reason, setReason] = useState("");
  // Skipping is a part of startLoad, so it has no operation of its own to ask useCan about.
  const maySkip = useMe().data?.role === "admin";
  const start = async (): Promise<void> => {
    const body = { dryRun, reprocess, ...(skip.length > 0 && { skip, reason }) };
    const { id } = await unwrap(http.POST("/api/pipelines/{name}/loads", { params: { path: { name: pipeline } }, body }));
    navigate(path`/loads/${id}`);
  };
  return (
    <Confirm
      title={`Load ${pipeline}`}
      verb={dryRun ? "Start dry run" : "Start load"}
      action={start}
      onClose={onClose}
      shown={["skip", "reason"]}
    >
      {(error) => (
        <>
          <Checkbox
            label="Dry run"
            description="Stops after the checks. It commits nothing and notifies nobody."
            checked={dryRun}
            onChange={(event) => setDryRun(event.target.checked)}
            data-autofocus
          />
          <Checkbox
            label="Reprocess"
            description="Also reads the files that earlier loads have committed. A table that is appended to gets their records again."
            checked={reprocess}
            onChange={(event) => setReprocess(event.target.checked)}
          />
          {maySkip && <SkipInput pipeline={pipeline} value={skip} onChange={setSkip} error={fieldError(error, "skip")} />}
          {skip.length > 0 && (
            <TextInput
              label="Reason"
              description="It stays with the load."
              value={reason}
              onChange={(event) => setReason(event.target.value)}
              error={fieldError(error, "reason")}
            />
          )}
        </>
      )}
    </Confirm>
  );
}

interface SkipInputProps {
  pipeline: string;
  value: string[];
  onChange: (names: string[]) => void;
  error?: string;
}

function SkipInput({ pipeline, ...input }: SkipInputProps): ReactElement {
  const tables = usePipeline(pipeline).data?.definition.loads ?? [];
  const ids = ruleIds(tables);
  const nameOf = useRuleNames(ids);
  const own = ["schema", "not_null", "unique", "freshness", "foreign_key", "maxRefused"];
  return (
    <MultiSelect
      label="Skip checks"
      description="This one load may pass without them."
      placeholder={input.value.length === 0 ? "None" : undefined}
      data={[...new Set([...ids.map(nameOf), ...own])]}
      {...input}
    />
  );
}
