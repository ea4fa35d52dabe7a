import { Group, NativeSelect, Radio, SimpleGrid, Stack, TextInput } from "@mantine/core";
import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { EntitySelect } from "../../ui/EntitySelect";
import { label } from "../../ui/format";
import { fieldError } from "../../ui/problems";
import { KindInputs } from "./KindInputs";
import { References } from "./References";
import type { PartProps, Typed } from "./typed";

/** The kinds that share the form of a built-in rule. */
export function builtIn({ kinds }: Schemas["Vocabulary"]): Schemas["KindOfRule"][] {
  return kinds.filter(({ kind }) => kind !== "custom" && kind !== "foreign_key");
}

/** The part of a form that says what is checked. */
export function Checks({ vocabulary, ...part }: PartProps & { vocabulary: Schemas["Vocabulary"] }): ReactElement {
  const { typed, change, error } = part;
  const kind = vocabulary.kinds.find((one) => one.kind === typed.kind);
  const foreign = typed.kind === "foreign_key";
  return (
    <Stack gap="sm">
      <EntitySelect
        value={typed.entity}
        onChange={(entity) => entity !== typed.entity && change({ entity, ...(foreign && { fields: undefined }) })}
        error={fieldError(error, "entity")}
      />
      {foreign && typed.entity && <References {...part} />}
      {foreign && <Scope {...part} />}
      {!foreign && kind && (
        <>
          <NativeSelect
            label="Kind"
            description={kind.description}
            inputWrapperOrder={["label", "input", "description", "error"]}
            data={[false, true].map((whole) => ({
              group: whole ? "The whole entity" : "Each row",
              items: builtIn(vocabulary)
                .filter(({ tableLevel }) => tableLevel === whole)
                .map((one) => ({ value: one.kind, label: label(one.kind) })),
            }))}
            value={typed.kind}
            onChange={({ target }) => change({ kind: target.value as Typed["kind"] })}
            error={fieldError(error, "kind")}
          />
          <KindInputs {...part} kind={kind} tokens={vocabulary.tokens} />
        </>
      )}
      <SimpleGrid cols={2} spacing="xs">
        {!foreign && (
          <NativeSelect
            label="Severity"
            data={["critical", "moderate"].map((value) => ({ value, label: label(value) }))}
            value={typed.severity ?? "critical"}
            onChange={({ target }) => change({ severity: target.value as Typed["severity"] })}
            error={fieldError(error, "severity")}
          />
        )}
        {kind?.tolerates && (
          <TextInput
            label="Tolerance"
            placeholder="0 rows, or such as 0.5%"
            value={String(typed.tolerance ?? "")}
            onChange={({ target }) => change({ tolerance: target.value })}
            error={fieldError(error, "tolerance")}
          />
        )}
      </SimpleGrid>
    </Stack>
  );
}

function Scope({ typed, change, error }: PartProps): ReactElement {
  const windowed = typed.window !== undefined;
  return (
    <>
      <Radio.Group
        label="Records"
        value={windowed ? "window" : "all"}
        onChange={(how) => change({ window: how === "all" ? undefined : "7d" })}
      >
        <Group gap="md" mt={4}>
          <Radio value="all" label="Full dataset" />
          <Radio value="window" label="Time window" />
        </Group>
      </Radio.Group>
      {windowed && (
        <TextInput
          label="Updated within"
          description="Such as 12h, 7d or 4w"
          value={typed.window}
          onChange={({ target }) => change({ window: target.value })}
          error={fieldError(error, "args.window")}
        />
      )}
    </>
  );
}
