import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { button, expect, inspect, rowsOf, test } from "./rig";

const things = "entities:\n  things: {source: things.csv, key: [id]}\n";

async function act(page: Page, name: string) {
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name }).click();
}

async function saved(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await file.path(), "utf8");
}

test("the list is filtered and searched, and its address says how", async ({ page, server, open }) => {
  await server.start();
  await server.run();
  await server.api("POST /rules/prices-are-positive/disable", { reason: "Prices are under review" });
  await open("analyst", "/rules");
  const rows = rowsOf(page, "Rules");
  await expect(rows).toHaveCount(19);
  await expect(rows.filter({ hasText: "Invalid Foreign Keys" }).getByRole("img")).toHaveAccessibleName("From the oldest: critical");
  await expect(rows.filter({ hasText: "Prices are positive" })).toContainText("Last: critical");
  await expect(button(page, "Critical 5")).toBeVisible();
  await expect(button(page, "Disabled 1")).toBeVisible();
  await inspect(page, "rules-list");
  expect(await page.getByRole("table").evaluate((table) => table.scrollWidth - (table.parentElement?.clientWidth ?? 0))).toBe(0);

  await page.getByLabel("Entity", { exact: true }).selectOption("orders");
  await page.getByRole("button", { name: /^Critical/ }).click();
  await page.getByRole("button", { name: /^Moderate/ }).click();
  const { total } = await server.api("GET /rule-counts?entity=orders&status=FAILED_CRITICAL,FAILED_MODERATE");
  await expect(rows).toHaveCount(total);
  await expect(rows.filter({ hasText: "Statuses are known" })).toContainText("Moderate");
  await page.getByLabel("Search rules").fill("foreign");
  await expect(page).toHaveURL(/entity=orders&status=FAILED_CRITICAL&status=FAILED_MODERATE&search=foreign$/);
  await page.reload();
  await expect(rows).toHaveText([/Invalid Foreign Keys in orders/]);
  await page.getByLabel("Last run").selectOption("Not for 24 hours");
  await button(page, "Show all rules").click();
  await page.getByLabel("State").selectOption("Disabled");
  await expect(rows).toHaveText([/Prices are positive/]);
});

test("a long list comes in pages", async ({ page, server, open }) => {
  const rules = Array.from({ length: 1000 }, (_, i) => `  - {name: Rule ${1000 + i}, entity: things, kind: unique}\n`);
  await server.start({ "assay.yaml": `${things}rules:\n${rules.join("")}`, "things.csv": "id\n1\n" });
  await open("viewer", "/rules");
  await expect(button(page, "All 1,000")).toBeVisible();
  await expect(rowsOf(page, "Rules")).toHaveCount(50);
  await button(page, "Next").click();
  await expect(rowsOf(page, "Rules").first()).toContainText("Rule 1050");
  await page.getByLabel("Search rules").fill("rule 1007");
  await expect(rowsOf(page, "Rules")).toHaveText([/Rule 1007/]);
});

test("an empty project gets its missing foreign key rules", async ({ page, server, open }) => {
  const project = "entities:\n  things: {source: things.csv, key: [id], fields: {part_of: {references: things}}}\n";
  await server.start({ "assay.yaml": project, "things.csv": "id,part_of\n1,1\n" });
  await open("analyst", "/rules");
  await expect(page.getByText("No rules yet")).toBeVisible();
  await inspect(page, "rules-list-empty");
  await button(page, "New rule").click();
  await page.getByRole("menuitem", { name: "Add missing foreign key rules" }).click();
  await button(page, "Add rules").click();
  await expect(rowsOf(page, "Rules")).toHaveText([/Invalid Foreign Keys in things/]);
});

test("a rule is stopped, disabled, enabled, published and deleted", async ({ page, server, open, refusals }) => {
  refusals.add(422).add(404);
  await server.start();
  const { id } = await server.api("POST /rules", { name: "Has a SKU", entity: "orders", kind: "not_null", fields: ["sku"] });
  // The run of an outside job lasts until something ends it.
  const run = await server.api(`POST /rules/${id}/outside-runs`, {});
  await open("analyst", `/rules/${id}`);
  await button(page, "Stop").click();
  await expect(rowsOf(page, "Runs")).toHaveText([/Aborted/]);

  await act(page, "Disable");
  await button(page, "Disable").click();
  await expect(page.getByLabel("Reason")).toHaveAccessibleDescription(/say why/);
  await page.getByLabel("Reason").fill("The export is broken");
  await page.keyboard.press("Enter");
  await expect(page.getByText("This rule is disabled: The export is broken")).toBeVisible();
  await expect(button(page, "Run")).toHaveCount(0);
  await button(page, "Enable").click();
  await expect(button(page, "Run")).toBeVisible();

  await act(page, "Publish");
  await page.getByText("rules/has-a-sku.yaml").click();
  await inspect(page, "rules-publish");
  expect(await saved(page, "Download zip")).toContain("rules/has-a-sku.yaml");

  await act(page, "Delete");
  await button(page, "Delete").click();
  await expect(rowsOf(page, "Rules")).toHaveCount(19);
  await page.goto(`${server.url}/rules/${id}`);
  await expect(page.getByRole("alert")).toContainText("Not found");
  await page.goto(`${server.url}/runs/${run.id}`);
  await expect(page.getByRole("heading", { name: "Run of Has a SKU" })).toBeVisible();
});

