import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { http, refresh, type Schemas, unwrap } from "../api/client";
import { path } from "../ui/format";
import { complain } from "../ui/problems";

/** Makes a draft of a custom rule, and opens it. */
export function useDuplicate(id: string): UseMutationResult<Schemas["Rule"], unknown, void> {
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: () => unwrap(http.POST("/api/rules/{id}/duplicate", { params: { path: { id } }, body: {} })),
    onSuccess: (draft) => {
      navigate(path`/drafts/${draft.id}`);
      void refresh();
    },
    onError: complain,
  });
}
