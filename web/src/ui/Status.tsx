import {
  type Icon,
  IconAlertTriangleFilled,
  IconBoltFilled,
  IconCircleCheckFilled,
  IconCircleDashed,
  IconCircleXFilled,
  IconPlayerStopFilled,
  IconProgress,
} from "@tabler/icons-react";
import type { ReactElement, ReactNode } from "react";
import type { Schemas } from "../api/client";
import { moment } from "./format";
import classes from "./ui.module.css";

export type RunStatus = Schemas["Run"]["status"];

/** The name of a colour in theme.css. */
export type Tone = "good" | "warn" | "bad" | "broken" | "busy" | "quiet";

/** Each status has a word, a shape and a height in a strip, so that none is told by its colour alone. */
export const looks: Record<RunStatus, { word: string; tone: Tone; icon: Icon; height: number }> = {
  FAILED_CRITICAL: { word: "Critical", tone: "bad", icon: IconCircleXFilled, height: 16 },
  ERROR: { word: "Error", tone: "broken", icon: IconBoltFilled, height: 16 },
  FAILED_MODERATE: { word: "Moderate", tone: "warn", icon: IconAlertTriangleFilled, height: 11 },
  ABORTED: { word: "Aborted", tone: "quiet", icon: IconPlayerStopFilled, height: 11 },
  RUNNING: { word: "Running", tone: "busy", icon: IconProgress, height: 6 },
  AWAITING_RUN: { word: "Awaiting run", tone: "quiet", icon: IconCircleDashed, height: 2 },
  PASSED: { word: "Passed", tone: "good", icon: IconCircleCheckFilled, height: 6 },
};

/** Shows a status by its shape, its colour and its word, or other words in the place of that. */
export function Status({ status, children }: { status: RunStatus; children?: ReactNode }): ReactElement {
  const { word, tone, icon: Glyph } = looks[status];
  return (
    <span className={classes.status} style={{ color: `var(--${tone})` }}>
      <Glyph size={15} aria-hidden />
      {children ?? word}
    </span>
  );
}

export interface Mark {
  status: RunStatus;
  at: string;
  /** Follows the status when the mark is pointed at. */
  note?: string;
}

/** Recent results, the newest on the right. What has reached no verdict is hollow. */
export function Strip({ marks, slots = 12 }: { marks: readonly Mark[]; slots?: number }): ReactElement {
  const shown = marks.slice(-slots);
  const blank = slots - shown.length;
  const said = shown.map(({ status }) => looks[status].word.toLowerCase()).join(", ");
  return (
    <svg
      width={slots * 7}
      height={16}
      role="img"
      aria-label={said ? `From the oldest: ${said}` : "No results yet"}
      style={{ display: "block" }}
    >
      {blank > 0 && <line x1={0} x2={blank * 7 - 2} y1={15} y2={15} stroke="var(--line)" strokeWidth={2} strokeDasharray="5 2" />}
      {shown.map(({ status, at, note }, i) => {
        const { word, tone, height } = looks[status];
        const hollow = status === "ERROR" || status === "ABORTED" || status === "RUNNING";
        const color = `var(--${tone})`;
        return (
          <rect
            key={at}
            x={(blank + i) * 7 + 0.5}
            y={16.5 - height}
            width={4}
            height={height - 1}
            rx={1}
            stroke={color}
            fill={hollow ? "transparent" : color}
          >
            <title>{[moment(at), word, note].filter(Boolean).join(" · ")}</title>
          </rect>
        );
      })}
    </svg>
  );
}

/** A share from 0 to 1. Put its figure beside it. */
export function Bar({ share, tone = "good", label }: { share: number; tone?: Tone; label: string }): ReactElement {
  return (
    <div className={classes.bar} role="progressbar" aria-label={label} aria-valuenow={Math.floor(100 * share)}>
      <div style={{ width: `${100 * share}%`, background: `var(--${tone})` }} />
    </div>
  );
}
