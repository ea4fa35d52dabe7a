import { QueryClient } from "@tanstack/react-query";
import createFetchClient from "openapi-fetch";
import createClient from "openapi-react-query";
import type { components, paths } from "./schema";
import { session } from "./session";

/** The API's types, as in `Schemas["Rule"]`. */
export type Schemas = components["schemas"];
export type Problem = Schemas["Problem"];

function problem(status: number, detail: string): Response {
  return Response.json({ type: "about:blank", title: "", status, detail } satisfies Problem, { status });
}

/** Every failure that it gives is a Problem, whatever stands between the browser and the server. */
export const http = createFetchClient<paths>();

http.use({
  onRequest({ request }) {
    const { token } = session.get();
    if (token) request.headers.set("Authorization", `Bearer ${token}`);
  },
  onResponse({ request, response, schemaPath }) {
    if (response.status === 401 && !schemaPath.startsWith("/api/auth/")) session.expire(request.headers.get("Authorization"));
    if (response.ok || response.headers.get("Content-Type") === "application/problem+json") return undefined;
    return problem(response.status, `Something in front of Assay answered ${response.status}. Try again.`);
  },
  onError({ request }) {
    return request.signal.aborted ? undefined : problem(503, "The server cannot be reached. Check your connection, and try again.");
  },
});

/** Typed hooks, as in `api.useQuery("get", "/api/rules")`. */
export const api = createClient(http);

export const queries = new QueryClient({
  defaultOptions: {
    queries: { staleTime: 2000, networkMode: "always", retry: (count, error) => count < 1 && asProblem(error).status >= 500 },
    mutations: { networkMode: "always" },
  },
});

/** Reads again all that is on the screen. Call it after a change. */
export function refresh(): Promise<void> {
  return queries.invalidateQueries();
}

/** Returns the body of an answer from `http`, or throws its Problem. */
export async function unwrap<T>(call: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const { data, error } = await call;
  if (error) throw error;
  return data as T;
}

/** Follows a list's cursors to its end. */
export async function everyPage<T>(
  page: (query: { cursor?: string; limit: number }) => Promise<{ data?: { items: T[]; next: string | null }; error?: unknown }>,
): Promise<T[]> {
  const items: T[] = [];
  for (let cursor: string | undefined; ; ) {
    const found = await unwrap(page({ cursor, limit: 200 }));
    items.push(...found.items);
    if (!found.next) return items;
    cursor = found.next;
  }
}

export function asProblem(error: unknown): Problem {
  if (typeof error === "object" && error !== null && "detail" in error) return error as Problem;
  return { type: "about:blank", title: "", status: 0, detail: String(error) };
}

/** Has the browser save what a path of the API gives. It goes to the disk as it comes, however large it is. */
export async function download(path: string, query: Record<string, string | undefined> = {}): Promise<void> {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  const link = document.createElement("a");
  link.href = (await unwrap(http.POST("/api/downloads", { body: { path: `${path}?${new URLSearchParams(given)}` } }))).path;
  link.download = "";
  link.click();
}
