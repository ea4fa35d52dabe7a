import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { Redirect } from "wouter";
import { http, unwrap } from "../../api/client";
import { useVocabulary } from "../../api/hooks";
import { useParam } from "../../ui/address";
import { path } from "../../ui/format";
import { Page } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { RuleForm } from "./RuleForm";

export default function EditRule(): ReactElement {
  const id = useParam("id");
  const words = useVocabulary();
  // An edit starts from a fresh copy, and keeps to that.
  const query = useQuery({
    queryKey: ["rule-to-edit", id],
    queryFn: () => unwrap(http.GET("/api/rules/{id}", { params: { path: { id } } })),
    staleTime: "static",
    gcTime: 0,
  });
  if (query.data?.state === "draft") return <Redirect to={path`/drafts/${query.data.id}`} replace />;
  return (
    <Page
      title="Edit rule"
      under={[
        ["Rules", "/rules"],
        [query.data?.name ?? id, path`/rules/${id}`],
      ]}
    >
      <Loaded query={query}>
        {(rule) => (
          <Loaded query={words}>
            {(vocabulary) => rule.definition && <RuleForm vocabulary={vocabulary} first={rule.definition} rule={rule} />}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}
