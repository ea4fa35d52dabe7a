import { ActionIcon, Input, TextInput, Tooltip } from "@mantine/core";
import { IconCornerDownLeft, IconMathFunction } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useId, useState } from "react";
import { asProblem, refresh } from "../../api/client";
import { Cell } from "../../ui/Rows";
import { Dim } from "../Dim";
import classes from "../pipelines.module.css";
import { type Amendment, Outcome } from "./Amendments";
import { type Correction, type Definition, save } from "./saving";

interface CellProps {
  row: string;
  /** A correction of this row's failed value, yet without a new one. */
  target: Definition;
  /** The saved correction that gives this failed value a fixed one. */
  own?: Correction;
  /** What the server says that the next load will do to the row. */
  foreseen?: Amendment;
  /** Is given what was typed after the =, or nothing if the button was pressed. */
  onFormula: (formula?: string) => void;
  onSaved: () => void;
}

export function CorrectionCell({ row, target, own, foreseen, onFormula, onSaved }: CellProps): ReactElement {
  const [typed, setTyped] = useState<string>();
  const errorId = useId();
  const saved = String(own?.definition.value ?? "");
  const saving = useMutation({
    mutationFn: (value: string) => save({ ...target, note: own?.definition.note, value }, own),
    onSuccess: async () => {
      onSaved();
      await refresh();
      setTyped(undefined);
    },
  });
  const unsaved = typed && typed !== saved ? typed : undefined;
  const submit = (): void => {
    if (unsaved && !saving.isPending) saving.mutate(unsaved);
  };
  const type = (text: string | undefined): void => {
    setTyped(text);
    saving.reset();
  };
  return (
    <>
      <div className={classes.correction}>
        <TextInput
          aria-label={`Correction for row ${row}`}
          placeholder="Value, or ="
          value={typed ?? saved}
          readOnly={saving.isPending}
          error={saving.isError}
          aria-errormessage={saving.isError ? errorId : undefined}
          onChange={({ target: { value } }) => (value.startsWith("=") && !saved.startsWith("=") ? onFormula(value.slice(1)) : type(value))}
          onBlur={() => typed === "" && type(undefined)}
          onKeyDown={({ key, nativeEvent }) => {
            if (key === "Enter" && !nativeEvent.isComposing) submit();
            if (key === "Escape") type(undefined);
          }}
          rightSection={
            unsaved && (
              <ActionIcon size="sm" aria-label={`Save the correction for row ${row}`} loading={saving.isPending} onClick={submit}>
                <IconCornerDownLeft size={14} />
              </ActionIcon>
            )
          }
        />
        <Tooltip label="Formula and conditions">
          <ActionIcon aria-label={`Formula for row ${row}`} onClick={() => onFormula()}>
            <IconMathFunction size={16} />
          </ActionIcon>
        </Tooltip>
        {unsaved && (
          <div className={classes.foreseen}>
            <Dim>Not saved</Dim>
          </div>
        )}
        {!unsaved && foreseen && (
          <div className={classes.foreseen}>
            <Dim>Next load:</Dim>
            <Cell value={foreseen.corrected} />
            <Outcome outcome={foreseen.outcome} passing="Will pass" />
          </div>
        )}
      </div>
      {saving.error && (
        <Input.Error id={errorId} role="alert" mt={6} maw={320} style={{ whiteSpace: "normal" }}>
          {asProblem(saving.error).detail}
        </Input.Error>
      )}
    </>
  );
}
