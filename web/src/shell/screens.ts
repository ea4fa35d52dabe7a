import type { ComponentType } from "react";
import type { Operation } from "../api/hooks";

export interface Screen {
  /** Within a folder, the first that fits an address is shown. */
  path: string;
  /** Make it with React's `lazy`, so that its code is loaded when it is first shown. */
  view: ComponentType;
  /** The operation without which the screen is of no use. */
  needs?: Operation;
}

/** Each folder of screens lists its own in routes.ts. */
export const screens: Screen[] = Object.values(import.meta.glob<Screen[]>("../*/routes.ts", { eager: true, import: "default" })).flat();
