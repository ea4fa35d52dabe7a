import { readFileSync } from "node:fs";
import { expect, inspect, test } from "./rig";

test("health leads to the failing entity, and to a file of its failed rows", async ({ page, server, open }) => {
  await server.start();
  await server.run("Totals add up", "Order ids are unique", "Invalid Foreign Keys in orders", "Customer ids are unique");
  await server.run("The export is complete", "Products keep their schema");
  await open("analyst", "/entities");
  const entities = page.getByRole("table", { name: "Entities" });
  const orders = entities.getByRole("row", { name: /orders/ });
  await expect(orders).toContainText("Critical3 of 9");
  await expect(orders.getByRole("img")).toHaveAccessibleName("From the oldest: critical, critical");
  await expect(entities.getByRole("row", { name: /products/ }).getByRole("img")).toHaveAccessibleName(/awaiting run$/);
  await expect(entities.getByRole("row").last()).not.toContainText("Critical");
  const graph = page.getByRole("region", { name: "References" });
  await expect(graph.getByRole("link", { name: "sku: Broken: 1 value, from orders to products" })).toHaveAttribute("href", /^\/runs\/\w+$/);
  await expect(graph).toContainText("2 broken, 1 not checked, 0 sound");
  await inspect(page, "entities-health");

  await graph.getByRole("link", { name: "orders: Critical" }).press("Enter");
  const rules = page.getByRole("table", { name: "Rules" });
  await expect(rules.getByRole("row").nth(1)).toContainText("Critical");
  await expect(rules.getByRole("link", { name: "Totals add up", exact: true })).toHaveAttribute("href", "/rules/totals-add-up");
  await inspect(page, "entities-rules");
  await rules.getByRole("link", { name: "Failed rows of Totals add up" }).click();
  await page.reload();
  await expect(page.getByRole("table", { name: "Failed rows" }).getByRole("row")).toHaveCount(3);
  await inspect(page, "entities-rows");
  await page.getByRole("button", { name: "Download" }).click();
  const saved = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "CSV" }).click();
  const lines = readFileSync(await (await saved).path(), "utf8")
    .trim()
    .split(/\r?\n/);
  expect(lines).toEqual([
    expect.stringContaining("file,row,id,total,quantity,unit_price,reason"),
    expect.stringContaining("orders-2026-0"),
    expect.stringContaining("orders-2026-0"),
  ]);
});

test("running all rules settles an entity's status and its references", async ({ page, server, open }) => {
  await server.start({
    "assay.yaml": `
entities:
  staff: {source: staff.csv, key: [id], fields: {boss: {references: staff}, team: {references: teams}}}
  teams: {source: teams.csv, key: [id], fields: {lead: {references: staff}}}
rules:
  - {entity: staff, kind: foreign_key}
`,
    "staff.csv": "id,boss,team\n1,1,a\n2,1,b\n",
    "teams.csv": "id,lead\na,1\n",
  });
  await open("analyst", "/entities/staff");
  const references = page.getByRole("table", { name: "References" });
  await expect(references.getByText("Not checked")).toHaveCount(2);
  await page.getByRole("button", { name: "Run all" }).click();
  await expect(references.getByRole("row", { name: /team/ })).toContainText("Broken: 1 value");
  await expect(references.getByRole("row", { name: /boss/ })).toContainText("Sound");
  await page.getByRole("navigation", { name: "Breadcrumbs" }).getByRole("link").click();
  await expect(page.getByRole("link", { name: "staff: Critical" })).toBeVisible();
  await expect(page.getByRole("link", { name: "teams: No rules" })).toBeVisible();
  await inspect(page, "entities-cycle");
});

test("200 entities are paged, and a search narrows the list and the graph", async ({ page, server, open }) => {
  const entities = Array.from({ length: 200 }, (_, i) => {
    const fields = i % 20 ? `, fields: {up: {references: table_${i - 1 - ((i % 20) >> 1)}}}` : "";
    return `  table_${i}: {source: a.csv, key: [id]${fields}}`;
  });
  await server.start({ "assay.yaml": `entities:\n${entities.join("\n")}\n`, "a.csv": "id,up\n1,1\n" });
  await open("viewer", "/entities");
  const rows = page.getByRole("table", { name: "Entities" }).getByRole("row");
  const nodes = page.getByRole("region", { name: "References" }).getByRole("link");
  await expect(rows).toHaveCount(26);
  await page.getByRole("button", { name: "Draw all 190" }).click();
  await expect(nodes).toHaveCount(200);
  await page.getByRole("button", { name: "Next" }).click();
  await expect(rows.nth(1)).not.toContainText("table_0");
  await page.getByRole("searchbox").fill("table_199");
  await expect(rows).toHaveCount(2);
  await expect(nodes).toHaveCount(2);
  await page.getByLabel("Only broken").check();
  await page.reload();
  await expect(page.getByText("No references match")).toBeVisible();
  await expect(rows).toHaveCount(2);
});

test("no entities, and an entity that is not there, say so", async ({ page, server, open, refusals }) => {
  refusals.add(404);
  await server.start({ "assay.yaml": "entities: {a: {source: a.csv}}\n", "a.csv": "id\n1\n" });
  await server.api("DELETE /entities/a");
  await open("viewer", "/entities");
  await expect(page.getByText("No entities yet")).toBeVisible();
  await inspect(page, "entities-none");
  await page.goto(`${server.url}/entities/nothing`);
  await expect(page.getByRole("alert")).toContainText("Not found");
});

test("a name with a slash is told from one that spells a slash", async ({ page, server, open }) => {
  await server.start({ "assay.yaml": 'entities: {"a/b": {source: a.csv}, "a%2Fb": {source: a.csv}}\n', "a.csv": "id\n1\n" });
  await open("viewer", "/entities");
  for (const name of ["a/b", "a%2Fb"]) {
    await page.getByRole("link", { name, exact: true }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
    await page.goBack();
  }
});
