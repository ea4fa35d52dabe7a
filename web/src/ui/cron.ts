import type { Schemas } from "../api/client";

export type Schedule = Schemas["Schedule"];

/** What the schedule's form holds. Lists are of the numbers that cron has, as text. */
export interface Plan {
  every: "hour" | "day" | "week" | "month";
  minute: string;
  hours: string[];
  weekdays: string[];
  days: string[];
}

export const weekdays = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

export const firstPlan: Plan = { every: "day", minute: "0", hours: ["6"], weekdays: ["1"], days: ["1"] };

export function toCron({ every, minute, hours, weekdays, days }: Plan): string {
  const list = (numbers: string[]): string => numbers.toSorted((a, b) => Number(a) - Number(b)).join(",");
  return [
    minute,
    every === "hour" ? "*" : list(hours),
    every === "month" ? list(days) : "*",
    "*",
    every === "week" ? list(weekdays) : "*",
  ].join(" ");
}

/** Returns the plan that gives a cron text, if the form can show it. */
export function toPlan(cron: string): Plan | undefined {
  const [, minute, hours, days, weekdays] = /^(\d+) (\*|[\d,]+) (\*|[\d,]+) \* (\*|[0-6](?:,[0-6])*)$/.exec(cron) ?? [];
  if (!minute) return undefined;
  const list = (text: string | undefined, otherwise: string[]): string[] => (text && text !== "*" ? text.split(",") : otherwise);
  const every = hours === "*" ? "hour" : days !== "*" ? "month" : weekdays !== "*" ? "week" : "day";
  const plan: Plan = {
    every,
    minute,
    hours: list(hours, firstPlan.hours),
    weekdays: list(weekdays, firstPlan.weekdays),
    days: list(days, firstPlan.days),
  };
  return toCron(plan) === cron ? plan : undefined;
}

/** A request may give a schedule as cron text alone. An answer never does. */
export function asSchedule(schedule: Schedule | string | undefined): Schedule | undefined {
  return typeof schedule === "string" ? { cron: schedule } : schedule;
}

export function describeSchedule(given: Schedule | string | undefined): string {
  const schedule = asSchedule(given);
  if (!schedule) return "None";
  const plan = toPlan(schedule.cron);
  const zone = ` (${schedule.timezone || "UTC"})`;
  if (!plan) return schedule.cron + zone;
  const minute = plan.minute.padStart(2, "0");
  const at = plan.hours.map((hour) => `${hour.padStart(2, "0")}:${minute}`).join(", ");
  const words = {
    hour: `Every hour at :${minute}`,
    day: `Daily at ${at}`,
    week: `${plan.weekdays.map((day) => weekdays[Number(day)]).join(", ")} at ${at}`,
    month: `Monthly on day ${plan.days.join(", ")} at ${at}`,
  };
  return words[plan.every] + zone;
}
