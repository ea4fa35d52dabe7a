import { Button, FileInput, Group, Stack } from "@mantine/core";
import { IconDownload, IconUpload } from "@tabler/icons-react";
import { type ReactElement, useState } from "react";
import { download, http, unwrap } from "../../api/client";
import { useCan } from "../../api/hooks";
import { Confirm } from "../../ui/Confirm";
import { count, plural } from "../../ui/format";
import { announce, complain, partsOf } from "../../ui/problems";
import { CorrectionList } from "./CorrectionList";
import { NextLoad } from "./NextLoad";

/** All the corrections of a pipeline, with their export and import. */
export default function Library({ pipeline }: { pipeline: string }): ReactElement {
  const can = useCan();
  const [changed, setChanged] = useState(false);
  const [importing, setImporting] = useState(false);
  return (
    <Stack gap="xs">
      {changed && <NextLoad pipeline={pipeline} />}
      <Group gap="xs" justify="flex-end">
        {can("importCorrections") && (
          <Button leftSection={<IconUpload size={14} />} onClick={() => setImporting(true)}>
            Import
          </Button>
        )}
        <Button leftSection={<IconDownload size={14} />} onClick={() => download("/api/correction-library", { pipeline }).catch(complain)}>
          Export
        </Button>
      </Group>
      <CorrectionList pipeline={pipeline} onChanged={() => setChanged(true)} />
      {importing && <Import onAdded={() => setChanged(true)} onClose={() => setImporting(false)} />}
    </Stack>
  );
}

function Import({ onAdded, onClose }: { onAdded: () => void; onClose: () => void }): ReactElement {
  const [file, setFile] = useState<File | null>(null);
  const send = async (): Promise<void> => {
    if (!file) throw [{ field: "", message: "Choose a file." }];
    // The text goes as it is, since parsing it here would round long numbers.
    const text = await file.text();
    const { imported, known } = await unwrap(
      http.POST("/api/correction-library", { body: { corrections: [] }, bodySerializer: () => text }),
    );
    announce(`Imported ${plural(imported, "correction")}.${known ? ` The library had ${count(known)} already.` : ""}`);
    if (imported > 0) onAdded();
  };
  return (
    <Confirm title="Import corrections" verb="Import" action={send} onClose={onClose} shown={["", "corrections"]}>
      {(error) => (
        <FileInput
          size="xs"
          label="File"
          description="An export of corrections. Each goes to the pipeline that it names. If one is wrong, none is added."
          placeholder="Choose a JSON file"
          accept=".json,application/json"
          value={file}
          onChange={setFile}
          errorProps={{ style: { whiteSpace: "pre-wrap" } }}
          error={partsOf(error)
            .filter(({ field }) => !field || /^corrections\b/.test(field))
            .map(({ field, message }) => (field ? `${field}: ${message}` : message))
            .join("\n")}
        />
      )}
    </Confirm>
  );
}
