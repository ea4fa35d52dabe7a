import { lazy } from "react";
import type { Screen } from "../shell/screens";

export default [
  { path: "/entities", view: lazy(() => import("./health/HealthPage")) },
  { path: "/entities/:name", view: lazy(() => import("./EntityPage")) },
] satisfies Screen[];
