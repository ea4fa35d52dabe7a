const whole = new Intl.NumberFormat("en");
const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function count(n: number): string {
  return whole.format(n);
}

export function plural(n: number, noun: string, nouns = `${noun}s`): string {
  return `${count(n)} ${n === 1 ? noun : nouns}`;
}

/** Spells a share from 0 to 1. Only none is 0%, and only all is 100%. */
export function percent(share: number | null | undefined): string {
  if (share === null || share === undefined) return "–";
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share < 1 && share > 0.999) return ">99.9%";
  return `${Number((100 * share).toFixed(1))}%`;
}

export function moment(time: string): string {
  return calendar.format(new Date(time));
}

export function ago(time: string): string {
  const minutes = (Date.parse(time) - Date.now()) / 60_000;
  const size = Math.abs(minutes);
  if (size < 1) return "just now";
  if (size < 60) return relative.format(Math.trunc(minutes), "minute");
  if (size < 48 * 60) return relative.format(Math.trunc(minutes / 60), "hour");
  return size < 30 * 24 * 60 ? relative.format(Math.trunc(minutes / 1440), "day") : moment(time);
}

/** The time from a start to an end, or to now. */
export function elapsed(started: string, ended?: string | null): string {
  const seconds = Math.max(0, (ended ? Date.parse(ended) : Date.now()) - Date.parse(started)) / 1000;
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  return seconds < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

/** Turns a word of the API, such as foreign_key or MANUAL, into one for people. */
export function label(word: string): string {
  if (word === "sql") return "SQL";
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase().replaceAll("_", " ");
}

/** A template tag that keeps each value to one part of a path, as in path`/rules/${id}`. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}
