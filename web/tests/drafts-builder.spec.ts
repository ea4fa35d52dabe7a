import { readFileSync } from "node:fs";
import { join } from "node:path";
import { code, draft, passing, runLine, savedCode, saveElsewhere, saveState, test, write } from "./drafts";
import { button, expect, inspect } from "./rig";

test("unsaved work survives a reload, a revoked token and a conflict", async ({ page, server, open, refusals }) => {
  refusals.add(401).add(404).add(409);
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

  await write(page, "// orphaned");
  await server.api(`DELETE /rules/${id}`);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("Not found");
  await expect(page.getByRole("textbox", { name: "Your unsaved code" })).toHaveText("// orphaned");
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
