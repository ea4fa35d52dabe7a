import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inspect, test } from "./rig";

const project = `
entities:
  people: {source: "delta:warehouse/people", key: [id]}
pipelines:
  people:
    loads:
      - {from: people.csv, into: people, mode: merge, checks: [not_null], steps: [{validate: {stage: codes, rules: [Codes are letters]}}]}
rules:
  - {name: Codes are letters, entity: people, kind: pattern, field: code, regex: '^[A-Z]+$'}
`;

test("a failed load is corrected with a formula and loaded again", async ({ page, server, open, refusals }) => {
  refusals.add(422);
  await server.start();
  await open("analyst", "/pipelines/address_book");
  await expect(page.getByText("No loads yet")).toBeVisible();
  await inspect(page, "pipelines-no-loads");
  await page.getByRole("button", { name: "Load now" }).click();
  await expect(page.getByLabel("Reprocess")).toBeVisible();
  await expect(page.getByText("Skip checks")).toHaveCount(0);
  await page.getByRole("button", { name: "Start load" }).click();
  await expect(page.getByText("Nothing was committed.")).toBeVisible();
  await expect(page.locator("[aria-current=step]")).toHaveText("ValidateStopped here");
  await inspect(page, "pipelines-load-failed");
  await page.getByText("Failed", { exact: true }).click();
  await expect(page.getByRole("table", { name: "General checks" })).toHaveCount(0);
  await page.getByRole("link", { name: "Postcodes have five digits" }).click();

  await page.getByLabel("Correction for row 20").pressSequentially("=trim");
  const formula = page.getByRole("textbox", { name: "Formula" });
  await expect(formula).toBeFocused();
  await expect(formula).toHaveText("trim");
  await formula.fill("lpad(zip, 5, '0')");
  await expect(page.getByText('addresses has no field "zip"')).toBeVisible();
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.locator("[data-loading]")).toHaveCount(0);
  await expect(formula).toHaveAttribute("aria-invalid", "true");
  await expect(formula).toHaveText("lpad(zip, 5, '0')");
  await page.reload();
  await page.getByLabel("Correction for row 20").press("=");
  await expect(formula).toHaveText("lpad(zip, 5, '0')");

  await formula.fill("lpad(postcode, 5, '0')");
  await page.getByRole("button", { name: "Add condition" }).click();
  await page.getByLabel("Condition 1: field").first().fill("country");
  await page.getByLabel("Condition 1: value").fill("DE");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("1 would pass");
  await inspect(page, "pipelines-editor");
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByText("Nothing changes until the next load")).toBeVisible();
  await expect(page.getByRole("table", { name: "Failed rows" })).toContainText("01067Will pass");
  await expect(page.getByLabel("Correction for row 20")).toBeFocused();
  await expect(page.getByRole("table", { name: "Corrections" })).toContainText("when country = 'DE'");
  await inspect(page, "pipelines-check");

  await page.getByRole("button", { name: "Load again" }).click();
  await page.getByRole("button", { name: "Start load" }).click();
  await expect(page.getByText("Committed 40 records.")).toBeVisible();
  await expect(page.getByText("Passed, corrected")).toBeVisible();
  await expect(page.getByRole("table", { name: "Corrections for Postcodes" })).toContainText("106701067");
  await inspect(page, "pipelines-load-corrected");
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export" }).click();
  expect(readFileSync(await (await saved).path(), "utf8")).toContain("01067");
});

test("a fixed value is typed in the column, markup stays text, and conditions are quoted", async ({ page, server, open }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await server.start({ "assay.yaml": project, "people.csv": `id,code,order\n1,${markup},a\n2,${markup},b\n3,x1,O'Neil\n4,x2,c\n5,OK,d\n` });
  const { id } = await server.load("people");
  await open("analyst", `/loads/${id}`);
  await page.getByRole("link", { name: "Codes are letters" }).click();
  const rows = page.getByRole("table", { name: "Failed rows" });
  await expect(rows.getByText(markup, { exact: true })).toHaveCount(2);
  await expect(rows.locator("img")).toHaveCount(0);
  await page.getByLabel("Correction for row 1").fill("AB");
  await page.keyboard.press("Enter");
  await expect(rows.getByText("Will pass")).toHaveCount(2);
  await expect(page.getByLabel("Correction for row 2")).toHaveValue("AB");
  await page.getByLabel("Correction for row 2").fill("ab");
  await page.keyboard.press("Enter");
  await expect(rows.getByText("the row still fails")).toHaveCount(2);

  await page.getByRole("button", { name: "Formula for row 3" }).click();
  await page.getByText("Fixed value").click();
  await page.getByLabel("New value").fill("X");
  await page.getByRole("button", { name: "Add condition" }).click();
  await page.getByLabel("Condition 1: field").first().fill("order");
  await page.getByLabel("Condition 1: test").selectOption("contains");
  await page.getByLabel("Condition 1: value").fill("O'N");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("Matches 1 row");
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(rows.getByText("Will pass")).toHaveCount(1);
  await inspect(page, "pipelines-fixed");
  expect((await server.api("GET /corrections")).items).toMatchObject([
    { definition: { match: markup, value: "ab" } },
    { definition: { value: "X", when: [`contains(CAST("order" AS VARCHAR), 'O''N')`] } },
  ]);

  await page.getByRole("button", { name: "code", exact: true }).click();
  await page.getByLabel("Search the rows").fill("x2");
  await expect(page.getByText("1–1 of 1")).toBeVisible();
  await expect(page.getByLabel("Correction for row 4")).toHaveValue("");
});

