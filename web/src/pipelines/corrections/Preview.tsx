import { Button, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactElement, useEffect } from "react";
import { api, asProblem, refresh, type Schemas } from "../../api/client";
import { count, plural } from "../../ui/format";
import { otherErrors } from "../../ui/problems";
import { Notice, ProblemAlert } from "../../ui/states";
import { Dim } from "../Dim";
import { useLoad } from "../queries";
import { Amendments } from "./Amendments";
import { type Definition, preview } from "./saving";

interface PreviewState {
  /** While `busy`, it is of an earlier definition. */
  data?: Schemas["CorrectionPreview"];
  error?: unknown;
  busy: boolean;
}

const mostShown = 5;

/** Has the server try a definition once the typing pauses. It waits for one. */
export function usePreview(definition: Definition | undefined, replacing: string | undefined): PreviewState {
  const typed = definition ? JSON.stringify(definition) : "";
  const [settled] = useDebouncedValue(typed, 350);
  const { data, error, isFetching } = useQuery({
    queryKey: ["correction preview", replacing, settled],
    queryFn: ({ signal }) => preview(JSON.parse(settled), replacing, signal),
    enabled: settled !== "",
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  if (!definition) return { busy: false };
  const busy = isFetching || typed !== settled;
  return { data: error ? undefined : data, error: busy ? undefined : error, busy };
}

export function Preview({ pipeline, state, shown }: { pipeline: string; state: PreviewState; shown: string[] }): ReactElement {
  const { data, error, busy } = state;
  const needsRows = Boolean(error) && asProblem(error).status === 409;
  const idle = busy ? "Trying it…" : error ? "There is none until the error is mended." : "Fill in the form to see what it would do.";
  return (
    <Stack component="section" aria-label="Preview" aria-busy={busy} gap={6} mih={124}>
      <Text size="sm" aria-live="polite">
        <Text span inherit fw={500} mr="xs">
          Preview
        </Text>{" "}
        {data && !busy ? summary(data) : !needsRows && <Dim>{idle}</Dim>}
      </Text>
      {needsRows ? <DryRun pipeline={pipeline} reason={otherErrors(error, []).join(" ")} /> : <ProblemAlert error={error} shown={shown} />}
      {data && data.amendments.length > 0 && (
        <div style={{ opacity: busy ? 0.5 : 1 }}>
          <Amendments label="Previewed rows" passing="Would pass" items={data.amendments.slice(0, mostShown)} />
        </div>
      )}
    </Stack>
  );
}

function summary({ matched, changed, corrected, partial }: Schemas["CorrectionPreview"]): string {
  const scope = partial ? " It was tried on only the first failed rows." : "";
  if (matched === 0) return `It applies to no failed row of the last load.${scope}`;
  const verdict = corrected === undefined ? "only a load can tell which pass" : `${count(corrected)} would pass`;
  return `Matches ${plural(matched, "row")}: ${count(changed)} would change, and ${verdict}.${scope}`;
}

/** Makes the dry run from within the form, so that nothing typed is lost. */
function DryRun({ pipeline, reason }: { pipeline: string; reason: string }): ReactElement {
  const start = api.useMutation("post", "/api/pipelines/{name}/loads");
  const load = useLoad(start.data?.id);
  const ended = load.data?.ended;
  useEffect(() => {
    if (ended) void refresh();
  }, [ended]);
  return (
    <>
      <Notice>
        <Stack gap={6} align="start">
          <span>A preview needs the failed rows of a dry run, which commits nothing.</span>
          <Dim>{reason}</Dim>
          <Button
            loading={start.isPending || (start.isSuccess && !ended && !load.error)}
            onClick={() => start.mutate({ params: { path: { name: pipeline } }, body: { dryRun: true, reprocess: true } })}
          >
            Make a dry run
          </Button>
        </Stack>
      </Notice>
      <ProblemAlert error={start.error ?? load.error} />
    </>
  );
}
