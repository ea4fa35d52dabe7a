import { Text } from "@mantine/core";
import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { moment, percent } from "../../ui/format";

type Picture = Schemas["Picture"];

const top = 20;
const bottom = 80;

/** A line between other pictures would show a change of contracts or of coverage as one of the data. */
function joined(a: Picture, b: Picture): boolean {
  return a.complete && b.complete && a.definitionId === b.definitionId && a.readingId === b.readingId;
}

/** The scores of pictures, given the oldest first. */
export function ScoreChart({ pictures }: { pictures: Picture[] }): ReactElement | null {
  const scored = pictures.flatMap((picture) => (picture.score === null ? [] : [{ ...picture, score: picture.score }]));
  if (scored.length < 2) return null;
  const least = Math.min(0.9, Math.floor(10 * Math.min(...scored.map(({ score }) => score))) / 10);
  const y = (score: number): number => bottom - ((bottom - top) * (score - least)) / (1 - least);
  const dots = scored.map((picture, i) => ({ picture, x: `${(100 * (i + 0.5)) / scored.length}%`, y: y(picture.score) }));
  const said = `Scores from the oldest: ${scored.map(({ score }) => percent(score)).join(", ")}`;
  return (
    <div style={{ maxWidth: 640, paddingLeft: 44 }}>
      <svg width="100%" height={90} role="img" aria-label={said} style={{ display: "block", overflow: "visible" }}>
        {[1, least].map((score) => (
          <g key={score}>
            <line x1={0} x2="100%" y1={y(score)} y2={y(score)} stroke="var(--line)" />
            <text x={-8} y={y(score) + 4} textAnchor="end" fontSize={12} fill="var(--quiet)">
              {percent(score)}
            </text>
          </g>
        ))}
        {dots.map(({ picture, x, y }, i) => {
          const next = dots[i + 1];
          return (
            <g key={picture.id} stroke="var(--busy)" strokeWidth={1.5}>
              {next && joined(picture, next.picture) && <line x1={x} y1={y} x2={next.x} y2={next.y} />}
              <circle cx={x} cy={y} r={3.5} fill={picture.complete && !picture.stale ? "var(--busy)" : "var(--mantine-color-body)"}>
                <title>{`${moment(picture.at)} · ${percent(picture.score)}`}</title>
              </circle>
              {(dots.length <= 6 || !next) && (
                <text x={x} y={y - 8} textAnchor="middle" fontSize={12} fill="currentColor" stroke="none">
                  {percent(picture.score)}
                </text>
              )}
            </g>
          );
        })}
      </svg>
      <Text size="xs" c="dimmed">
        The oldest is on the left. A hollow one is stale or partial.
      </Text>
    </div>
  );
}
