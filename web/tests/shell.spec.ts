import { startProvider } from "./provider";
import { expect, inspect, test } from "./rig";

test("the sign-in link works once, and a token always", async ({ page, server, refusals }) => {
  refusals.add(401);
  await server.start();
  await page.goto(server.link);
  await expect(page.getByText("Role: admin")).toBeVisible();
  expect(page.url()).not.toContain("code");
  await page.getByRole("button", { name: "Sign out" }).click();

  await page.goto(server.link);
  await expect(page.getByRole("alert")).toContainText("has been used");
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await expect(page.getByText("the token is unknown")).toBeVisible();
  await inspect(page, "sign-in");
  await page.getByLabel("Token").fill(server.token);
  await page.keyboard.press("Enter");
  await expect(page.getByText("Role: admin")).toBeVisible();
});

test("an address that is no page says so", async ({ page, server, open }) => {
  await server.start();
  await open("viewer", "/no/such/page");
  await expect(page.getByText("There is no such page")).toBeVisible();
  await inspect(page, "not-found");
});

test("signing in at an OIDC provider leads back to the view that was asked for", async ({ page, server }) => {
  await server.start({}, { ASSAY_OIDC_ISSUER: await startProvider(), ASSAY_OIDC_CLIENT_ID: "assay" });
  await page.goto(`${server.url}/admin?tab=tokens`);
  await page.getByRole("button", { name: "Sign in with your account" }).click();
  await expect(page.getByText("Role: analyst")).toBeVisible();
  await expect(page).toHaveURL(`${server.url}/admin?tab=tokens`);
});

test("the first view is small, and comes from one host under a strict policy", async ({ page, server, open }) => {
  await server.start();
  await open("admin", "/");
  await expect(page.getByRole("link", { name: "Totals add up" })).toBeVisible();
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.toJSON()));
  expect(loaded.filter(({ name }) => !name.startsWith(server.url))).toEqual([]);
  const script = loaded.filter(({ name }) => name.endsWith(".js")).reduce((bytes, { encodedBodySize }) => bytes + encodedBodySize, 0);
  expect(script).toBeGreaterThan(50_000);
  expect(script).toBeLessThan(300_000);
  const policy = (await page.request.get(`${server.url}/rules`)).headers()["content-security-policy"];
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(policy).not.toContain("unsafe");
});

test("a gateway that fails is told of, and can be tried again", async ({ page, server, open, refusals }) => {
  refusals.add(502);
  await server.start();
  await open("admin", "/admin?tab=tokens");
  await page.route("**/api/changes*", (route) => route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" }));
  await page.getByRole("tab", { name: "Change log" }).click();
  await expect(page.getByRole("alert")).toContainText("Something in front of Assay answered 502");
  await inspect(page, "error");
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("table", { name: "changes" })).toBeVisible();
});
