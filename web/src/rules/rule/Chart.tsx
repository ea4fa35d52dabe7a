import { useElementSize } from "@mantine/hooks";
import type { ReactElement } from "react";
import type { Schemas } from "../../api/client";
import { count, moment, plural } from "../../ui/format";
import { looks } from "../../ui/Status";
import classes from "../rules.module.css";
import { hasVerdict } from "../run/RunDetails";

type Result = Schemas["Result"];

const height = 196;
const top = 30;
const floor = height - 42;
const left = 44;
const narrowest = 14;
const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** A round number at or above n whose half is whole too. */
function ceiling(n: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(n, 1)));
  return [1.2, 1.6, 2, 3, 4, 5, 6, 8].map((step) => step * unit).find((round) => round >= n && round % 2 === 0) ?? 10 * unit;
}

function describe({ status, failed }: Result): string {
  return hasVerdict(status) ? `${looks[status].word}, ${count(failed)} failed` : looks[status].word;
}

interface ChartProps {
  results: readonly Result[];
  chosen?: string;
  onChoose: (run: string) => void;
}

/** A bar for each run, over the sign of its status. The list of runs beside it serves the keyboard. */
export function Chart({ results, chosen, onChoose }: ChartProps): ReactElement {
  const { ref, width } = useElementSize();
  const room = Math.max(width - left - 12, 8 * narrowest);
  const shown = results.slice(-Math.floor(room / narrowest));
  const slot = room / Math.max(shown.length, 8);
  const start = left + room - slot * shown.length;
  const bar = Math.min(slot - 5, 28);
  const most = ceiling(Math.max(...shown.map(({ failed }) => failed), 0));
  const y = (failed: number): number => floor - ((floor - top) * failed) / most;
  const [oldest, newest] = [shown[0], shown.at(-1)];
  const said = `Failed rows in the last ${plural(shown.length, "run")}, from the oldest: ${shown.map(describe).join("; ")}`;
  return (
    <div ref={ref} className={classes.box}>
      <svg className={classes.chart} width="100%" height={height} role="img" aria-label={said}>
        <text x={10} y={17}>
          Failed rows
        </text>
        {[0, most / 2, most].map((tick) => (
          <svg key={tick} aria-hidden="true">
            <line x1={left} x2={left + room} y1={y(tick)} y2={y(tick)} stroke="var(--line)" />
            <text x={left - 8} y={y(tick) + 4} textAnchor="end">
              {compact.format(tick)}
            </text>
          </svg>
        ))}
        {shown.map((result, i) => {
          const { tone, icon: Glyph } = looks[result.status];
          const middle = start + (i + 0.5) * slot;
          const tall = hasVerdict(result.status) && result.failed > 0 ? Math.max(2, floor - y(result.failed)) : 0;
          return (
            // biome-ignore lint/a11y/noStaticElementInteractions: The list of runs does the same from the keyboard.
            <g
              key={result.run}
              color={`var(--${tone})`}
              data-chosen={result.run === chosen || undefined}
              onClick={() => onChoose(result.run)}
            >
              <title>{`${moment(result.started)} · ${describe(result)}`}</title>
              <rect x={middle - slot / 2} y={top - 6} width={slot} height={floor - top + 26} rx={3} />
              <rect x={middle - bar / 2} y={floor - tall} width={bar} height={tall} rx={1} fill="currentColor" />
              <Glyph x={middle - 6} y={floor + 4} size={12} />
            </g>
          );
        })}
        {oldest && newest && (
          <text x={left + room} y={height - 8} textAnchor="end">
            {[...new Set([moment(oldest.started), moment(newest.started)])].join(" to ")}
          </text>
        )}
      </svg>
    </div>
  );
}
