import { NativeSelect, Stack, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { asProblem, everyPage, http } from "../api/client";
import { Arguments } from "../ui/Arguments";
import { EntitySelect } from "../ui/EntitySelect";
import { Facts } from "../ui/Page";
import { fieldError } from "../ui/problems";
import classes from "./drafts.module.css";
import { ResultTables } from "./ResultTables";
import { useErrorInView } from "./useErrorInView";
import { knownArguments, type Language, type Work } from "./work";

interface ConfigurationProps {
  work: Work;
  language: Language;
  onChange?: (changes: Partial<Work>) => void;
  error: unknown;
}

/** The keys of a request whose errors the configuration shows. */
export function configurationKeys({ args }: Work): string[] {
  return ["name", "entity", "script.runtime", "resultTables", ...args.map(([name]) => `args.${name.trim()}`)];
}

export function Configuration({ work, language, onChange, error }: ConfigurationProps): ReactElement {
  const panel = useErrorInView<HTMLElement>(error);
  return (
    <section ref={panel} className={classes.configuration} aria-label="Configuration">
      {onChange ? (
        <Stack gap="sm">
          <TextInput
            label="Name"
            value={work.name}
            onChange={({ target }) => onChange({ name: target.value })}
            error={fieldError(error, "name")}
          />
          <EntitySelect value={work.entity} onChange={(entity) => onChange({ entity })} error={fieldError(error, "entity")} />
          <ResultTables entity={work.entity} value={work.tables} onChange={(tables) => onChange({ tables })} error={error} />
          {language === "python" && (
            <Runtime value={work.runtime} onChange={(runtime) => onChange({ runtime })} error={fieldError(error, "script.runtime")} />
          )}
          <Arguments value={work.args} onChange={(args) => onChange({ args })} known={knownArguments} error={error} />
        </Stack>
      ) : (
        <Summary work={work} language={language} />
      )}
    </section>
  );
}

function Summary({ work, language }: { work: Work; language: Language }): ReactElement {
  const tables = work.tables.map(({ name, columns }) => [`Table ${name}`, columns.map((one) => `${one.name}: ${one.type}`).join("\n")]);
  return (
    <div className={classes.summary}>
      <Facts
        items={{
          Entity: work.entity,
          ...Object.fromEntries(tables),
          Runtime: language === "python" && (work.runtime || "Default"),
          Arguments: work.args.map((pair) => pair.join(": ")).join("\n"),
        }}
      />
    </div>
  );
}

function Runtime({ value, onChange, error }: { value: string; onChange: (name: string) => void; error?: string }): ReactElement {
  const runtimes = useQuery({
    queryKey: ["drafts", "runtimes"],
    queryFn: () => everyPage((query) => http.GET("/api/runtimes", { params: { query } })),
  });
  const names = new Set(["", ...(runtimes.data?.map(({ name }) => name) ?? []), value]);
  return (
    <NativeSelect
      label="Runtime"
      data={[...names].map((name) => ({ value: name, label: name || "Default" }))}
      value={value}
      onChange={({ target }) => onChange(target.value)}
      error={error ?? (runtimes.error && asProblem(runtimes.error).detail)}
    />
  );
}
