import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { http, type Schemas, unwrap } from "../../api/client";
import { partsOf } from "../../ui/problems";
import type { Definition } from "../definition";

export interface Judgement {
  /** The name that the rule would be given. */
  name?: string;
  problems: Schemas["FieldError"][];
  /** The rest is of what the form held a moment ago. */
  pending: boolean;
  /** Is there if the server could not be asked. */
  retry?: () => void;
}

/** Asks the server what saving would come to, once the typing pauses. */
export function useJudgement(definition: Definition, replacing?: string): Judgement {
  const text = JSON.stringify(definition);
  const [settled] = useDebouncedValue(text, 250);
  const body: Definition = JSON.parse(settled);
  const check = useQuery({
    queryKey: ["rule-check", replacing, settled],
    queryFn: () => unwrap(http.POST("/api/rule-check", { params: { query: { replacing } }, body })),
    enabled: Boolean(body.entity),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return {
    name: check.data?.name,
    problems: check.error ? partsOf(check.error) : (check.data?.problems ?? []),
    pending: text !== settled || check.isPlaceholderData || check.isLoading,
    retry: check.error ? () => void check.refetch() : undefined,
  };
}
