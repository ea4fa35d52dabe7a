import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { asProblem, http, refresh, type Schemas, unwrap } from "../../api/client";
import { path } from "../../ui/format";
import type { Definition } from "../definition";

type Rule = Schemas["Rule"];

/** Saves a new rule, or an edit of `base`, and opens it. If another edit came first, `onConflict` is given the rule as it now is. */
export function useSaving(base: Rule | undefined, onConflict: (newer: Rule) => void): UseMutationResult<Rule, Error, Definition> {
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: (body: Definition) =>
      unwrap(
        base
          ? http.PUT("/api/rules/{id}", { params: { path: { id: base.id }, query: { version: base.version } }, body })
          : http.POST("/api/rules", { body }),
      ),
    onSuccess: ({ id }) => {
      navigate(path`/rules/${id}`, { replace: true });
      void refresh();
    },
    onError: async (error) => {
      if (!base || asProblem(error).status !== 409) return;
      // A name that is taken is a 409 too.
      const { data } = await http.GET("/api/rules/{id}", { params: { path: { id: base.id } } });
      if (data && data.version !== base.version) onConflict(data);
    },
  });
}
