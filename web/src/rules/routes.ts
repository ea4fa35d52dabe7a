import { lazy } from "react";
import type { Screen } from "../shell/screens";

export default [
  { path: "/rules", view: lazy(() => import("./list/RuleList")) },
  { path: "/rules/new/foreign-key", view: lazy(() => import("./form/NewForeignKey")), needs: "createRule" },
  { path: "/rules/new/built-in", view: lazy(() => import("./form/NewBuiltIn")), needs: "createRule" },
  { path: "/rules/:id/edit", view: lazy(() => import("./form/EditRule")), needs: "updateRule" },
  { path: "/rules/:id", view: lazy(() => import("./rule/RulePage")) },
  { path: "/runs/:id", view: lazy(() => import("./run/RunPage")) },
] satisfies Screen[];
