import { useCursor } from "../ui/Grid";
import type { RunStatus } from "../ui/Status";

/** Where a status stands in a list that has the failing first. */
export const urgency: Record<RunStatus, number> = {
  FAILED_CRITICAL: 0,
  ERROR: 1,
  FAILED_MODERATE: 2,
  ABORTED: 3,
  RUNNING: 4,
  AWAITING_RUN: 5,
  PASSED: 6,
};

/** The page of a whole list that the address names, and the `next` for a Pager. */
export function useSlice<T>(all: readonly T[], size: number): { items: T[]; next: string | null } {
  const asked = Number(useCursor());
  const start = asked > 0 && asked < all.length ? asked : 0;
  return { items: all.slice(start, start + size), next: start + size < all.length ? String(start + size) : null };
}

export function matches(name: string, search: string): boolean {
  return name.toLowerCase().includes(search.trim().toLowerCase());
}
