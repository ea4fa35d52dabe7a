import { useQuery } from "@tanstack/react-query";
import { everyPage, http } from "../../api/client";
import type { Load } from "../loads";
import { useLoads } from "../queries";
import type { Amendment } from "./Amendments";
import { type Correction, type Definition, preview } from "./saving";

/** Each preview is a job for the server. */
const mostPreviews = 20;

interface Saved {
  /** The enabled corrections of the field, the oldest first. */
  corrections: Correction[];
  /** What they will do, by `placeOf`. */
  foreseen?: Map<string, Amendment>;
  /** They may change rows that `foreseen` lacks. */
  partial: boolean;
  busy: boolean;
  error: unknown;
}

export function placeOf(file: string | null | undefined, row: string | number | null | undefined): string {
  return `${row}:${file ?? ""}`;
}

/** The saved corrections of one field under one check, and what the server says that they will do to a load's failed rows. */
export function useSaved(load: Load, { pipeline, entity, rule, field }: Definition): Saved {
  const list = useQuery({
    queryKey: ["corrections", pipeline, rule],
    queryFn: () => everyPage((query) => http.GET("/api/corrections", { params: { query: { ...query, pipeline, rule } } })),
  });
  const standing = (list.data ?? []).filter(({ definition, idle }) => !definition.disabled && !idle);
  const corrections = standing.filter(({ definition }) => definition.field === field && (definition.entity ?? entity) === entity);
  const asked = corrections.slice(-mostPreviews);
  // A preview is always of the last load, and a committed one has kept no rows.
  const previewable = useLoads(pipeline, 1).data?.items[0]?.id === load.id && !load.committed;
  const previews = useQuery({
    queryKey: ["saved previews", load.id, entity, rule, field, standing.map(({ id, version }) => `${id}@${version}`).join()],
    queryFn: async ({ signal }) => {
      const answers = [];
      for (const { id, definition } of asked) answers.push(await preview(definition, id, signal));
      return answers.filter((answer) => answer.load === load.id);
    },
    enabled: previewable && asked.length > 0,
    staleTime: "static",
    gcTime: 0,
  });
  const answers = previewable ? previews.data : undefined;
  return {
    corrections,
    foreseen:
      answers && new Map(answers.flatMap(({ amendments }) => amendments.map((made) => [placeOf(made.file, made.row), made] as const))),
    partial: Boolean(
      answers && (asked.length < corrections.length || answers.some((one) => one.partial || one.matched > one.amendments.length)),
    ),
    busy: list.isPending || previews.isFetching,
    error: list.error ?? previews.error,
  };
}
