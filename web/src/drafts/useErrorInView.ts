import { type RefObject, useEffect, useRef } from "react";

/** Scrolls to the first input that has been refused, since the button that sent it may be far away. */
export function useErrorInView<T extends HTMLElement>(error: unknown): RefObject<T | null> {
  const inputs = useRef<T>(null);
  useEffect(() => {
    if (error) inputs.current?.querySelector(".mantine-InputWrapper-error")?.scrollIntoView({ block: "nearest" });
  }, [error]);
  return inputs;
}
