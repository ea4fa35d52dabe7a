import { Button, CopyButton, Group, Modal, Stack, Text } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { api, download } from "../../api/client";
import { path } from "../../ui/format";
import { complain } from "../../ui/problems";
import { Loaded } from "../../ui/states";
import { Code } from "../Code";

export function Jupyter({ run, table }: { run: string; table: string }): ReactElement {
  const [opened, setOpened] = useState(false);
  const snippet = api.useQuery("get", "/api/runs/{id}/snippet", { params: { path: { id: run }, query: { table } } }, { enabled: opened });
  return (
    <>
      <Button onClick={() => setOpened(true)}>Open in Jupyter</Button>
      <Modal opened={opened} onClose={() => setOpened(false)} title="Open in Jupyter" size="xl">
        <Loaded query={snippet}>
          {({ python }) => (
            <Stack gap="sm">
              <Text size="sm">Download a notebook, or paste these lines into your own. Both read your token from ASSAY_TOKEN.</Text>
              <Code text={python} />
              <Group justify="flex-end" gap="xs">
                <CopyButton value={python}>{({ copied, copy }) => <Button onClick={copy}>{copied ? "Copied" : "Copy"}</Button>}</CopyButton>
                <Button variant="filled" onClick={() => download(path`/api/runs/${run}/notebook`, { table }).catch(complain)}>
                  Download notebook
                </Button>
              </Group>
            </Stack>
          )}
        </Loaded>
      </Modal>
    </>
  );
}
