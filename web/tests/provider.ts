import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** A small OIDC provider that signs in everyone as one analyst, by the code flow with PKCE, with the claims that Cognito gives. */
export async function startProvider() {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  let asked = new URLSearchParams();
  const part = (value: unknown) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", issuer);
    const json = (status: number, value: unknown) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(value));
    if (pathname === "/authorize") {
      asked = searchParams;
      return response.writeHead(302, { Location: `${asked.get("redirect_uri")}?code=the-code&state=${asked.get("state")}` }).end();
    }
    if (pathname === "/keys") return json(200, { keys: [{ ...publicKey.export({ format: "jwk" }), kid: "1", alg: "RS256" }] });
    if (pathname !== "/token") {
      return json(200, {
        issuer,
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        jwks_uri: `${issuer}/keys`,
      });
    }
    const form = new URLSearchParams(await text(request));
    const challenge = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    if (
      form.get("code") !== "the-code" ||
      challenge !== asked.get("code_challenge") ||
      form.get("redirect_uri") !== asked.get("redirect_uri")
    ) {
      return json(400, { error: "invalid_grant" });
    }
    const claims = {
      iss: issuer,
      aud: form.get("client_id"),
      sub: "1",
      exp: Math.floor(Date.now() / 1000) + 3600,
      "cognito:username": "visitor",
      "cognito:groups": ["assay-analyst"],
    };
    const signed = `${part({ alg: "RS256", kid: "1" })}.${part(claims)}`;
    json(200, {
      access_token: "unused",
      token_type: "Bearer",
      id_token: `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`,
    });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return issuer;
}
