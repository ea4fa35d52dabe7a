import { choose, code, draft, passing, runLine, savedCode, saveElsewhere, test, write } from "./drafts";
import { button, expect, inspect } from "./rig";

test("a template becomes a deployed, scheduled rule by way of a debug run", async ({ page, server, open, refusals }) => {
  refusals.add(409).add(422);
  await server.start();
  await server.api("POST /users", { name: "ana", role: "viewer", email: "ana@example.com" });
  await open("analyst", "/drafts");
  await expect(page.getByText("No drafts yet")).toBeVisible();
  await inspect(page, "drafts-empty");

  await page.getByRole("link", { name: "New draft" }).click();
  await page.getByRole("radio", { name: /Timeliness/ }).check();
  await choose(page, "Entity", "customers");
  await page.getByLabel("Name").fill("Large orders");
  await button(page, "Create draft").click();
  await expect(page.getByRole("combobox", { name: "Entity" })).toHaveAccessibleDescription(/updated/);
  await inspect(page, "drafts-new");
  await choose(page, "Entity", "orders");
  await button(page, "Create draft").click();

  await expect(code(page)).toContainText("def map");
  await expect(page.getByText("No issues in the saved code")).toBeVisible();
  await expect(button(page, "Assistant")).toHaveCount(0);
  await inspect(page, "drafts-builder-empty");
  await write(
    page,
    `def map(objs, run):
    print("saw", run.args["key"][1])
    return {"details": [{"id": order.id} for order in objs if order.id == 5001]}

def summarize(run):
    return {"status": "FAILED_MODERATE"}
`,
  );
  await page.getByLabel("Value of key").fill('["id", "sku"]');
  await button(page, "Debug run").click();
  await expect(page.getByRole("table", { name: "debug" })).toContainText("saw sku");
  await expect(runLine(page)).toContainText(/Moderate.*1 failed/);
  await page.getByRole("tab", { name: "result 1" }).click();
  await page.reload();
  await expect(page.getByRole("table", { name: "result" })).toContainText("5001");
  await inspect(page, "drafts-builder");

  await code(page).press("ControlOrMeta+End");
  await page.keyboard.type("# reviewed");
  await expect(page.getByText("The draft has changed since this run")).toBeVisible();
  await button(page, "Deploy").click();
  await page.getByLabel("Schedule").selectOption("Every week");
  await page.getByRole("combobox", { name: "Hours" }).press("Backspace");
  await choose(page, "Hours", "07");
  await page.keyboard.press("Escape");
  await page.getByLabel("Minute").selectOption("30");
  await page.getByLabel("Start date").fill("2100-01-01");
  await expect(page.getByRole("list", { name: "Next five runs" }).getByRole("listitem").first()).toHaveText(
    /Monday,? 4 January 2100 at 07:30/,
  );
  await choose(page, "Recipients", "ana");
  await page.keyboard.press("Escape");
  await page.getByLabel("Description").fill("For the buyers");
  await page.getByLabel("Name", { exact: true }).fill("Customer ids are unique");
  await button(page, "Deploy").click();
  await expect(page.getByLabel("Name", { exact: true })).toHaveAccessibleDescription(/another rule is named/);
  await inspect(page, "drafts-deploy");
  await page.getByLabel("Name", { exact: true }).fill("Large orders");
  await button(page, "Deploy").click();
  await expect(page).toHaveURL(/\/rules\/large-orders$/);
  expect(await server.api("GET /rules/large-orders")).toMatchObject({
    state: "enabled",
    description: "For the buyers",
    notify: ["ana"],
    schedule: { cron: "30 7 * * 1", timezone: "Europe/Berlin" },
    definition: { script: { text: expect.stringContaining("# reviewed") } },
  });
});

test("the builder says what a template has guessed", async ({ page, server, open }) => {
  await server.start({
    "assay.yaml": "entities:\n  series: {source: series.csv, key: [feature, subject, day]}\n",
    "series.csv": "feature,subject,day\nprice,tea,2026-01-01\n",
  });
  await open("analyst", "/drafts/new?template=feature-gaps&entity=series");
  await page.getByRole("radio", { name: "JavaScript" }).check();
  await expect(page.getByRole("radio", { name: "Tutorial" })).toHaveCount(0);
  await button(page, "Create draft").click();
  await expect(page.getByText("it takes feature for the feature set")).toBeVisible();
  expect((await server.api(`GET /rules/${page.url().split("/").at(-1)}`)).definition.script.language).toBe("javascript");
});

test("a draft replaces a rule only as it was seen", async ({ page, server, open, refusals }) => {
  refusals.add(409);
  await server.start();
  const id = await draft(server);
  const rule = await server.api(`POST /rules/${id}/deploy`, { name: "Deployed towns", schedule: "@daily" });
  await open("analyst", `/drafts/${id}/deploy`);
  await page.getByRole("radio", { name: "A replacement for a rule" }).check();
  await choose(page, "Rule to replace", "Deployed towns");
  await saveElsewhere(server, id, `${passing}// unseen\n`);
  await button(page, "Replace the rule").click();
  await expect(page.getByText("has changed the draft since you saw it")).toBeVisible();
  expect(await savedCode(server, rule.id)).toBe(passing);

  await page.reload();
  await expect(page.getByLabel("Changes to the code")).toContainText("// unseen");
  await inspect(page, "drafts-replace");
  await button(page, "Replace the rule").click();
  await expect(page).toHaveURL(`${server.url}/rules/${rule.id}`);
  expect(await savedCode(server, rule.id)).toContain("// unseen");
});

test("a viewer finds and reads drafts, and is offered no action", async ({ page, server, open, assistant }) => {
  await server.start({}, await assistant.start());
  const id = await draft(server, passing, { args: { include: "id, town" } });
  await server.run(id);
  for (let i = 10; i < 60; i++) await draft(server, passing, { name: `Order check ${i}`, entity: "orders" });
  await open("viewer", "/drafts");
  await button(page, "Next").click();
  await expect(page.getByRole("row")).toHaveText([/Rule/, /Order check 59/]);
  await page.getByLabel("Search drafts").fill("towns");
  await expect(page.getByRole("row")).toHaveText([/Rule/, /Towns are known/]);
  await expect(page.getByRole("link", { name: "New draft" })).toHaveCount(0);
  await inspect(page, "drafts-list");

  await page.getByRole("link", { name: "Towns are known" }).click();
  await expect(runLine(page)).toContainText("Passed");
  await write(page, "changed");
  await expect(code(page)).toContainText("function map");
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
  await expect(page.locator("main input")).toHaveCount(0);
  await inspect(page, "drafts-viewer");
  for (const address of ["/drafts/new", `/drafts/${id}/deploy`]) {
    await page.goto(server.url + address);
    await expect(page.getByText("Your role may not use this page")).toBeVisible();
  }
});
