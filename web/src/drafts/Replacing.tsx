import { Select, Text } from "@mantine/core";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { api, everyPage, http, type Schemas } from "../api/client";
import { Empty, Loaded } from "../ui/states";
import { Comparison } from "./Comparison";
import { type Custom, isCustom, toWork } from "./work";

/** The rule to replace. It does not change under the user's eyes, since its version is sent as the one that was seen. */
export function useTarget(id: string | null): UseQueryResult<Schemas["Rule"], Schemas["Problem"]> {
  const options = { enabled: Boolean(id), refetchOnWindowFocus: false, refetchOnReconnect: false };
  return api.useQuery("get", "/api/rules/{id}", { params: { path: { id: id ?? "" } } }, options);
}

interface ReplacingProps {
  draft: Custom;
  id: string | null;
  onChange: (id: string | null) => void;
  error?: string;
}

export function Replacing({ draft, id, onChange, error }: ReplacingProps): ReactElement {
  const rules = useQuery({
    queryKey: ["drafts", "replaceable"],
    queryFn: () => everyPage((paging) => http.GET("/api/rules", { params: { query: { ...paging, kind: ["custom"] } } })),
  });
  const target = useTarget(id);
  return (
    <>
      <Loaded query={rules}>
        {(found) =>
          found.length === 0 ? (
            <Empty title="No custom rule has been deployed" />
          ) : (
            <Select
              label="Rule to replace"
              description="It keeps its name, description, schedule, recipients and history."
              placeholder="Choose one"
              searchable
              limit={100}
              allowDeselect={false}
              nothingFoundMessage="No such custom rule"
              data={found.map((rule) => ({ value: rule.id, label: rule.name }))}
              value={id}
              onChange={onChange}
              error={error}
            />
          )
        }
      </Loaded>
      {id && (
        <Loaded query={target}>
          {(rule) =>
            isCustom(rule) && (
              <>
                <Text size="sm" c="dimmed">
                  Lines with − are deployed now, and lines with + take their place.
                </Text>
                <Comparison
                  before={toWork(rule.definition)}
                  after={{ ...toWork(draft.definition), name: rule.name }}
                  language={draft.definition.script.language}
                />
              </>
            )
          }
        </Loaded>
      )}
    </>
  );
}
