import { notifications } from "@mantine/notifications";
import { asProblem, type Schemas } from "../api/client";

type FieldError = Schemas["FieldError"];

function within(field: string, key: string): boolean {
  return field === key || field.startsWith(`${key}.`) || field.startsWith(`${key}[`);
}

/** The parts of a failed request's error, or of a list that the API has given as one. A Problem that names no field is one part. */
export function partsOf(error: unknown): FieldError[] {
  if (!error || Array.isArray(error)) return (error as FieldError[] | null) ?? [];
  const problem = asProblem(error);
  return problem.errors?.length ? problem.errors : [{ field: "", message: problem.detail }];
}

/** What the server has said of one key of a request, or of anything in it, for an input's `error`. */
export function fieldError(error: unknown, key: string): string | undefined {
  const said = partsOf(error).filter(({ field }) => within(field, key));
  return said.map(({ message }) => message).join(" ") || undefined;
}

/** What the server has said of anything but some keys, whose inputs show their own. */
export function otherErrors(error: unknown, shown: readonly string[]): string[] {
  return partsOf(error)
    .filter(({ field }) => !shown.some((key) => within(field, key)))
    .map(({ message }) => message);
}

/** Tells of the failure of an action that has no form. */
export function complain(error: unknown): void {
  notifications.show({ color: "red", title: "That did not work", message: asProblem(error).detail, autoClose: 10_000 });
}

export function announce(message: string): void {
  notifications.show({ message });
}
