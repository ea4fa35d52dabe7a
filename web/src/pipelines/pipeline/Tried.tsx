import { Text } from "@mantine/core";
import { Fragment, type ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { Cell } from "../../ui/Rows";
import { Status } from "../../ui/Status";
import { Dim } from "../Dim";
import classes from "../pipelines.module.css";

type TriedProps = Schemas["TestedRecord"] & { number: number; fields: string[] };

/** One record of a test: what went in, what came out, and what it failed. */
export function Tried({ number, fields, input, output, refusal, failures }: TriedProps): ReactElement {
  const verdict = refusal ? "Refused" : failures.length > 0 ? "Fails" : "Passes";
  return (
    <section className={classes.tried} aria-label={`Result of record ${number}`}>
      <Values title={`Input ${number}`} record={input} order={fields} />
      <Values title="Output" record={output} order={fields} />
      <div>
        <Status status={verdict === "Passes" ? "PASSED" : "FAILED_CRITICAL"}>{verdict}</Status>
        {[refusal, ...failures].filter(Boolean).map((reason) => (
          <div key={reason}>{reason}</div>
        ))}
      </div>
    </section>
  );
}

function Values({ title, record, order }: { title: string; record?: Record<string, unknown>; order: string[] }): ReactElement {
  const entries = Object.entries(record ?? {}).toSorted(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  return (
    <div>
      <Text size="sm" fw={500}>
        {title}
      </Text>
      {record ? (
        <dl className={classes.record}>
          {entries.map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>
                <Cell value={value === null ? null : String(value)} />
              </dd>
            </Fragment>
          ))}
        </dl>
      ) : (
        <Dim>None</Dim>
      )}
    </div>
  );
}