test("corrections are imported, edited after a dry run, disabled and removed, and the log keeps it all", async ({
  page,
  server,
  open,
  refusals,
}) => {
  refusals.add(409);
  await server.start();
  await open("analyst", "/pipelines/address_book?tab=corrections");
  await expect(page.getByText("No corrections")).toBeVisible();
  await page.getByRole("button", { name: "Import" }).click();
  await page.locator("input[type=file]").setInputFiles(join(server.dir, "corrections.json"));
  await page.getByRole("dialog").getByRole("button", { name: "Import" }).click();
  const act = async (name: string) => {
    await page.getByRole("button", { name: "Actions for c1" }).click();
    await page.getByRole("menuitem", { name }).click();
  };
  await act("Edit");
  await expect(page.getByLabel("Condition 1: value")).toHaveValue("DE");
  await page.getByLabel("Note").fill("Zeros get lost");
  await page.getByRole("button", { name: "Make a dry run" }).click();
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("1 would pass");
  await page.getByRole("button", { name: "Save" }).click();
  await act("Disable");
  await expect(page.getByRole("row", { name: "Zeros get lost" })).toContainText("Disabled");
  await inspect(page, "pipelines-corrections");
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export" }).click();
  expect(readFileSync(await (await saved).path(), "utf8")).toContain("Zeros get lost");
  await act("Remove");
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("No corrections")).toBeVisible();
  await page.getByRole("tab", { name: "Log" }).click();
  await expect(page.getByRole("row")).toContainText([/Change/, /Removed/, /Disabled/, /Edited/, /Imported.*by analyst/]);
  await inspect(page, "pipelines-log");
});

test("a broken reference and a missing value are corrected in their own fields", async ({ page, server, open }) => {
  const yaml = `
entities:
  teams: {source: teams.csv, key: [id]}
  people: {source: "delta:warehouse/people", key: [id], fields: {team: {references: teams}, name: {empty: false}}}
pipelines:
  people:
    loads:
      - {from: people.csv, into: people, mode: merge, checks: [not_null], steps: [{validate: {rules: [Teams exist]}}]}
rules:
  - {name: Teams exist, entity: people, kind: foreign_key}
`;
  await server.start({ "assay.yaml": yaml, "teams.csv": "id\nred\n", "people.csv": "id,team,name\n1,rde,Ana\n2,red,\n" });
  const { id } = await server.load("people");
  await open("analyst", `/loads/${id}`);
  await page.getByRole("link", { name: "See the failed rows" }).click();
  await page.getByLabel("Correction for row 1").fill("red");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Changed, but not judged")).toBeVisible();
  await page.goBack();
  await page.getByRole("link", { name: "not_null (name)" }).click();
  await page.getByLabel("Correction for row 2").fill("Bo");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Will pass")).toBeVisible();
  expect(await server.load("people")).toMatchObject({ committed: true, tables: [{ corrected: 2 }] });
});

test("typed records are shown beside what the steps make of them", async ({ page, server, open }) => {
  await server.start();
  await open("analyst", "/pipelines/newsletter?tab=test");
  await page.getByLabel("mail of record 1", { exact: true }).fill("ana@");
  await page.getByRole("button", { name: "Add record" }).click();
  await page.getByLabel("mail of record 2", { exact: true }).fill(" Bo@Example.com");
  await page.getByLabel("customer_id of record 2").fill("999");
  await page.getByLabel("Another field").fill("signed_up");
  await page.keyboard.press("Enter");
  await page.getByLabel("signed_up of record 2").fill("2026-05-01");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Result of record 1" })).toContainText("Refusedemail is not a valid EMAIL");
  await expect(page.getByRole("region", { name: "Result of record 2" })).toContainText(/bo@example.com.*matches no record of customers/);
  await inspect(page, "pipelines-test");
  await page.getByLabel("customer_id of record 2").fill("101");
  await expect(page.getByRole("region", { name: "Result of record 2" })).toHaveCount(0);
  await page.getByRole("tab", { name: "Steps" }).click();
  await expect(page.getByRole("link", { name: "Subscribers are known customers" })).toBeVisible();
  await inspect(page, "pipelines-steps");
});

