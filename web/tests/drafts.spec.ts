import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { Assistant } from "./assistant";
import { test as base, expect, inspect } from "./rig";
import type { Server } from "./server";

const test = base.extend<{ assistant: Assistant }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern.
  assistant: async ({}, use) => {
    const assistant = new Assistant();
    await use(assistant);
    assistant.stop();
  },
});

const passing = "function map(objs, run) {\n  return { details: [] };\n}\n";

async function draft(server: Server, text = passing, more = {}, script = {}): Promise<string> {
  const definition = { name: "Towns are known", entity: "customers", kind: "custom", script: { language: "javascript", text, ...script } };
  return (await server.api("POST /rules", { ...definition, ...more })).id;
}

async function saveElsewhere(server: Server, id: string, text: string): Promise<void> {
  const { version, definition } = await server.api(`GET /rules/${id}`);
  await server.api(`PUT /rules/${id}?version=${version}`, { ...definition, script: { ...definition.script, text } });
}

async function savedCode(server: Server, id: string): Promise<string> {
  return (await server.api(`GET /rules/${id}`)).definition.script.text;
}

const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true });
const code = (page: Page): Locator => page.getByRole("textbox", { name: "Code", exact: true });
const saveState = (page: Page): Locator => page.getByRole("status", { name: "Save state" });
const runLine = (page: Page): Locator => page.getByRole("status", { name: "Run", exact: true });

