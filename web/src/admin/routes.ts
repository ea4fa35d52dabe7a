import { lazy } from "react";
import type { Screen } from "../shell/screens";

export default [{ path: "/admin", view: lazy(() => import("./Admin")), needs: "listTokens" }] satisfies Screen[];
