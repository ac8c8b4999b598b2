// The studio's map and dialogs, in Chromium.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openPage } from "../clients/browser.js";
import { esker, tempFolder } from "../clients/support.js";
import { runStudio } from "./support.js";

const recipe = `[world]
size = 1000
resolution = 101

[[layer]]
op = "path"
points = [[200, 200], [800, 800]]
opacity = 0

[[layer]]
op = "noise"
wavelength = 300
amplitude = 200
`;

const numbersIn = (text) => text.match(/-?\d+(\.\d+)?/g).map(Number);
const near = (value, wanted, within) => assert.ok(Math.abs(value - wanted) <= within, `${value} is not ${wanted}`);

test("the studio's map and dialogs", async (t) => {
  const folder = tempFolder(t);
  writeFileSync(join(folder, "land.toml"), recipe);
  esker(folder, "build", "land.toml", "-o", "land.r32");
  const heights = new Float32Array(new Uint8Array(readFileSync(join(folder, "land.r32"))).buffer);
  const { url } = await runStudio(t, folder, "land.toml");
  const { page } = await openPage(t, "");
  const crashes = [];
  page.on("pageerror", (error) => crashes.push(error.stack));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && crashes.push(message.text()));
  page.setDefaultTimeout(60_000);
  await page.setViewportSize({ width: 1100, height: 640 });
  await page.addInitScript(() => sessionStorage.setItem("View", "Map"));
  await page.route("**/api/examples/*.png", (route) => route.abort());
  await page.goto(url);
  await page.locator(".status[data-state=final]").waitFor();

  const button = (name) => page.getByRole("button", { name, exact: true });
  const saved = async (name) => {
    await button("Save").click();
    await page.locator("[data-dirty=false]").waitFor();
    return readFileSync(join(folder, name), "utf8");
  };
  const points = async () => numbersIn(/points = ([^a-z]*)/.exec(await saved("land.toml"))[1]);
  const drag = async (from, to) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
  };

  // The path's ends are known places, which tie the screen to the world.
  let [first, pixel] = [null, 0];
  const measure = async () => {
    const ends = await Promise.all([1, 2].map((number) => button(`points: ${number} of 2`).boundingBox()));
    [first, pixel] = [ends[0], 600 / (ends[1].x - ends[0].x)];
  };
  await measure();
  const spot = (x, y) => [
    first.x + first.width / 2 + (x - 200) / pixel,
    first.y + first.height / 2 - (y - 200) / pixel,
  ];

  await t.test("reads out the height that a build writes", async () => {
    const wanted = heights[30 * 101 + 25];
    await page.mouse.move(...spot(250, 700));
    const text = `x 250 m, y 700 m · height ${wanted.toFixed(1)} m`;
    await page.locator(".readout", { hasText: text }).waitFor();
  });

  await t.test("plots the heights along a dragged line", async () => {
    await button("Profile along a line").click();
    await measure();
    await drag(spot(50, 750), spot(750, 750));
    await page.getByText("700 m long").waitFor();
    const [, low, high] = numbersIn(await page.getByText("700 m long").textContent());
    // The plot has finer detail than the world's grid.
    const row = heights.subarray(25 * 101 + 5, 25 * 101 + 76);
    near(low, Math.min(...row), 5);
    near(high, Math.max(...row), 5);
    await button("Close the profile").click();
    await measure();
  });

  await t.test("moves, adds and removes a path's points in the recipe", async () => {
    await drag(spot(800, 800), spot(600, 900));
    assert.deepEqual(await points(), [200, 200, 600, 900]);
    await drag(spot(400, 550), spot(700, 300));
    assert.deepEqual(await points(), [200, 200, 700, 300, 600, 900]);
    await button("points: 1 of 3").press("Delete");
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await points(), [Math.round(700 + 4 * pixel), 300, 600, 900]);
  });

  await t.test("pans by a drag and by the arrows, and fits again", async () => {
    const handle = button("points: 2 of 2");
    const start = await handle.boundingBox();
    const moves = (x, y) =>
      page.waitForFunction(
        ([element, left, top]) => {
          const box = element.getBoundingClientRect();
          return Math.hypot(box.x - left, box.y - top) < 1;
        },
        [element, start.x + x, start.y + y],
      );
    const element = await handle.elementHandle();
    const [x, y] = spot(200, 500);
    await drag([x, y], [x + 30, y + 40]);
    await moves(30, 40);
    await page.keyboard.press("ArrowRight");
    await moves(-30, 40);
    await page.keyboard.press("Home");
    await moves(0, 0);
  });

  await t.test("cancels an export and leaves no file", async () => {
    const before = readdirSync(folder);
    await button("Export…").click();
    await page.getByRole("radio", { name: "32-bit float raw" }).check();
    await page.getByLabel("Resolution").fill("30000");
    await button("Save and export").click();
    await page.locator("progress[value]").waitFor();
    await button("Cancel").click();
    await page.getByText("The export was cancelled.").waitFor();
    assert.deepEqual(readdirSync(folder), before);
  });

  await t.test("fixes a resolution that an engine refuses, in one click", async () => {
    await page.getByRole("radio", { name: "Unity" }).check();
    await button("Save and export").click();
    await button("Export with resolution 129").click();
    await page.getByText(/for Unity: 129 x 129 samples/).waitFor();
    const command = "esker build land.toml --for unity --resolution 129 -o land-unity";
    assert.equal(await page.getByRole("dialog").locator("code").textContent(), command);
    await button("Close").click();
  });

  await t.test(
    "takes a heightmap's scale from its sidecar, or else asks, and keeps nothing if cancelled",
    async (t) => {
      const elsewhere = tempFolder(t);
      const open = async (...names) => {
        await button("Open…").click();
        await page.locator("input[type=file]").setInputFiles(names.map((name) => join(elsewhere, name)));
      };
      const opened = async (name) => {
        await page.locator(".file-name", { hasText: name }).waitFor();
        return esker(folder, "info", name);
      };
      const build = (name) =>
        esker(elsewhere, "build", join(folder, "land.toml"), "--window", "0,0,101,51", "-o", name);
      const { min, max } = build("known.png");
      await open("known.png", "known.png.json");
      const known = await opened("known.toml");
      assert.deepEqual([known.origin, known.size, known.columns, known.rows], [[0, 500], [1000, 500], 101, 51]);
      near(known.min, min, 0.01);
      near(known.max, max, 0.01);

      build("oblong.r32");
      await open("oblong.r32", "oblong.r32.json");
      const oblong = await opened("oblong.toml");
      assert.deepEqual([oblong.columns, oblong.rows, oblong.min, oblong.max], [101, 51, min, max]);

      build("bare.png");
      const before = readdirSync(folder);
      await open("bare.png");
      await page.getByLabel("Width (m)").press("Escape");
      while (readdirSync(folder).length > before.length) await page.waitForResponse("**/api/*");
      assert.deepEqual(readdirSync(folder), before);
      await button("Cancel").click();

      await open("bare.png");
      await page.getByLabel("Width (m)").fill("3000");
      await page.getByLabel("Height of white (m)").fill("250");
      await page.keyboard.press("Enter");
      const bare = await opened("bare.toml");
      assert.deepEqual([bare.size, bare.min, bare.max], [[3000, 1500], 0, 250]);
    },
  );

  assert.deepEqual(crashes, []);
});
