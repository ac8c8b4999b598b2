// Buildings in the studio, in Chromium.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openPage, screenshot } from "../clients/browser.js";
import { tempFolder } from "../clients/support.js";
import { runStudio } from "./support.js";

const recipe = `[planet]

[[layer]]
op = "constant"
height = 300

[[material]]
name = "grass"
color = "#00a000"

[[city]]  # Nine towers.
name = "Grid"
credit = "<b>Made up</b>"
path = "nowhere.geojson"
`;

// The last ring is not closed.
const features = Array.from({ length: 9 }, (_, i) => {
  const [x, y, side] = [10 + 4e-4 * (i % 3), 45 + 3e-4 * Math.floor(i / 3), 2.5e-4];
  const ring = [0, 1, 3, 2, 0].map((corner) => [x + side * (corner & 1), y + side * (corner >> 1)]);
  const geometry = { type: "Polygon", coordinates: [i < 8 ? ring : ring.slice(0, 4)] };
  return { type: "Feature", properties: { height: 30 }, geometry };
});

test("a city is fixed, visited and hidden", async (t) => {
  const folder = tempFolder(t);
  writeFileSync(join(folder, "city.toml"), recipe);
  writeFileSync(join(folder, "grid.geojson"), JSON.stringify({ type: "FeatureCollection", features }));
  const { url } = await runStudio(t, folder, "city.toml");
  const { page, faults } = await openPage(t, "");
  await page.setViewportSize({ width: 760, height: 480 });
  await page.goto(url);
  const canvas = page.locator(".flight > canvas");
  const button = (name) => page.getByRole("button", { name, exact: true });
  await canvas.evaluate(({ style }) => Object.assign(style, { width: "120px", height: "90px", top: "200px" }));
  await page.addStyleTag({ content: ".tool-bar { display: none }" }); // It would cover so small a picture.
  const drawn = (count) => page.locator(`.flight > canvas[aria-busy=false][data-buildings="${count}"]`).waitFor();
  // The share of the picture's middle that is not grass.
  const builtUp = async () => {
    const { x, y } = await canvas.boundingBox();
    const png = await page.screenshot({ clip: { x: x + 40, y: y + 25, width: 40, height: 30 } });
    return page.evaluate(async (bytes) => {
      const context = new OffscreenCanvas(40, 30).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      const { data } = context.getImageData(0, 0, 40, 30);
      return data.filter((red, index) => index % 4 === 0 && red > 0.6 * data[index + 1]).length / (40 * 30);
    }, Array.from(png));
  };

  await page.locator(".banner.danger", { hasText: "nowhere.geojson" }).getByRole("button", { name: "Show" }).click();
  await page.getByLabel("Path", { exact: true }).fill("grid.geojson");
  await page.keyboard.press("Enter");
  await page.locator(".banner.warning", { hasText: "repaired" }).getByRole("button").click();
  await page.getByText("<b>Made up</b>", { exact: true }).waitFor();
  faults.length = 0; // The browser has logged the refusals.

  await button("Go to").press("Enter");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await drawn(9);
  await screenshot(page, "studio-city");
  assert.ok((await builtUp()) > 0.5, "the towers are wider than the streets");

  await button("Hide Grid").click();
  await drawn(0);
  assert.equal(await builtUp(), 0);
  await Promise.all([
    page.waitForResponse((response) => response.request().method() === "PUT"),
    page.keyboard.press("Control+s"),
  ]);
  const saved = `${recipe.replace("nowhere", "grid")}enabled = false\n`;
  assert.equal(readFileSync(join(folder, "city.toml"), "utf8"), saved);
  assert.deepEqual(faults, []);
});
