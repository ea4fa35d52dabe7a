import { test as base, expect, type Page } from "@playwright/test";
import axe from "axe-core";
import { Server } from "./server";

export { expect };

export type Role = "viewer" | "analyst" | "admin";

interface Rig {
  /** A server that the test has yet to start. */
  server: Server;
  /** Signs in with a new token, whose name is its role, and opens a view. It returns the token's id. */
  open: (role: Role, path: string) => Promise<string>;
  /** The statuses of the refusals that the test brings about. Chromium logs each as an error, and no other error may be logged. */
  refusals: Set<number>;
}

export const test = base.extend<Rig>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern.
  server: async ({}, use) => {
    const server = new Server();
    await use(server);
    await server.stop();
  },
  refusals: [
    async ({ page, server: _ }, use) => {
      const refusals = new Set<number>();
      const errors: string[] = [];
      page.on("console", (message) => message.type() === "error" && errors.push(`${message.text()} at ${message.location().url}`));
      page.on("pageerror", (error) => errors.push(String(error.stack ?? error)));
      await use(refusals);
      await page.close();
      expect(errors.filter((error) => !refusals.has(Number(/^Failed to load resource.* status of (\d+)/.exec(error)?.[1])))).toEqual([]);
    },
    { auto: true },
  ],
  open: async ({ page, server }, use) => {
    await use(async (role, path) => {
      const { id, token } = await server.api("POST /tokens", { name: role, role });
      await page
        .context()
        .setStorageState({ cookies: [], origins: [{ origin: server.url, localStorage: [{ name: "assay.token", value: token }] }] });
      await page.goto(server.url + path);
      return id;
    });
  },
});

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const rowsOf = (page: Page, table: string) => page.getByRole("table", { name: table, exact: true }).locator("tbody tr");

async function faults(page: Page) {
  const { violations } = await page.evaluate(() => (globalThis as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)}: ${failureSummary}`));
}

/**
 * Holds the screen as it stands to axe in both themes, and to a phone's width. Call it for each screen, empty and full.
 * If ASSAY_SHOTS names a folder, it also saves a picture in each theme and at each width.
 */
export async function inspect(page: Page, name: string) {
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  await expect(page.locator("[aria-busy=true], [data-loading]")).toHaveCount(0);
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  const shots = process.env.ASSAY_SHOTS;
  const views = [
    ["dark", 390],
    ...(shots
      ? ([
          ["light", 390],
          ["dark", 1280],
        ] as const)
      : []),
    ["light", 1280],
  ] as const;
  for (const [colorScheme, width] of views) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", colorScheme);
    await expect.poll(() => faults(page), { message: `${name}, ${colorScheme}, ${width}`, timeout: 5000 }).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), `${name} is wider than the window`).toBeLessThanOrEqual(width);
    if (shots) await page.screenshot({ path: `${shots}/${name}-${colorScheme}-${width}.png`, fullPage: true });
  }
}
