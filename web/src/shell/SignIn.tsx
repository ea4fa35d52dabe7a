import { Button, Code, Divider, PasswordInput, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { api, asProblem, refresh } from "../api/client";
import { session } from "../api/session";
import { Notice, ProblemAlert } from "../ui/states";
import { beginSignIn } from "./arrival";

/** Asks the server itself, so that a wrong token does not take the place of the last. */
async function tryToken(token: string): Promise<void> {
  if (!/^[!-~]+$/.test(token)) throw "A token has only letters, digits and signs, and no spaces.";
  const answer = await fetch("/api/me", { headers: { Authorization: `Bearer ${token}` } });
  if (!answer.ok) throw await answer.json();
  session.begin(token);
  await refresh();
}

export function SignIn({ refusal }: { refusal?: string }): ReactElement {
  const [token, setToken] = useState("");
  const provider = api.useQuery("get", "/api/auth/config").data?.issuer;
  const withToken = useMutation({ mutationFn: tryToken });
  const withProvider = useMutation({ mutationFn: beginSignIn });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        withToken.mutate(token.trim());
      }}
    >
      <Stack>
        {refusal && <Notice tone="bad">{refusal}</Notice>}
        {provider && (
          <>
            <Button variant="filled" loading={withProvider.isPending} onClick={() => withProvider.mutate()}>
              Sign in with your account
            </Button>
            <ProblemAlert error={withProvider.error} />
            <Divider label="or" />
          </>
        )}
        <PasswordInput
          label="Token"
          autoComplete="off"
          value={token}
          onChange={(event) => setToken(event.currentTarget.value)}
          error={withToken.error && asProblem(withToken.error).detail}
          data-autofocus
        />
        <Button type="submit" variant={provider ? "default" : "filled"} disabled={!token.trim()} loading={withToken.isPending}>
          Sign in
        </Button>
        {!provider && (
          <Text size="sm" c="dimmed">
            Open the link that <Code>assay serve</Code> has printed, or ask an admin for a token.
          </Text>
        )}
      </Stack>
    </form>
  );
}
