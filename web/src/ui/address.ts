import { useParams, useSearchParams } from "wouter";

/** A part of the path, by its name in the route. */
export function useParam(name: string): string {
  const text = useParams<Record<string, string>>()[name] ?? "";
  // The router has decoded all but the characters that give an address its shape.
  return text.replace(/%(2[346BCF]|3[ABDF]|40)/gi, decodeURIComponent);
}

export type Changes = Record<string, string | string[] | null | undefined>;

/** The query of the address, where a view keeps its filters, tab and page so that it can be shared. What is empty is left out. */
export function useAddress(): [URLSearchParams, (changes: Changes) => void] {
  const [params, setParams] = useSearchParams();
  const change = (changes: Changes): void => {
    const next = new URLSearchParams(location.search);
    for (const [name, values] of Object.entries(changes)) {
      next.delete(name);
      for (const value of [values].flat()) if (value) next.append(name, value);
    }
    setParams(next, { replace: true });
  };
  return [params, change];
}
