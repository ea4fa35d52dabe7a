import type { Schemas } from "../../api/client";
import { fromPairs, type Pair, toPairs } from "../../ui/Arguments";
import { changedKeys, type Definition, kindKeys } from "../definition";

/** What a form holds. It keeps the keys of kinds that were chosen before, so that going back to one loses nothing. */
export interface Typed extends Omit<Definition, "args"> {
  pairs: Pair[];
  /** The argument of a foreign key rule that has its own input. Without it, the full dataset is checked. */
  window?: string;
  /** Likewise for the other built-in kinds. */
  filter?: string;
}

export interface PartProps {
  typed: Typed;
  change: (changes: Partial<Typed>) => void;
  /** What the server has said, for `fieldError`. */
  error: unknown;
}

/** The state is left out, since an edit cannot change it. */
export function toTyped({ args = {}, disabled: _, ...definition }: Definition): Typed {
  if (definition.kind === "custom") return { ...definition, pairs: toPairs(args) };
  const own = definition.kind === "foreign_key" ? "window" : "filter";
  const { [own]: text, ...others } = args;
  return { ...definition, pairs: toPairs(others), [own]: text?.toString() };
}

function filled(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length > 0;
  return value !== undefined && value !== "" && value !== false;
}

export function toDefinition({ pairs, window, filter, ...rest }: Typed, kinds: readonly Schemas["KindOfRule"][]): Definition {
  const kind = kinds.find((one) => one.kind === rest.kind);
  const unused: string[] = [...kindKeys.filter((key) => !kind?.keys.includes(key)), ...(kind?.tolerates ? [] : ["tolerance"])];
  const args = { ...(window !== undefined && { window }), ...(filter?.trim() && { filter }), ...fromPairs(pairs) };
  const given = Object.entries({ ...rest, args }).filter(([key, value]) => filled(value) && !unused.includes(key));
  return { ...Object.fromEntries(given), entity: rest.entity, kind: rest.kind };
}

/** Makes the changes from `base` to `mine` again, on `theirs`. */
export function rebase(base: Definition, mine: Definition, theirs: Definition): Definition {
  return { ...theirs, ...Object.fromEntries(changedKeys(base, mine).map((key) => [key, mine[key]])) };
}

/** What is missing that the server cannot be asked about: it takes no references for all of them. */
export function unfinished({ entity, kind, fields }: Typed): string | undefined {
  if (!entity) return "Choose an entity.";
  return kind === "foreign_key" && fields?.length === 0 ? "Select at least one reference." : undefined;
}
