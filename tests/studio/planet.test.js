// A planet in the studio: its poles, its lack of air, and the export of a piece.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { drive } from "./driver.js";

const recipe = `[planet]
air = false

[[layer]]
op = "noise"
wavelength = "200 km"
amplitude = 3000
octaves = 10
persistence = 0.45

[[material]]
name = "dust"
color = "#c08040"
`;

test("a place on a planet with no air", async (t) => {
  const { page, button, field, open, showSmall3D, colorAt } = await drive(t);
  const { folder } = await open(t, recipe);
  const canvas = await showSmall3D();
  await button("Go to").click();
  await page.getByLabel("Longitude", { exact: true }).fill("30");
  await page.getByLabel("Latitude", { exact: true }).fill("89.9999");
  await page.getByLabel("Metres above ground").fill("2");
  await page.keyboard.press("Enter");
  await page.locator(`.flight > canvas[data-eye^="30,89.9999,"][aria-busy=false]`).waitFor();
  await page.keyboard.press("Escape");

  await t.test("is drawn in full detail by the pole, under a black sky", async () => {
    assert.ok(Number(await canvas.getAttribute("data-level")) >= 19);
    const { x, y } = await canvas.boundingBox();
    assert.deepEqual(await colorAt(x + 100, y + 3), [0, 0, 0]);
    const [red, , blue] = await colorAt(x + 100, y + 90);
    assert.ok(red > blue + 30);
  });

  await t.test("goes to an engine as a piece", async () => {
    await button("Export…").click();
    await page.getByRole("radio", { name: "Unity" }).check();
    assert.match(await field("Piece").inputValue(), /, (89\.999\d|90), 8km$/);
    await field("Resolution").fill("65");
    assert.match(await page.locator(".export-command code").textContent(), /--for unity --piece[ =]\S+,8km/);
    await button("Save and export").click();
    await page.getByRole("heading", { name: "Exported" }).waitFor();
    assert.ok(existsSync(join(folder, "land-unity", "terrain.json")));
  });
});