async function write(page: Page, text: string): Promise<void> {
  await code(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function choose(page: Page, label: string, option: string): Promise<void> {
  await page.getByRole("combobox", { name: label, exact: true }).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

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

test("unsaved work survives a reload, a revoked token and a conflict", async ({ page, server, open, refusals }) => {
  refusals.add(401).add(409);
  await server.start();
  const typed = { towns: { text: '["Graz"]', json: ["Graz"] } };
  const id = await draft(server, passing, { description: "Kept", args: { towns: '["Graz"]' } }, { typed });
  const before = (await server.api(`GET /rules/${id}`)).definition;
  const token = await open("analyst", `/drafts/${id}`);
  await write(page, `${passing}// mine\n`);
  await page.getByLabel("Name", { exact: true }).fill("My name");
  await page.reload();
  await expect(code(page)).toContainText("// mine");
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue("My name");
  await expect(saveState(page)).toContainText("Unsaved changes");

  await server.api(`DELETE /tokens/${token}`);
  await code(page).press("ControlOrMeta+s");
  await page.getByRole("dialog").getByLabel("Token").fill(server.token);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(code(page)).toContainText("// mine");

  await saveElsewhere(server, id, `${passing}// theirs\n`);
  await button(page, "Quick run").click();
  await expect(page.getByLabel("Changes to the code")).toContainText(/\/\/ theirs.*\/\/ mine/);
  await expect(page.getByLabel("Changes to the configuration")).toContainText("Name: My name");
  await inspect(page, "drafts-conflict");
  expect(await savedCode(server, id)).toContain("// theirs");
  expect((await server.api(`GET /runs?rule=${id}`)).items).toEqual([]);

  await page.reload();
  await button(page, "Compare").click();
  await button(page, "Keep mine").click();
  await expect(saveState(page)).toHaveText(/^Saved/);
  expect(before.script.typed).toEqual(typed);
  expect((await server.api(`GET /rules/${id}`)).definition).toEqual({
    ...before,
    name: "My name",
    script: { ...before.script, text: `${passing}// mine\n` },
  });

  await write(page, "// mine again");
  await saveElsewhere(server, id, "// theirs again");
  await button(page, "Save").click();
  await button(page, "Keep theirs").click();
  await expect(code(page)).toHaveText("// theirs again");
  await expect(saveState(page)).toHaveText(/^Saved/);
});

test("mistakes show as text, and lead to their line", async ({ page, server, open, refusals }) => {
  refusals.add(422);
  await server.start();
  const markup = "<img src=x onerror=alert(1)>";
  const id = await draft(server, `function map(objs, run) {\n  const a = 1;\n  return /${markup}(/;\n}\n`, {
    name: `<b>Bold</b> ${markup}`,
  });
  await open("analyst", `/drafts/${id}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`<b>Bold</b> ${markup}`);
  await page.getByRole("button", { name: /Error\s*Line 3.*SyntaxError/ }).click();
  await expect(code(page)).toBeFocused();
  await expect(page.locator(".cm-lineNumbers .cm-activeLineGutter")).toHaveText("3");
  await expect(page.locator(".cm-lint-marker-error")).toHaveCount(1);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(code(page)).not.toBeFocused();
  await code(page).press("ControlOrMeta+f");
  await page.keyboard.type("objs");
  await expect(page.locator(".cm-searchMatch")).toHaveCount(1);
  await inspect(page, "drafts-issues");

  await write(page, `function map(objs, run) {\n  throw new Error("${markup}");\n}\n`);
  await button(page, "Add table").click();
  await page.getByLabel("Table name").fill("no spaces");
  await button(page, "Quick run").click();
  await expect(page.getByRole("group", { name: "Table no spaces" })).toContainText("letters");
  await expect(saveState(page)).toContainText("Not saved");
  await page.getByLabel("Table name").fill("others");
  await button(page, "Quick run").click();
  await expect(page.getByRole("button", { name: /Error\s*Line 2/ })).toContainText(markup);
  await expect(runLine(page)).toContainText("With limit = 100");
  await expect(page.getByRole("tab", { name: "others" })).toBeVisible();
  await expect(page.locator("main img[src=x], main b")).toHaveCount(0);
  await inspect(page, "drafts-runtime-error");
});

test("an advanced run shows its batches, and can be stopped", async ({ page, server, open, refusals }) => {
  refusals.add(422);
  await server.start();
  const id = await draft(server, "function map(objs, run) {\n  while (run.args.stuck && objs[0].id > 101) {}\n}\n", {
    args: { timeout: "5m" },
  });
  await open("analyst", `/drafts/${id}`);
  await button(page, "Advanced run").click();
  const dialog = page.getByRole("dialog");
  for (const [i, [name, value]] of [
    ["stuck", "true"],
    ["batchSize", "many"],
  ].entries()) {
    await dialog.getByRole("button", { name: "Add argument" }).click();
    await dialog.getByRole("combobox", { name: `Name of argument ${i + 1}` }).fill(name);
    await dialog.getByLabel(`Value of ${name}`).fill(value);
  }
  await dialog.getByLabel("Run as if it were").fill("2026-05-01T12:00");
  await button(page, "Save and run").click();
  await expect(dialog.getByText(/batchSize.*many|many.*batchSize/)).toBeVisible();
  await inspect(page, "drafts-advanced");
  await dialog.getByLabel("Value of batchSize").fill("10");
  await button(page, "Save and run").click();
  await expect(runLine(page)).toContainText(/Running.*\d of \d+ batches/);
  await inspect(page, "drafts-running");
  await button(page, "Stop").click();
  await expect(runLine(page)).toContainText("Aborted");
  expect(await server.api(`GET /runs/${new URL(page.url()).searchParams.get("run")}`)).toMatchObject({
    status: "ABORTED",
    now: "2026-05-01T10:00:00Z",
  });

  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Duplicate" }).click();
  await expect(page.getByRole("heading", { name: "Copy of Towns are known" })).toBeVisible();
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await button(page, "Delete").click();
  await expect(page.getByRole("table", { name: "Drafts" }).getByRole("row")).toHaveText([/Rule/, /^Towns are known/]);
  await page.getByRole("link", { name: "Towns are known" }).click();
  await expect(runLine(page)).toContainText("Aborted");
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

test("the assistant is sent the schema and no record, and its answer is a diff", async ({ page, server, open, refusals, assistant }) => {
  refusals.add(502);
  await server.start({}, await assistant.start());
  const id = await draft(server);
  await open("analyst", `/drafts/${id}`);
  await button(page, "Assistant").click();
  await page.getByLabel("What should the code do?").fill("Find customers without a town");
  await button(page, "Ask").click();
  await expect(page.getByRole("alert")).toContainText("answered 500");

  const suggested = passing.replace("[]", "objs.filter((obj) => !obj.town)");
  assistant.says = `It needs <b>no</b> argument.\n\`\`\`js\n${suggested}\`\`\``;
  await button(page, "Ask").click();
  await expect(page.getByLabel("Suggested changes")).toContainText(/details: \[\].*!obj\.town/);
  await expect(page.getByText("It needs <b>no</b> argument.")).toBeVisible();
  await inspect(page, "drafts-assistant");
  await button(page, "Discard").click();
  await expect(saveState(page)).toHaveText(/^Saved/);
  await button(page, "Ask").click();
  await button(page, "Accept").click();
  await button(page, "Save").click();
  await expect.poll(() => savedCode(server, id)).toBe(suggested);

  const [head, ...records] = readFileSync(join(server.dir, "data/customers.csv"), "utf8").trim().split("\n");
  const sent = assistant.requests.join();
  for (const field of head.split(",")) expect(sent).toContain(`\\"name\\":\\"${field}\\"`);
  // A short value could be there by chance.
  const values = records.flatMap((record) => record.split(",")).filter((value) => value.length > 4);
  expect(values).toContain("Tower Hotel");
  expect(values.filter((value) => sent.includes(value))).toEqual([]);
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
