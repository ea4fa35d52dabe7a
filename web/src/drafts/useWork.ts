import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { asProblem, http, unwrap } from "../api/client";
import { useCan } from "../api/hooks";
import { recall, remember } from "./queries";
import { dropUnsaved, getUnsaved, keepUnsaved, type Unsaved, useUnsaved } from "./unsaved";
import { type Custom, same, toDefinition, toWork, type Work } from "./work";

export interface Editing {
  work: Work;
  unsaved: Unsaved | undefined;
  /** Absent for a role that may only read. */
  change?: (changes: Partial<Work>) => void;
  /** Says whether the server now has the work. Given the version of a conflict, it writes over that one. */
  save: (over?: number) => Promise<boolean>;
  saving: boolean;
  error: unknown;
  discard: () => void;
  /** The newer draft between which and the work the user is choosing. */
  theirs: Custom | undefined;
  compare: (theirs: Custom | undefined) => void;
}

/** A draft as the user has edited it. */
export function useWork(draft: Custom): Editing {
  const { id } = draft;
  const allowed = useCan()("updateRule");
  const kept = useUnsaved(id);
  const unsaved = allowed ? kept : undefined;
  const [theirs, compare] = useState<Custom>();
  const newest = (): Custom => (recall(id) as Custom | undefined) ?? draft;

  const send = async (over?: number): Promise<boolean> => {
    const sent = getUnsaved(id);
    if (!sent) return true;
    const params = { path: { id }, query: { version: over ?? sent.version } };
    let saved: Custom;
    try {
      saved = (await unwrap(http.PUT("/api/rules/{id}", { params, body: toDefinition(sent.work, newest()) }))) as Custom;
    } catch (error) {
      if (asProblem(error).status !== 409) throw error;
      const found = (await unwrap(http.GET("/api/rules/{id}", { params: { path: { id } } }))) as Custom;
      if (found.version === params.query.version) throw error;
      remember(found);
      compare(found);
      return false;
    }
    remember(saved);
    compare(undefined);
    // The typing may have gone on meanwhile.
    const now = getUnsaved(id);
    if (now && !same(now.work, sent.work)) keepUnsaved(id, saved.version, now.work);
    else dropUnsaved(id);
    return true;
  };
  // The scope makes each save wait for the last, whose version it needs.
  const saving = useMutation({ mutationFn: send, scope: { id } });

  const change = (changes: Partial<Work>): void => {
    const { version, definition } = newest();
    const last = getUnsaved(id) ?? { version, work: toWork(definition) };
    const work = { ...last.work, ...changes };
    if (saving.isPending || !same(work, toWork(definition))) keepUnsaved(id, last.version, work);
    else dropUnsaved(id);
  };

  return {
    // The cache is ahead of the prop just after a save, when the old code must not come back for a moment.
    work: unsaved?.work ?? toWork(newest().definition),
    unsaved,
    change: allowed ? change : undefined,
    save: (over) => saving.mutateAsync(over).catch(() => false),
    saving: saving.isPending,
    error: unsaved ? saving.error : null,
    discard: () => {
      dropUnsaved(id);
      compare(undefined);
      saving.reset();
    },
    theirs,
    compare,
  };
}
