import { Button, Group, Text } from "@mantine/core";
import { type ReactElement, useId, useMemo } from "react";
import { Link } from "wouter";
import { useAddress } from "../../ui/address";
import { count, path, plural } from "../../ui/format";
import { looks } from "../../ui/Status";
import type { Health, Reference } from "../data";
import { healthVerdict, referenceVerdict, type Verdict } from "../marks";
import classes from "./Graph.module.css";
import { type Box, type Drawing, draw, islands, shortened } from "./layout";

const states = ["sound", "unchecked", "broken"] as const;

/** Hundreds take seconds to lay out, and hide the broken ones among them. */
const mostAtFirst = 60;

function worstOf(references: Reference[]): Reference[] {
  return references.toSorted((a, b) => states.indexOf(b.state) - states.indexOf(a.state)).slice(0, mostAtFirst);
}

export default function Graph({ references, health }: { references: Reference[]; health: Health[] }): ReactElement {
  const [params, change] = useAddress();
  const cut = references.length > mostAtFirst && !params.has("all");
  const drawings = useMemo(() => islands(cut ? worstOf(references) : references).map(draw), [references, cut]);
  const byName = new Map(health.map((one) => [one.entity, one]));
  const having = (wanted: Reference["state"]): string => count(references.filter(({ state }) => state === wanted).length);
  return (
    <>
      {cut && (
        <Group gap="xs">
          <Text size="sm">Only {mostAtFirst} are drawn, the broken first. Search for an entity to see its own.</Text>
          <Button onClick={() => change({ all: "1" })}>Draw all {count(references.length)}</Button>
        </Group>
      )}
      <div className={classes.canvas}>
        {drawings.map((drawing) => (
          <Island key={drawing.nodes[0]?.name} drawing={drawing} health={byName} />
        ))}
      </div>
      <Text size="sm" c="dimmed">
        {plural(references.length, "reference")}: {having("broken")} broken, {having("unchecked")} not checked, {having("sound")} sound.
        Each arrow points to the entity that is referred to.
      </Text>
    </>
  );
}

function Island({ drawing: { width, height, nodes, edges }, health }: { drawing: Drawing; health: Map<string, Health> }): ReactElement {
  const id = useId();
  return (
    // biome-ignore lint/a11y/useSemanticElements: As an image it would hide its links.
    <svg width={width} height={height} role="group" aria-label={`References around ${nodes[0]?.name}`}>
      <defs>
        {states.map((state) => (
          <marker key={state} id={id + state} refX={7} refY={4} markerWidth={8} markerHeight={8} markerUnits="userSpaceOnUse" orient="auto">
            <path d="M0,0 8,4 0,8z" className={classes.arrow} data-state={state} />
          </marker>
        ))}
      </defs>
      {states.flatMap((state) =>
        edges
          .filter(({ reference }) => reference.state === state)
          .map(({ reference: { from, name }, line }) => (
            <path key={`${from}/${name}`} d={line} className={classes.line} data-state={state} markerEnd={`url(#${id}${state})`} />
          )),
      )}
      {nodes.map(({ name, box }) => (
        <Node key={name} name={name} box={box} verdict={healthVerdict(health.get(name))} />
      ))}
      {edges.map(({ reference, box }) => (
        <EdgeLabel key={`${reference.from}/${reference.name}`} reference={reference} box={box} />
      ))}
    </svg>
  );
}

function wordsOf({ status, words }: Verdict): string {
  return words ?? looks[status].word;
}

function Plate({ box, name, verdict, inset }: { box: Box; name: string; verdict: Verdict; inset: number }): ReactElement {
  const { tone, icon: Glyph } = looks[verdict.status];
  const middle = box.height / 2;
  return (
    <g transform={`translate(${box.x} ${box.y})`}>
      <rect width={box.width} height={box.height} rx={6} />
      <text x={inset} y={middle - 4} className={classes.name}>
        {shortened(name)}
      </text>
      <g style={{ color: `var(--${tone})` }}>
        <Glyph x={inset - 1} y={middle + 2} size={14} aria-hidden />
        <text x={inset + 17} y={middle + 13}>
          {wordsOf(verdict)}
        </text>
      </g>
    </g>
  );
}

function Node({ name, box, verdict }: { name: string; box: Box; verdict: Verdict }): ReactElement {
  return (
    <Link href={path`/entities/${name}`} className={classes.node}>
      <title>{`${name}: ${wordsOf(verdict)}`}</title>
      <Plate box={box} name={name} verdict={verdict} inset={12} />
    </Link>
  );
}

function EdgeLabel({ reference, box }: { reference: Reference; box: Box }): ReactElement {
  const verdict = referenceVerdict(reference);
  const said = `${reference.name}: ${verdict.words}, from ${reference.from} to ${reference.entity}`;
  const plate = (
    <>
      <title>{said}</title>
      <Plate box={box} name={reference.name} verdict={verdict} inset={7} />
    </>
  );
  return reference.state === "broken" && reference.run ? (
    <Link href={path`/runs/${reference.run}`} className={classes.label}>
      {plate}
    </Link>
  ) : (
    <g className={classes.label}>{plate}</g>
  );
}
