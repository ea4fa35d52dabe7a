import { readFileSync } from "node:fs";
import { button, expect, inspect, rowsOf, test } from "./rig";

test("a foreign key rule is created and run, and its grouped result is read", async ({ page, server, open }) => {
  await server.start();
  await open("analyst", "/rules");
  await button(page, "New rule").click();
  await page.getByRole("menuitem", { name: /^Foreign key rule/ }).click();
  const save = button(page, "Save");
  await expect(save).toHaveAccessibleDescription("Choose an entity.");
  await page.getByRole("combobox", { name: "Entity" }).click();
  await page.getByRole("option", { name: "orders" }).click();
  await page.getByLabel("Only those selected").check();
  await expect(save).toHaveAccessibleDescription("Select at least one reference.");
  await expect(save).toBeDisabled();
  await page.getByLabel("Search references").fill("custom");
  await expect(page.getByRole("checkbox")).toHaveCount(1);
  await page.getByRole("checkbox", { name: "customer_id" }).check();
  await page.getByLabel("Search references").clear();
  await page.getByLabel("Time window").check();
  await page.getByLabel("Updated within").fill("soon");
  await expect(page.getByLabel("Updated within")).toHaveAccessibleDescription(/"soon" is not a duration/);
  await inspect(page, "rules-foreign-key");
  await page.getByLabel("Full dataset").check();
  await page.getByLabel("Name", { exact: true }).fill("Orders have customers");
  await page.getByLabel("Schedule").selectOption("Every day");
  await save.click();

  await expect(page.getByText("No runs yet")).toBeVisible();
  await expect(page.getByText("Daily at 06:00 (Europe/Berlin)")).toBeVisible();
  await inspect(page, "rules-rule-empty");
  await button(page, "Run").click();
  await expect(rowsOf(page, "result").getByRole("cell")).toHaveText(["customer_id", "199", "2"]);
  await page.getByRole("tab", { name: "rows" }).click();
  await expect(page).toHaveURL(/table=rows/);
  await expect(rowsOf(page, "rows")).toHaveCount(2);
  await button(page, "Open in Jupyter").click();
  await expect(page.getByRole("dialog")).toContainText("export?table=rows");
  const [notebook] = await Promise.all([page.waitForEvent("download"), button(page, "Download notebook").click()]);
  expect(JSON.parse(readFileSync(await notebook.path(), "utf8")).nbformat).toBe(4);
});

test("a built-in rule is previewed and saved, with the server's message beside its field", async ({ page, server, open }) => {
  await server.start();
  await open("analyst", "/rules/new/built-in?entity=orders");
  await page.getByLabel("Kind").selectOption("Range");
  await page.getByRole("combobox", { name: "Field" }).fill("total");
  await page.getByLabel("Maximum").fill("plenty");
  await expect(page.getByLabel("Maximum")).toHaveAccessibleDescription(/"plenty": write a number/);
  await expect(page.getByLabel("Maximum")).toHaveValue("plenty");
  await expect(button(page, "Save")).toBeDisabled();
  await page.getByLabel("Maximum").fill("150");
  await button(page, "Preview").click();
  await expect(rowsOf(page, "result").first()).toContainText("150");
  await inspect(page, "rules-built-in");
  await page.getByLabel("Kind").selectOption("Accepted values");
  await page.getByRole("combobox", { name: "Field" }).fill("status");
  for (const value of ["paid", "Paid", "paid, late"]) {
    await page.getByPlaceholder("Type a value").pressSequentially(value);
    await page.keyboard.press("Enter");
  }
  await page.getByLabel("Name", { exact: true }).fill("Paid");
  await expect(page.getByText("has changed since the last preview")).toBeVisible();
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { name: "Paid" })).toBeVisible();
  const { definition } = await server.api("GET /rules/paid");
  expect(definition).toMatchObject({ kind: "accepted_values", field: "status", values: ["paid", "Paid", "paid, late"] });
});

test("an edit that comes second keeps what was typed, even through a reload, and is merged", async ({ page, server, open, refusals }) => {
  refusals.add(409);
  await server.start();
  const rule = "/rules/orders-ship-after-they-are-placed";
  await server.run("Orders ship after they are placed");
  const { definition, version } = await server.api(`GET ${rule}`);
  await open("analyst", `${rule}/edit`);
  await page.getByLabel("Tolerance").fill("3");
  await server.api(`PUT ${rule}?version=${version}`, { ...definition, severity: "moderate" });
  await page.reload();
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("admin changed this rule while you were editing (severity)");
  await expect(page.getByLabel("Tolerance")).toHaveValue("3");
  await inspect(page, "rules-conflict");
  await button(page, "Merge my changes").click();
  await button(page, "Save").click();
  await expect(page.getByText("edited since this run")).toBeVisible();
  expect((await server.api(`GET ${rule}`)).definition).toEqual({ ...definition, severity: "moderate", tolerance: "3" });
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test("a custom rule keeps its code through an edit, and is duplicated", async ({ page, server, open }) => {
  await server.start();
  const { id } = (await server.api("GET /rules?kind=custom")).items[0];
  const { definition } = await server.api(`GET /rules/${id}`);
  await server.run(id);
  await open("analyst", `/rules/${id}`);
  await expect(rowsOf(page, "result").first()).toBeVisible();
  await expect(page.getByText("edited since this run")).toHaveCount(0);
  await page.getByRole("link", { name: "Edit" }).click();
  await button(page, "Add argument").click();
  await page
    .getByRole("combobox", { name: /^Name of argument/ })
    .last()
    .fill("region");
  await page.getByLabel("Value of region").fill("north");
  await inspect(page, "rules-edit-custom");
  await button(page, "Save").click();
  await expect(page.getByText("Argument region")).toBeVisible();
  await expect(page.getByText("edited since this run")).toBeVisible();
  expect((await server.api(`GET /rules/${id}`)).definition).toMatchObject({ ...definition, args: { ...definition.args, region: "north" } });
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Duplicate" }).click();
  await expect(page).toHaveURL(/\/drafts\/./);
  expect((await server.api("GET /rules?state=draft")).items).toHaveLength(1);
});
