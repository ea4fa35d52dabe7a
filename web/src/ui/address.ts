import { useLocation, useParams, useSearchParams } from "wouter";

/** A part of the path, by its name in the route. */
export function useParam(name: string): string {
  const text = useParams<Record<string, string>>()[name] ?? "";
  // The router decodes only some characters, so that %2F could be a slash or itself.
  const place = useLocation()[0].split("/").lastIndexOf(text);
  return decodeURIComponent(location.pathname.split("/")[place] ?? "");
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
