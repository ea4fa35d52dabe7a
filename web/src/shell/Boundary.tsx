import { Button } from "@mantine/core";
import { Component, type ReactNode } from "react";
import { Empty } from "../ui/states";

/** Shows what has broken a screen. Most often the server has been upgraded, and no longer has this version's code. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Empty title="This page cannot be shown" action={<Button onClick={() => location.reload()}>Reload</Button>}>
        {String(this.state.error)}
      </Empty>
    );
  }
}
