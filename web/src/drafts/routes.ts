import { lazy } from "react";
import type { Screen } from "../shell/screens";

export default [
  { path: "/drafts", view: lazy(() => import("./Drafts")) },
  { path: "/drafts/new", view: lazy(() => import("./NewDraft")), needs: "draftFromTemplate" },
  { path: "/drafts/:id/deploy", view: lazy(() => import("./Deploy")), needs: "deployRule" },
  { path: "/drafts/:id", view: lazy(() => import("./Draft")) },
] satisfies Screen[];
