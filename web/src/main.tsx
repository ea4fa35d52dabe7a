import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";
import "./shell/theme.css";
import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { setNonce } from "get-nonce";
import { createRoot } from "react-dom/client";
import { queries } from "./api/client";
import { App } from "./shell/App";
import { finishSignIn } from "./shell/arrival";
import { nonce, theme, variables } from "./shell/theme";

setNonce(nonce); // For the styles with which a dialog keeps the page from scrolling.

finishSignIn().then((refusal) =>
  createRoot(document.getElementById("app") as HTMLElement).render(
    <MantineProvider theme={theme} cssVariablesResolver={variables} defaultColorScheme="auto" getStyleNonce={() => nonce}>
      <QueryClientProvider client={queries}>
        <Notifications />
        <App refusal={refusal} />
      </QueryClientProvider>
    </MantineProvider>,
  ),
);
