import { useSyncExternalStore } from "react";
import type { Work } from "./work";

/** Work that the server does not have yet. */
export interface Unsaved {
  /** That of the draft from which the work began. */
  version: number;
  work: Work;
  /** The browser's storage has refused it, so it lasts only as long as the page. */
  frail?: boolean;
}

const prefix = "assay.draft.";
const known = new Map<string, Unsaved | undefined>();
const listeners = new Set<() => void>();

function tell(): void {
  for (const listener of listeners) listener();
}

// Tabs share a draft's unsaved work, so that none writes over another's.
addEventListener("storage", ({ key }) => key?.startsWith(prefix) && known.delete(key.slice(prefix.length)) && tell());

addEventListener("beforeunload", (event) => [...known.values()].some((unsaved) => unsaved?.frail) && event.preventDefault());

function read(id: string): Unsaved | undefined {
  try {
    const found: Unsaved = JSON.parse(localStorage.getItem(prefix + id) ?? "");
    return typeof found.work.text === "string" && Array.isArray(found.work.tables) && Array.isArray(found.work.args) ? found : undefined;
  } catch {
    return undefined;
  }
}

export function getUnsaved(id: string): Unsaved | undefined {
  if (!known.has(id)) known.set(id, read(id));
  return known.get(id);
}

export function keepUnsaved(id: string, version: number, work: Work): void {
  try {
    localStorage.setItem(prefix + id, JSON.stringify({ version, work }));
    known.set(id, { version, work });
  } catch {
    known.set(id, { version, work, frail: true });
  }
  tell();
}

export function dropUnsaved(id: string): void {
  localStorage.removeItem(prefix + id);
  known.delete(id);
  tell();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useUnsaved(id: string): Unsaved | undefined {
  return useSyncExternalStore(subscribe, () => getUnsaved(id));
}
