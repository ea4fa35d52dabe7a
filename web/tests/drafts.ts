import type { Locator, Page } from "@playwright/test";
import { Assistant } from "./assistant";
import { test as base } from "./rig";
import type { Server } from "./server";

export const test = base.extend<{ assistant: Assistant }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern.
  assistant: async ({}, use) => {
    const assistant = new Assistant();
    await use(assistant);
    assistant.stop();
  },
});

export const passing = "function map(objs, run) {\n  return { details: [] };\n}\n";

export async function draft(server: Server, text = passing, more = {}, script = {}): Promise<string> {
  const definition = { name: "Towns are known", entity: "customers", kind: "custom", script: { language: "javascript", text, ...script } };
  return (await server.api("POST /rules", { ...definition, ...more })).id;
}

export async function saveElsewhere(server: Server, id: string, text: string): Promise<void> {
  const { version, definition } = await server.api(`GET /rules/${id}`);
  await server.api(`PUT /rules/${id}?version=${version}`, { ...definition, script: { ...definition.script, text } });
}

export async function savedCode(server: Server, id: string): Promise<string> {
  return (await server.api(`GET /rules/${id}`)).definition.script.text;
}

export const code = (page: Page): Locator => page.getByRole("textbox", { name: "Code", exact: true });
export const saveState = (page: Page): Locator => page.getByRole("status", { name: "Save state" });
export const runLine = (page: Page): Locator => page.getByRole("status", { name: "Run", exact: true });

export async function write(page: Page, text: string): Promise<void> {
  await code(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function choose(page: Page, label: string, option: string): Promise<void> {
  await page.getByRole("combobox", { name: label, exact: true }).click();
  await page.getByRole("listbox").getByRole("option", { name: option, exact: true }).click();
}
