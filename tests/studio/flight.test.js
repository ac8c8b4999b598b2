// The studio's 3D view in Chromium.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openPage, screenshot } from "../clients/browser.js";
import { tempFolder } from "../clients/support.js";
import { runStudio } from "./support.js";

const recipe = `[planet]

[[layer]]
op = "noise"
wavelength = "200 km"
amplitude = 3000
base = 500
octaves = 10
persistence = 0.45

[[material]]
name = "grass"
color = "#4f7a30"
`;

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const difference = (a, b) => mean(a.map((value, index) => Math.abs(value - b[index])));

test("the camera descends from orbit to the ground", async (t) => {
  const folder = tempFolder(t);
  writeFileSync(join(folder, "planet.toml"), recipe);
  const { url } = await runStudio(t, folder, "planet.toml");
  const { page, faults } = await openPage(t, "");
  await page.setViewportSize({ width: 760, height: 480 });
  await page.goto(url);
  const canvas = page.locator(".flight > canvas");
  const button = (name) => page.getByRole("button", { name, exact: true });
  // Few pixels need few tiles.
  await canvas.evaluate(({ style }) => Object.assign(style, { width: "160px", height: "120px", top: "230px" }));

  // Once nothing more will change: where the camera is, against the library's own height of the ground.
  const rest = async () => {
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await page.locator(".flight > canvas[aria-busy=false]").waitFor();
    const { eye, level } = await canvas.evaluate(({ dataset }) => ({ ...dataset }));
    const [x, y, height] = eye.split(",").map(Number);
    const terrain = await page.locator(".status").getAttribute("data-terrain");
    const ground = await (await fetch(`${url}api/terrains/${terrain}/ground?x=${x}&y=${y}`)).json();
    return { x, y, clearance: height - ground.height, level: Number(level) };
  };
  // The red, green and blue of the picture's lower part.
  const picture = async () => {
    const { x, y } = await canvas.boundingBox();
    const png = await page.screenshot({ clip: { x: x + 10, y: y + 80, width: 140, height: 35 } });
    const pixels = await page.evaluate(async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      return [...context.getImageData(0, 0, image.width, image.height).data];
    }, Array.from(png));
    return [0, 1, 2].map((channel) => pixels.filter((_, index) => index % 4 === channel));
  };
  const assertStanding = ({ clearance }) => assert.ok(Math.abs(clearance - 2) < 0.1, `${clearance} m above the ground`);

  let here = await rest();
  assert.ok(here.clearance > 1e7);
  assert.equal(here.level, 2);

  await t.test("the wheel brings it down through ever finer levels, and stops it at 2 m", async () => {
    await canvas.hover();
    for (const turns of [3, 2, 4]) {
      for (let turn = 0; turn < turns; turn++) await page.mouse.wheel(0, -1200);
      const before = here;
      here = await rest();
      t.diagnostic(`${here.clearance.toFixed(3)} m above the ground, at level ${here.level}`);
      assert.ok(here.level > before.level + 2);
      assert.ok(here.clearance < before.clearance / 20 && here.clearance > 1.9);
    }
    assertStanding(here);
    assert.ok(here.level >= 20);
  });

  await t.test("flying into the ground only follows it", async () => {
    await canvas.focus();
    await page.keyboard.down("q");
    await page.keyboard.press("w", { delay: 200 });
    await page.keyboard.up("q");
    const moved = await rest();
    assert.ok(moved.y > here.y);
    assertStanding((here = moved));
  });

  await t.test("it sees land, which slides evenly when it moves a centimetre at a time", async () => {
    await button("Go to").click();
    await page.getByLabel("Longitude", { exact: true }).fill(String(here.x));
    await page.getByLabel("Metres above ground").fill("2");
    const greens = [];
    // Every step leaves the last place, the first too, or the wait for it would end before the camera had turned.
    for (let step = 1; step <= 4; step++) {
      // From the planet's centre, a float could only tell places half a metre apart.
      const y = here.y + step * 9e-8;
      await page.getByLabel("Latitude", { exact: true }).fill(String(y));
      await page.keyboard.press("Enter");
      await page.locator(`.flight > canvas[data-eye^="${here.x},${y},"]`).waitFor();
      assertStanding(await rest());
      const [red, green, blue] = await picture();
      assert.ok(mean(green) > mean(red) + 10 && mean(green) > mean(blue) + 30, "it is the grass's colour");
      assert.ok(Math.max(...green) - Math.min(...green) > 15, "it is not one flat colour");
      greens.push(green);
    }
    await screenshot(page, "studio-ground");
    const steps = [1, 2, 3].map((step) => difference(greens[step - 1], greens[step]));
    const whole = difference(greens[0], greens[3]);
    t.diagnostic(
      `steps change a pixel by ${steps.map((step) => step.toFixed(2))} of 255, and all by ${whole.toFixed(2)}`,
    );
    assert.ok(Math.max(...steps) < 1.3 * Math.min(...steps));
    assert.ok(whole > 2 * mean(steps), "the steps add up, as jitter would not");
  });

  assert.deepEqual(faults, []);
});
