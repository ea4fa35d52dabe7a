import { expect, inspect, test } from "./rig";

test("an admin keeps users, groups and tokens, and the log has it all", async ({ page, server, open, refusals }) => {
  refusals.add(422).add(409);
  await server.start();
  await open("admin", "/admin");
  await expect(page.getByText("No users")).toBeVisible();
  await inspect(page, "admin-empty");
  const dialog = page.getByRole("dialog");
  const save = () => dialog.getByRole("button", { name: "Save" }).click();

  await page.getByRole("button", { name: "Add user" }).click();
  await dialog.getByLabel("Name").fill("owner");
  await dialog.getByLabel("Email").fill("owner@");
  await save();
  await expect(dialog.getByLabel("Email")).toHaveAccessibleDescription(/owner@/);
  await expect(dialog.getByLabel("Name")).toHaveValue("owner");
  await inspect(page, "admin-form");
  await dialog.getByLabel("Email").fill("owner@example.com");
  await save();

  await page.getByRole("button", { name: "Edit owner" }).click();
  await dialog.getByLabel("Role").selectOption("analyst");
  await server.api("PUT /users/owner?version=1", { name: "owner", email: "owner@example.com", role: "admin" });
  await save();
  await expect(dialog).toContainText("after your copy was read");
  await save();
  await expect(page.getByRole("row", { name: /owner@example.com Analyst/ })).toBeVisible();
  await inspect(page, "admin-users");

  await page.getByRole("tab", { name: "Groups" }).click();
  await page.getByRole("button", { name: "Add group" }).click();
  await dialog.getByLabel("Name").fill("team");
  await dialog.getByRole("combobox", { name: "Members" }).click();
  await page.getByRole("option", { name: "owner" }).click();
  await dialog.getByLabel("Name").click();
  await save();
  await expect(page.getByRole("row", { name: /team owner/ })).toBeVisible();

  await page.getByRole("tab", { name: "Tokens" }).click();
  await page.getByRole("button", { name: "Make token" }).click();
  await dialog.getByLabel("Name").fill("ci");
  await page.keyboard.press("Enter");
  const headers = { Authorization: `Bearer ${await page.getByText(/^assay_/).textContent()}` };
  expect((await fetch(`${server.url}/api/me`, { headers })).status).toBe(200);
  await expect(dialog).toHaveCount(0);
  await inspect(page, "admin-tokens");
  await page.getByRole("button", { name: "Revoke ci" }).click();
  await dialog.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("button", { name: "Revoke ci" })).toHaveCount(0);
  expect((await fetch(`${server.url}/api/me`, { headers })).status).toBe(401);

  await page.getByRole("tab", { name: "Change log" }).click();
  await expect(page.getByRole("row", { name: /admin Created group team/ })).toBeVisible();
  await inspect(page, "admin-changes");
});

test("an analyst has no way to the admin's screen", async ({ page, server, open }) => {
  await server.start();
  await open("analyst", "/admin");
  await expect(page.getByText("Your role may not use this page")).toBeVisible();
  await expect(page.getByRole("link", { name: "Admin" })).toHaveCount(0);
});
