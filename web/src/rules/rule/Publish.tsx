import { Modal, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { api, download, http, unwrap } from "../../api/client";
import { Confirm } from "../../ui/Confirm";
import { path } from "../../ui/format";
import { announce } from "../../ui/problems";
import { Loaded } from "../../ui/states";
import { FoldedCode } from "../Code";

export function Publish({ id, onClose }: { id: string; onClose: () => void }): ReactElement {
  const params = { path: { id } };
  const publication = api.useQuery("get", "/api/rules/{id}/files", { params }, { gcTime: 0 });
  if (!publication.data) {
    return (
      <Modal opened onClose={onClose} title="Publish" size="lg">
        <Loaded query={publication}>{() => null}</Loaded>
      </Modal>
    );
  }
  const { files, writable } = publication.data;
  const write = async (): Promise<void> => {
    const written = await unwrap(http.POST("/api/rules/{id}/publish", { params }));
    announce(`Wrote ${written.files.map((file) => file.path).join(" and ")}.`);
  };
  return (
    <Confirm
      title="Publish"
      size="lg"
      verb={writable ? "Write files" : "Download zip"}
      action={writable ? write : () => download(path`/api/rules/${id}/zip`)}
      onClose={onClose}
    >
      <Text size="sm">
        {writable
          ? "These files are written into the project, over any that were published before."
          : "Only a server in dev mode writes files. Unpack the zip in your project to add these."}
      </Text>
      {files.map((file) => (
        <FoldedCode key={file.path} title={file.path} text={file.text} />
      ))}
    </Confirm>
  );
}
