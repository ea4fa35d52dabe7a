import { useSyncExternalStore } from "react";

export interface Session {
  token: string | null;
  /** The server has stopped taking the token. The screen stays as it is under the sign-in form. */
  expired: boolean;
}

const key = "assay.token";
const listeners = new Set<() => void>();
let current: Session = { token: localStorage.getItem(key), expired: false };

function set(next: Session): void {
  current = next;
  for (const listener of listeners) listener();
}

// Another tab has signed in or out.
addEventListener("storage", (event) => event.key === key && set({ token: event.newValue, expired: false }));

export const session = {
  get: (): Session => current,
  begin(token: string): void {
    localStorage.setItem(key, token);
    set({ token, expired: false });
  },
  /** An answer to a request with an earlier token says nothing of this one. */
  expire(authorization: string | null): void {
    if (authorization === `Bearer ${current.token}`) set({ ...current, expired: true });
  },
  end(): void {
    localStorage.removeItem(key);
    set({ token: null, expired: false });
  },
};

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useSession(): Session {
  return useSyncExternalStore(subscribe, session.get);
}
