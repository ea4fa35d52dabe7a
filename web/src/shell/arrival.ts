import { asProblem, http, unwrap } from "../api/client";
import { session } from "../api/session";

const key = "assay.sign-in";
const back = `${location.origin}/`;

interface Departure {
  state: string;
  verifier: string;
  /** The view to come back to. */
  from: string;
}

/** Leaves for the OIDC provider. */
export async function beginSignIn(): Promise<void> {
  const { address, state, verifier } = await unwrap(http.POST("/api/auth/provider", { body: { back } }));
  sessionStorage.setItem(key, JSON.stringify({ state, verifier, from: location.pathname + location.search } satisfies Departure));
  location.assign(address);
}

/** Takes the code of a sign-in link, or the provider's, out of the address and gives it for a token. It returns why that has failed. */
export async function finishSignIn(): Promise<string | undefined> {
  const link = new URLSearchParams(location.hash.slice(1)).get("code");
  const answer = new URLSearchParams(location.search);
  const left: Departure | null = JSON.parse(sessionStorage.getItem(key) ?? "null");
  try {
    if (link) {
      history.replaceState(null, "", "/");
      session.begin((await unwrap(http.GET("/api/auth/sign-in", { params: { query: { code: link } } }))).token);
    } else if (left && answer.get("state") === left.state) {
      sessionStorage.removeItem(key);
      history.replaceState(null, "", left.from);
      const code = answer.get("code");
      if (!code) return `The provider has refused the sign-in: ${answer.get("error_description") ?? answer.get("error")}`;
      session.begin((await unwrap(http.POST("/api/auth/token", { body: { back, code, verifier: left.verifier } }))).token);
    }
  } catch (error) {
    return asProblem(error).detail;
  }
  return undefined;
}
