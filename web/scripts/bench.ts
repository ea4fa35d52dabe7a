// Times the pages with 1,000 rules and with 5 million failed rows: `npm run bench`.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../tests/rig";

async function time(name: string, act: () => Promise<unknown>): Promise<void> {
  const started = performance.now();
  await act();
  console.log(`${name}: ${Math.round(performance.now() - started)} ms`);
}

test("1,000 rules on 20 entities, with 12 runs each", async ({ page, server, open }) => {
  const tables = Array.from(
    { length: 20 },
    (_, t) => `  t${t}: {source: t.csv, key: [id], fields: {id: {references: t${Math.floor(t / 3)}}}}`,
  );
  const rules = Array.from({ length: 1000 }, (_, r) => `  - {name: Rule ${r}, entity: t${r % 20}, kind: range, field: n, max: ${r}}`);
  await server.start({ "assay.yaml": ["entities:", ...tables, "rules:", ...rules].join("\n"), "t.csv": "id,n\n1,100\n" });
  for (let round = 0; round < 12; round++) await server.run();
  const strip = page.getByRole("img", { name: /From the oldest/ }).first();
  await time("the list and its strips, with an empty cache", () => open("analyst", "/rules").then(() => strip.waitFor()));
  await time("a search", () =>
    page
      .getByRole("searchbox")
      .fill("Rule 999")
      .then(() => page.getByRole("link", { name: "Rule 999" }).waitFor()),
  );
  await time("a rule", () =>
    page
      .getByRole("link", { name: "Rule 999" })
      .click()
      .then(() => page.getByRole("heading", { name: "Rule 999" }).waitFor()),
  );
  await time("entity health and its trends", () => page.goto(`${server.url}/entities`).then(() => strip.waitFor()));
});

test("5 million failed rows", async ({ page, server, open }) => {
  server.put("t.csv", "id,n\n");
  for (let first = 0; first < 5_000_000; first += 100_000) {
    appendFileSync(
      join(server.dir, "t.csv"),
      Array.from({ length: 100_000 }, (_, i) => `${first + i},${((first + i) * 7919) % 1_000_003}\n`).join(""),
    );
  }
  await server.start({
    "assay.yaml": "entities:\n  t: {source: t.csv, key: [id]}\nrules:\n  - {id: low, entity: t, kind: range, field: n, max: -1}",
  });
  expect((await server.run())[0].failed).toBe(5_000_000);
  await time("the rule and its first rows", () => open("analyst", "/rules/low").then(() => page.getByText("1–50 of 5,000,000").waitFor()));
  await time("the next rows", () =>
    page
      .getByRole("button", { name: "Next rows" })
      .click()
      .then(() => page.getByRole("cell", { name: "99", exact: true }).first().waitFor()),
  );
  await time("a sort", () =>
    page
      .getByRole("button", { name: "n", exact: true })
      .click()
      .then(() => page.getByRole("cell", { name: "4000012", exact: true }).waitFor()),
  );
  await time("a search", () =>
    page
      .getByRole("searchbox")
      .fill("4999999")
      .then(() => page.getByText("1–2 of 2").waitFor()),
  );
});
