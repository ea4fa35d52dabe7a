import { Center, Group, Modal, Paper, Title } from "@mantine/core";
import { type ReactElement, Suspense } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { useCan, useMe } from "../api/hooks";
import { useSession } from "../api/session";
import { Page } from "../ui/Page";
import { Empty, Loaded, Loading } from "../ui/states";
import { Boundary } from "./Boundary";
import { Frame } from "./Frame";
import mark from "./mark.svg";
import { SignIn } from "./SignIn";
import { type Screen, screens } from "./screens";

export function App({ refusal }: { refusal?: string }): ReactElement {
  return useSession().token ? <SignedIn refusal={refusal} /> : <Door refusal={refusal} />;
}

function Door({ refusal }: { refusal?: string }): ReactElement {
  return (
    <Center component="main" mih="100dvh" p="md" bg="var(--panel)">
      <Paper withBorder p="xl" w={380}>
        <Group gap="xs" mb="lg">
          <img src={mark} alt="" width={24} height={24} />
          <Title order={1}>Sign in to Assay</Title>
        </Group>
        <SignIn refusal={refusal} />
      </Paper>
    </Center>
  );
}

function SignedIn({ refusal }: { refusal?: string }): ReactElement {
  const { expired } = useSession();
  const me = useMe();
  const [address] = useLocation();
  if (expired && !me.data) return <Door refusal={refusal ?? "Your sign-in has expired."} />;
  return (
    <Frame>
      <Loaded query={me}>
        {() => (
          <Boundary key={address}>
            <Suspense fallback={<Loading />}>
              <Screens />
            </Suspense>
          </Boundary>
        )}
      </Loaded>
      <Modal opened={expired} onClose={() => undefined} withCloseButton={false} title="Your sign-in has expired" size="sm" zIndex={400}>
        <SignIn />
      </Modal>
    </Frame>
  );
}

function Screens(): ReactElement {
  return (
    <Switch>
      <Route path="/">
        <Redirect to="/rules" replace />
      </Route>
      {screens.map((screen) => (
        <Route key={screen.path} path={screen.path}>
          <Guarded {...screen} />
        </Route>
      ))}
      <Page title="Not found">
        <Empty title="There is no such page">Check the address, or choose a page from the menu.</Empty>
      </Page>
    </Switch>
  );
}

function Guarded({ view: View, needs }: Screen): ReactElement {
  const can = useCan();
  if (!needs || can(needs)) return <View />;
  return (
    <Page title="Not for your role">
      <Empty title="Your role may not use this page">Ask an admin for a greater one.</Empty>
    </Page>
  );
}