test("an admin skips a check only with a reason", async ({ page, server, open, refusals }) => {
  refusals.add(422);
  await server.start();
  await open("admin", "/pipelines/address_book");
  await page.getByRole("button", { name: "Dry run" }).click();
  await page.getByLabel("Skip checks").first().focus();
  await page.keyboard.press("ArrowDown");
  await page.getByRole("option", { name: "Postcodes have five digits" }).click();
  await page.keyboard.press("Tab");
  await page.getByRole("button", { name: "Start dry run" }).click();
  await expect(page.getByLabel("Reason")).toHaveAccessibleDescription(/needs a reason/);
  await page.getByLabel("Reason").fill("The carrier mends them");
  await page.keyboard.press("Enter");
  await expect(page.getByText("This is a dry run, so nothing was committed.")).toBeVisible();
  await expect(page.getByRole("row", { name: "Postcodes" })).toContainText("Not made");
  const report = page.url();
  await page.goto(`${server.url}/pipelines`);
  await expect(page.getByText("Dry run, checks skipped")).toBeVisible();
  await page.goto(report);
  await expect(page.getByText("Not made")).toBeVisible();
  await inspect(page, "pipelines-dry-run");
});

test("a running load is followed, and aborted", async ({ page, server, open }) => {
  const endless = project.replace("steps: [", "steps: [{script: wait.js}, ");
  await server.start({ "assay.yaml": endless, "wait.js": "function map(objs) { for (;;) {} }", "people.csv": "id,code\n1,A\n" });
  const { id } = await server.api("POST /pipelines/people/loads", {});
  await open("analyst", `/loads/${id}`);
  await expect(page.getByText("Nothing has been committed yet.")).toBeVisible();
  await expect(page.locator("[aria-current=step]")).toContainText("Running");
  await page.getByRole("button", { name: "Abort" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Abort" }).click();
  await expect(page.getByText("Nothing was committed.")).toBeVisible();
  await inspect(page, "pipelines-aborted");
});

test("a viewer sees no action that it may not take", async ({ page, server, open }) => {
  await server.start();
  await server.load("newsletter");
  await server.load("address_book");
  await server.api("POST /correction-library", JSON.parse(readFileSync(join(server.dir, "corrections.json"), "utf8")));
  const actions = page.getByRole("button", { name: /Load now|Load again|Dry run|Abort|Import|Actions for|Formula/ });
  await open("viewer", "/pipelines");
  await expect(page.getByRole("row", { name: "address_book" })).toContainText("Not committed");
  await inspect(page, "pipelines-list");
  await page.getByRole("link", { name: "address_book" }).click();
  await page.getByRole("tab", { name: "Corrections" }).click();
  await expect(page.getByRole("table", { name: "Corrections" })).toBeVisible();
  await expect(actions.or(page.getByRole("tab", { name: "Test" }))).toHaveCount(0);
  await page.getByRole("tab", { name: "Loads" }).click();
  await inspect(page, "pipelines-loads");
  await page.getByRole("table", { name: "Loads" }).getByRole("link").click();
  await page.getByRole("tab", { name: "Staged" }).click();
  await expect(page.getByText("1–40 of 40")).toBeVisible();
  await expect(actions).toHaveCount(0);
  await page.getByRole("tab", { name: "Validation report" }).click();
  await page.getByRole("link", { name: "Postcodes have five digits" }).click();
  await expect(page.getByRole("table", { name: "Failed rows" })).toContainText("1067");
  await expect(actions.or(page.getByRole("textbox"))).toHaveCount(0);
  await page.goto(`${server.url}/loads/newsletter?tab=refused`);
  await expect(page.getByRole("table", { name: "Refused rows" })).toContainText("email is not a valid EMAIL");
  await inspect(page, "pipelines-refused");
});

test("a project without pipelines, and a load that does not exist, say so", async ({ page, server, open, refusals }) => {
  refusals.add(404);
  await server.start({ "assay.yaml": "entities:\n  people: {source: people.csv}\n", "people.csv": "id\n1\n" });
  await open("viewer", "/pipelines");
  await expect(page.getByText("No pipelines yet")).toBeVisible();
  await inspect(page, "pipelines-empty");
  await page.goto(`${server.url}/loads/load-0`);
  await expect(page.getByRole("alert")).toContainText("Not found");
});
