import { lazy } from "react";
import type { Screen } from "../shell/screens";

export default [
  { path: "/pipelines", view: lazy(() => import("./pipeline/PipelinesPage")) },
  { path: "/pipelines/:name", view: lazy(() => import("./pipeline/PipelinePage")) },
  { path: "/loads/:id", view: lazy(() => import("./load/LoadPage")) },
  { path: "/loads/:id/checks/:run", view: lazy(() => import("./corrections/CheckPage")) },
] satisfies Screen[];
