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