test("publishing writes the files in dev mode", async ({ page, server, open }) => {
  server.put("assay.yaml", things);
  server.put("things.csv", "id\n1\n");
  await server.serve({}, ["--dev"]);
  await server.api("POST /rules", { name: "Once", entity: "things", kind: "unique" });
  await open("analyst", "/rules/once");
  await act(page, "Publish");
  await button(page, "Write files").click();
  await expect(page.getByText("Wrote rules/once.yaml.")).toBeVisible();
  expect(readFileSync(join(server.dir, "rules/once.yaml"), "utf8")).toContain("kind: unique");
});

test("a viewer reads history and the runs of a load, and sees no action that it may not take", async ({ page, server, open }) => {
  await server.start();
  const name = "Invalid Foreign Keys in orders";
  const [first] = await server.run(name);
  for (const orphans of [4, 9, 2]) {
    const header = readFileSync(join(server.dir, "data/orders-2026-03.csv"), "utf8").split("\n")[0];
    const lines = Array.from({ length: orphans }, (_, i) => `${9000 + i},${500 + i},,1,1,1,paid,,`);
    server.put("data/orders-2026-05.csv", [header, ...lines].join("\n"));
    await server.run(name);
  }
  await open("viewer", "/rules");
  await expect(rowsOf(page, "Rules")).toHaveCount(19);
  await expect(button(page, "New rule")).toHaveCount(0);
  await page.getByRole("link", { name }).click();
  await expect(page.getByRole("img", { name: /^Failed rows/ })).toHaveAccessibleName(/3 failed.* 7 failed.* 12 failed.* 5 failed/);
  await expect(rowsOf(page, "result")).toHaveCount(4);
  await inspect(page, "rules-rule");
  await expect(page.locator("a, button").filter({ hasText: /^(Edit|Run|Enable|Stop)$/ })).toHaveCount(0);
  await expect(button(page, "More actions")).toHaveCount(0);
  await rowsOf(page, "Runs").last().getByRole("button").click();
  await expect(page).toHaveURL(new RegExp(`run=${first.id}`));
  await expect(rowsOf(page, "result")).toHaveCount(2);
  await page.goto(`${server.url}/rules/${first.ruleId}/edit`);
  await expect(page.getByText("Your role may not use this page")).toBeVisible();

  const load = await server.load("newsletter");
  const { items } = await server.api("GET /runs?entity=subscribers");
  await page.goto(`${server.url}/runs/${items.find(({ kind }: { kind: string }) => kind === "contract").id}`);
  await expect(page.getByRole("link", { name: load.id })).toHaveAttribute("href", `/loads/${load.id}`);
  await inspect(page, "rules-run");
});

test("markup in a name, a cell and an error shows as text", async ({ page, server, open }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await server.start({ "assay.yaml": things, "things.csv": `id,note\n1,${markup}\n` });
  await server.api("POST /rules", { id: "cell", name: markup, entity: "things", kind: "length", field: "note", max: 3 });
  await server.api("POST /rules", { id: "error", name: "Absent", entity: "things", kind: "not_null", fields: [markup] });
  await server.run();
  await open("viewer", "/rules");
  await page.getByRole("link", { name: markup }).click();
  await expect(page.getByRole("heading", { name: markup })).toBeVisible();
  await expect(page.getByRole("cell", { name: markup, exact: true })).toBeVisible();
  await expect(page.locator("main img")).toHaveCount(0);
  await page.goto(`${server.url}/runs/error`);
  await expect(page.getByRole("status").filter({ hasText: markup })).toBeVisible();
  await expect(page.locator("main img")).toHaveCount(0);
  await page.getByRole("link", { name: "Open rule" }).click();
  await expect(rowsOf(page, "Runs")).toHaveText([/Error/]);
});
