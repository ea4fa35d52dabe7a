import { expect, inspect, test } from "./rig";
import type { Server } from "./server";

const markup = "<img src=x onerror=alert(1)>";

const project = {
  "assay.yaml": `
entities:
  people:
    description: "People ${markup}"
    source: people.csv
    key: [id]
    fields:
      id: {type: integer}
      email: {token: EMAIL, description: "Where <b>letters</b> go"}
  notes: {source: people.csv}
  unloaded: {source: "delta:warehouse/unloaded", fields: {id: {type: integer}}}
rules:
  - {name: Countries are known, entity: people, kind: token, field: country, token: COUNTRY}
`,
  "people.csv": `id,email,country\n1,ana@example.com,DE\n2,bo@EXAMPLE.com,FR\n3,${markup},DE\n4,di@example.com,\n`,
};

async function measure(server: Server) {
  await server.ended(`/quality/tasks/${(await server.api("POST /tables/people/quality/recalculations")).id}`);
  await server.api("POST /tables/people/quality/pictures");
}

async function amend(server: Server, field: object) {
  const { definition, version } = await server.api("GET /entities/people");
  await server.api(`PUT /entities/people?version=${version}`, { ...definition, fields: [...definition.fields, field] });
}

test("a contract is changed after a preview, and measured again", async ({ page, server, open }) => {
  await server.start(project);
  await open("admin", "/entities/people?tab=quality");
  await expect(page.getByText("Not calculated", { exact: true })).toBeVisible();
  await inspect(page, "entities-quality-new");
  await page.getByRole("button", { name: "Recalculate" }).click();
  await expect(page.getByText("Up to date")).toBeVisible();
  await page.getByRole("button", { name: "Measure now" }).click();
  const pictures = page.getByRole("table", { name: "Pictures" }).getByRole("row");
  await expect(pictures.nth(1)).toContainText("75%");

  await page.getByRole("tab", { name: "Contracts" }).click();
  await page.getByRole("button", { name: "Edit contracts" }).click();
  await page.getByLabel("Validation of email").selectOption("STRICT");
  await page.getByRole("button", { name: "Preview impact" }).click();
  await expect(page.getByText("1 of 4 stored records would change state")).toBeVisible();
  await page.getByLabel("Empty of country").selectOption("Not allowed");
  await expect(page.getByText("The contracts have changed since this preview")).toBeVisible();
  await page.getByRole("button", { name: "Preview impact" }).click();
  await expect(page.getByRole("table", { name: "Changes of state" }).getByRole("row")).toHaveText([
    "FromToRecords",
    "ValidIncomplete1",
    "ValidInvalid1",
  ]);
  await expect(page.getByRole("table", { name: "Dependencies" })).toContainText("Countries are known");
  await inspect(page, "entities-impact");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("table", { name: "Definitions" })).toContainText("email validation: not set → STRICT");

  await page.getByRole("navigation", { name: "Breadcrumbs" }).getByRole("link").click();
  await expect(page.getByRole("row", { name: /people/ })).toContainText("75%Stale");
  await page.getByRole("link", { name: "75%" }).click();
  await expect(pictures.nth(1)).toContainText("Stale");
  await expect(page.getByText("Up to date")).toBeVisible();
  await page.getByRole("button", { name: "Measure now" }).click();
  await expect(pictures.nth(1)).toContainText("25%");
  await expect(page.getByRole("table", { name: "Quality by field" }).getByRole("row").nth(1)).toContainText("email50%");
  for (const box of await pictures.getByRole("checkbox").all()) await box.check();
  const comparison = page.getByRole("region", { name: "Comparison" });
  await expect(comparison).toContainText("▼ 50 pts");
  await expect(comparison).toContainText("may not be a change of the data");
  await expect(page.getByRole("table", { name: "Records with findings" }).getByRole("row")).toHaveCount(4);
  await inspect(page, "entities-quality");

  server.put("people.csv", "id,email,country\n1,ana@example.com,DE\n");
  await page.reload();
  await expect(page.getByRole("region", { name: "Stored records" })).toContainText("Score–CalculationStale");
  await expect(page.getByRole("region", { name: "Records with findings" })).toContainText("Not known yet");
});

