// The climate in the studio, in Chromium.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openPage, screenshot } from "../clients/browser.js";
import { tempFolder } from "../clients/support.js";
import { runStudio } from "./support.js";

const recipe = `[world]
resolution = 33

[[layer]]
op = "noise"

[[field.dry]]
op = "biome"
is = "desert"
`;

test("a climate is written on its first edit, and biomes are ticked", async (t) => {
  const file = join(tempFolder(t), "land.toml");
  writeFileSync(file, recipe);
  const { url } = await runStudio(t, join(file, ".."), "land.toml");
  const { page, faults } = await openPage(t, "");
  await page.goto(url);
  const row = (key) => page.locator(`.row[data-key=${key}]`);

  await page.locator("[data-address='climate 0']").click();
  await row("latitude").locator("input[type=text]").fill("23");
  await page.keyboard.press("Enter");
  assert.ok(await row("tilt").isHidden(), "a flat world has no tilt");
  await screenshot(page, "studio-climate");

  await page.locator("[data-address='field.dry 0']").click();
  assert.ok(await page.getByLabel("Desert", { exact: true }).isChecked());
  await page.getByLabel("Steppe", { exact: true }).check();
  await screenshot(page, "studio-biomes");

  await page.getByRole("button", { name: "Save", exact: true }).click();
  await page.locator("[data-dirty=false]").waitFor();
  assert.match(readFileSync(file, "utf8"), /\[climate\]\nlatitude = 23\n[^]*is = \["steppe", "desert"\]/);
  assert.deepEqual(faults, []);
});
