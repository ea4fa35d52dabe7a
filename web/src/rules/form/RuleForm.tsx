import { Button, Group, Stack, Text } from "@mantine/core";
import { type ReactElement, useId, useState } from "react";
import { Link, useLocation, useSearch } from "wouter";
import type { Schemas } from "../../api/client";
import { useCan } from "../../api/hooks";
import { path } from "../../ui/format";
import { partsOf } from "../../ui/problems";
import { ProblemAlert } from "../../ui/states";
import { useKept } from "../../ui/useKept";
import { changedKeys, type Definition, type KindKey, kindKeys } from "../definition";
import classes from "../rules.module.css";
import { Checks } from "./Checks";
import { CodeNote } from "./CodeNote";
import { Conflict } from "./Conflict";
import { Preview } from "./Preview";
import { Settings } from "./Settings";
import { rebase, type Typed, toDefinition, toTyped, unfinished } from "./typed";
import { useJudgement } from "./useJudgement";
import { useSaving } from "./useSaving";

type Rule = Schemas["Rule"];

interface RuleFormProps {
  vocabulary: Schemas["Vocabulary"];
  first: Definition;
  /** The rule that is edited, if it is not a new one. */
  rule?: Rule;
  onChange?: (changes: Partial<Typed>) => void;
}

/** What a preview can do without. */
const aside = /^(name|description|schedule|notify)/;

export function RuleForm({ vocabulary, first, rule, onChange }: RuleFormProps): ReactElement {
  const can = useCan();
  const reasonId = useId();
  const [{ typed, base }, setForm] = useKept(`${useLocation()[0]}?${useSearch()}`, () => ({ typed: toTyped(first), base: rule }));
  const [newer, setNewer] = useState<Rule>();
  const definition = toDefinition(typed, vocabulary.kinds);
  const judgement = useJudgement(definition, base?.id);
  const saving = useSaving(base, setNewer);
  const change = (changes: Partial<Typed>): void => {
    setForm((now) => ({ ...now, typed: { ...now.typed, ...changes } }));
    onChange?.(changes);
    if (saving.error) saving.reset();
  };

  const missing = unfinished(typed);
  const reason = missing ?? (judgement.pending ? "Checking…" : judgement.problems[0]?.message);
  // An input that has not been touched yet is no mistake. What it lacks is said beside Save.
  const untouched = (key: string): boolean => kindKeys.includes(key as KindKey) && typed[key as KindKey] === undefined;
  const error = saving.error && !newer ? partsOf(saving.error) : judgement.problems.filter(({ field }) => !untouched(field));
  const part = { typed, change, error };

  const asSent = ({ definition = first }: Rule): Definition => toDefinition(toTyped(definition), vocabulary.kinds);
  const goOn = (from: Definition): void => {
    setForm({ typed: toTyped(from), base: newer });
    setNewer(undefined);
    saving.reset();
  };
  return (
    <div className={classes.form}>
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          if (!reason && !newer) saving.mutate(definition);
        }}
      >
        <Stack gap="md">
          {typed.kind !== "custom" && <Checks {...part} vocabulary={vocabulary} />}
          <Settings {...part} defaultName={base?.name ?? judgement.name} locked={Boolean(base?.seeded) && !vocabulary.dev} />
          <Stack gap="xs" className={classes.save}>
            {base && newer ? (
              <Conflict
                by={newer.updatedBy}
                theirs={changedKeys(asSent(base), asSent(newer))}
                mine={changedKeys(asSent(base), definition)}
                onMerge={() => goOn(rebase(asSent(base), definition, asSent(newer)))}
                onDiscard={() => goOn(asSent(newer))}
              />
            ) : (
              <ProblemAlert error={saving.error} />
            )}
            <Group gap="xs" wrap="nowrap">
              <Button
                type="submit"
                variant="filled"
                flex="none"
                disabled={Boolean(reason || newer)}
                loading={saving.isPending}
                aria-describedby={reasonId}
              >
                Save
              </Button>
              <Button component={Link} flex="none" href={base ? path`/rules/${base.id}` : "/rules"}>
                Cancel
              </Button>
              <Text id={reasonId} role="status" size="sm" c="dimmed" lineClamp={4} aria-busy={!missing && judgement.pending}>
                {reason}
              </Text>
              {judgement.retry && (
                <Button flex="none" onClick={judgement.retry}>
                  Check again
                </Button>
              )}
            </Group>
          </Stack>
        </Stack>
      </form>
      <div className={classes.beside}>
        {base && typed.script && <CodeNote id={base.id} code={typed.script.text} />}
        {typed.kind !== "custom" && can("previewRule") && (
          <Preview
            definition={definition}
            ready={!missing && !judgement.pending && judgement.problems.every(({ field }) => aside.test(field))}
          />
        )}
      </div>
    </div>
  );
}
