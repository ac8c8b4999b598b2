// The studio on an endless world, in Chromium.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { esker } from "../clients/support.js";
import { drive } from "./driver.js";

const recipe = `[world]
size = 1024
spacing = 8

[[layer]]
op = "noise"
wavelength = 3000
amplitude = 300
octaves = 3

[[material]]
name = "grass"
color = "#4f7a30"
`;

const numbersIn = (text) => text.match(/-?\d+(\.\d+)?/g).map(Number);
const isGrass = ([red, green, blue]) => green > red + 10 && green > blue + 20;

test("an endless world", async (t) => {
  const { page, button, row, reaches, open, showSmall3D, colorAt } = await drive(t);
  const { folder, saved } = await open(t, recipe);
  // Of the sample nearest to a place, as the command line builds it.
  const builtAt = (x, y) => {
    const window = [Math.round(x / 8), 128 - Math.round(y / 8), 2, 2];
    esker(folder, "build", "land.toml", `--window=${window}`, "-o", "here.r32");
    return readFileSync(join(folder, "here.r32")).readFloatLE(0);
  };

  await t.test("the world's form makes it so", async () => {
    await row("World").click();
    await page.locator("[data-key=endless] input").check();
    await page.getByText("Endless; default window").waitFor();
    assert.match(await saved(), /^endless = true$/m);
    await reaches("final");
  });

  await t.test("the map pans far past the default window, and reads the land there", async () => {
    const canvas = page.locator(".map-pane:not([hidden]) > canvas");
    const { x, y, width, height } = await canvas.boundingBox();
    const middle = [x + width / 2, y + height / 2];
    for (let step = 0; step < 6; step++) await button("Zoom out").click();
    await canvas.focus();
    for (let step = 0; step < 40; step++) await page.keyboard.press("ArrowLeft");
    for (let step = 0; step < 6; step++) await button("Zoom in").click();
    await reaches("final");
    await page.mouse.move(...middle);
    const readout = page.getByText(/^x -\d+/);
    const [east, north, shown] = numbersIn(await readout.textContent());
    assert.ok(east < -100_000, `${east} m east`);
    assert.ok(Math.abs(shown - builtAt(east, north)) < 3);
    assert.ok(isGrass(await colorAt(...middle)));
  });

  await t.test("the 3D view stands on the ground 10,000 km away, with land up to the horizon", async () => {
    const canvas = await showSmall3D();
    await button("Go to").click();
    await page.getByLabel("x, metres east").fill("-10000000");
    await page.getByLabel("y, metres north").fill("-7000000");
    for (const clearance of [2, 3000]) {
      await page.getByLabel("Metres above ground").fill(String(clearance));
      const before = await canvas.getAttribute("data-eye");
      await page.keyboard.press("Enter");
      await page.locator(`.flight > canvas:not([data-eye="${before}"])[aria-busy=false]`).waitFor();
      const [x, y, height] = (await canvas.getAttribute("data-eye")).split(",").map(Number);
      assert.deepEqual([x, y], [-1e7, -7e6]);
      assert.ok(Math.abs(height - clearance - builtAt(x, y)) < 0.3, `${height} m`);
    }
    await button("Go to").click();
    const { x, y, width, height } = await canvas.boundingBox();
    await page.addStyleTag({ content: ".tool-bar { display: none }" }); // It would cover so small a picture.
    for (const share of [0.05, 0.95]) assert.ok(isGrass(await colorAt(x + share * width, y + 0.85 * height)));
  });
});

test("erosion's form follows the world, and a new layer is physical", async (t) => {
  const { page, button, row, open } = await drive(t);
  const { saved } = await open(t, `${recipe}\n[[layer]]\nop = "erode"\nname = "old"\nenabled = false\n`);
  const shown = async () => {
    await row("old").click();
    const mode = await page.locator("[data-key=mode] select").evaluate((select) => select.selectedOptions[0].text);
    return [mode, await page.locator("[data-key=bake]").isVisible()];
  };
  assert.deepEqual(await shown(), ["full", true]);

  await button("Add layer").click();
  await page.keyboard.type("erosion");
  await page.keyboard.press("Enter");
  await page.locator("[data-key=mode].given").waitFor();
  assert.match(await saved(), /op = "erode"\nmode = "physical"\n/);

  await row("World").click();
  await page.locator("[data-key=endless] input").check();
  assert.deepEqual(await shown(), ["physical", false]);
});
