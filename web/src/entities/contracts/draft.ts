import { useSessionStorage } from "@mantine/hooks";
import type { Schemas } from "../../api/client";
import type { Entity } from "../data";

export type Field = Schemas["Field"];

export const terms = ["type", "token", "validation", "required", "error", "errorReplacement"] as const;
export type Term = (typeof terms)[number];

/** The terms that were touched, so that what someone else saves in the others stands. Empty text and false remove one. */
type Patch = Pick<Field, "name" | Term>;

interface Stored {
  /** The entity's when the editing began. */
  version: number;
  patches: Patch[];
}

export interface Draft {
  version: number;
  /** The entity's fields, as they would be saved. */
  fields: Field[];
  /** Those of them that differ from what is saved. */
  changed: Field[];
  /** The names of all that have been touched or added. */
  touched: string[];
  edit: (patch: Patch) => void;
  /** Takes the changes to be of a newer version of the entity. */
  rebase: (version: number) => void;
}

export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

export function named(fields: readonly Field[] | undefined, name: string): Field {
  return fields?.find((field) => sameName(field.name, name)) ?? { name };
}

function patched(field: Field, patch: Patch): Field {
  return { ...Object.fromEntries(Object.entries({ ...field, ...patch }).filter(([, value]) => value)), name: field.name };
}

function amended(saved: Field[], patches: Patch[]): Pick<Draft, "fields" | "changed"> {
  const changed = patches
    .map((patch) => patched(named(saved, patch.name), patch))
    .filter((field) => terms.some((term) => field[term] !== named(saved, field.name)[term]));
  const kept = saved.map((field) => changed.find(({ name }) => name === field.name) ?? field);
  return { changed, fields: [...kept, ...changed.filter((field) => !kept.includes(field))] };
}

/** Unsaved contracts, which outlast a reload and a look at another page. There is a draft from `begin` until `end`. */
export function useDraft(entity: Entity): { draft?: Draft; begin: () => void; end: () => void } {
  const [stored, store] = useSessionStorage<Stored | null>({
    key: `assay.contracts.${entity.name}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  const draft: Draft | undefined = stored
    ? {
        version: stored.version,
        ...amended(entity.definition.fields ?? [], stored.patches),
        touched: stored.patches.map(({ name }) => name),
        edit: (patch) => {
          const known = stored.patches.some(({ name }) => sameName(name, patch.name));
          const patches = stored.patches.map((other) => (sameName(other.name, patch.name) ? { ...other, ...patch } : other));
          store({ ...stored, patches: known ? patches : [...patches, patch] });
        },
        rebase: (version) => store((last) => last && { ...last, version }),
      }
    : undefined;
  return { draft, begin: () => store({ version: entity.version, patches: [] }), end: () => store(null) };
}
