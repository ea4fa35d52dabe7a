// Takes the README's pictures: `make screenshots`.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { expect, test } from "../tests/rig";

const root = resolve(import.meta.dirname, "../..");

test("screenshots", async ({ page, server, open }) => {
  execFileSync(`${root}/scripts/example-history`, [server.dir], { stdio: "inherit" });
  await server.serve();
  const take = async (name: string, shown: string): Promise<void> => {
    await expect(page.getByText(shown).filter({ visible: true }).first()).toBeVisible();
    await page.waitForLoadState("networkidle");
    await page.screenshot({ path: `${root}/docs/images/${name}.png`, caret: "hide" });
  };
  await open("analyst", "/rules");
  await take("rules", "Totals add up");
  await page.goto(`${server.url}/rules/totals-add-up`);
  await take("rule", "the expression is false");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`${server.url}/entities`);
  await take("health", "customer_id");
});
