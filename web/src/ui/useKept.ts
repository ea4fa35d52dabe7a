import { type Dispatch, type SetStateAction, useEffect, useState } from "react";

/** State that outlasts a reload of its tab, and a visit to the sign-in provider. Leaving the form within the app forgets it. */
export function useKept<T>(key: string, fresh: () => T): [T, Dispatch<SetStateAction<T>>] {
  const name = `assay.form.${key}`;
  const [first] = useState(fresh);
  const [value, setValue] = useState<T>(() => JSON.parse(sessionStorage.getItem(name) ?? "null") ?? first);
  useEffect(() => {
    if (value !== first) sessionStorage.setItem(name, JSON.stringify(value));
    return () => sessionStorage.removeItem(name);
  }, [name, value, first]);
  return [value, setValue];
}