test("a wrong contract and a conflict keep what was typed, and a definition is restored", async ({ page, server, open, refusals }) => {
  refusals.add(422).add(409);
  await server.start(project);
  await open("admin", "/entities/people?tab=contracts");
  await page.getByRole("button", { name: "Edit contracts" }).click();
  await page.getByLabel("Policy of email").selectOption("REPLACE");
  const replacement = page.getByLabel("Replacement of email");
  for (const action of ["Preview impact", "Save"]) {
    await replacement.fill(action);
    await page.getByRole("button", { name: action }).click();
    await expect(replacement).toHaveAccessibleDescription(new RegExp(`"${action}" is not a valid EMAIL`));
    await expect(replacement).toBeFocused();
  }
  await inspect(page, "entities-wrong-contract");

  await replacement.fill("nobody@example.com");
  await page.reload();
  await expect(replacement).toHaveValue("nobody@example.com");
  await amend(server, { name: "country", token: "COUNTRY" });
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: "Keep my changes" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("button", { name: "Edit contracts" })).toBeVisible();
  expect((await server.api("GET /entities/people")).definition.fields).toMatchObject([
    { name: "id" },
    { name: "email", errorReplacement: "nobody@example.com", description: "Where <b>letters</b> go" },
    { name: "country", token: "COUNTRY" },
  ]);

  await page.getByRole("button", { name: "Restore definition 1" }).click();
  await expect(page.getByRole("dialog")).toContainText("cleared do not come back");
  await inspect(page, "entities-restore");
  await page.getByRole("dialog").getByRole("button", { name: "Restore" }).click();
  await expect(page.getByRole("table", { name: "Fields" })).not.toContainText("REPLACE");
});

test("markup is text, and a viewer and an analyst see no action that they may not take", async ({ page, server, open }) => {
  await server.start(project);
  await amend(server, { name: "country", required: true });
  await measure(server);
  const buttons = page.getByRole("main").getByRole("button");
  for (const role of ["viewer", "analyst"] as const) {
    await open(role, "/entities/people");
    await expect(page.getByText(`People ${markup}`)).toBeVisible();
    await expect(page.getByRole("table", { name: "Rules" })).toBeVisible();
    await expect(buttons).toHaveText(role === "analyst" ? ["Run all"] : []);
    await page.getByRole("tab", { name: "Contracts" }).click();
    await expect(page.getByText("Where <b>letters</b> go")).toBeVisible();
    await expect(page.getByRole("table", { name: "Definitions" }).getByRole("row")).toHaveCount(3);
    await expect(buttons).toHaveCount(0);
    if (role === "viewer") await inspect(page, "entities-contracts");
    await page.getByRole("tab", { name: "Quality" }).click();
    await expect(page.getByRole("table", { name: "Records with findings" })).toContainText(markup);
    await expect(buttons.filter({ hasText: /Recalculate|Measure|Stop/ })).toHaveCount(0);
    await expect(page.getByRole("main").locator("img")).toHaveCount(0);
  }
});

test("a table that cannot be measured says why", async ({ page, server, open }) => {
  await server.start(project);
  const source = `postgres:///none?host=${server.dir}`;
  await server.api("POST /entities", { name: "remote", source, table: "remote", fields: [{ name: "id", type: "integer" }] });
  await open("admin", "/entities/notes");
  await expect(page.getByText("Nothing checks this entity yet")).toBeVisible();
  await inspect(page, "entities-no-rules");
  for (const [name, reason] of Object.entries({
    remote: "is in Postgres",
    unloaded: "Not loaded yet",
    notes: "No contracts to measure by",
  })) {
    await page.goto(`${server.url}/entities/${name}?tab=quality`);
    await expect(page.getByText(reason)).toBeVisible();
    await expect(page.getByRole("button", { name: "Measure now" })).toHaveCount(0);
  }
  await inspect(page, "entities-unmeasurable");
});
