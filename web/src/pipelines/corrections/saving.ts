import { http, type Schemas, unwrap } from "../../api/client";

export type Correction = Schemas["Correction"];
export type Definition = Schemas["CorrectionDefinition"];

/** Saves a new correction, or one in the place of another. */
export function save(body: Definition, replaced?: Correction): Promise<Correction> {
  if (!replaced) return unwrap(http.POST("/api/corrections", { body }));
  return unwrap(http.PUT("/api/corrections/{id}", { params: { path: { id: replaced.id }, query: { version: replaced.version } }, body }));
}

export function preview(body: Definition, replacing: string | undefined, signal: AbortSignal): Promise<Schemas["CorrectionPreview"]> {
  return unwrap(http.POST("/api/correction-preview", { params: { query: { replacing } }, body, signal }));
}
