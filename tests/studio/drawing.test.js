// Drawing, sculpting, painting and variables, in Chromium.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";

import { screenshot } from "../clients/browser.js";
import { esker, tempFolder } from "../clients/support.js";
import { drive } from "./driver.js";
import { runStudio } from "./support.js";

const parsed = (text) => JSON.parse(JSON.stringify(getStaticTOMLValue(parseTOML(text))));
const near = (values, wanted, within) =>
  assert.ok(
    values.length === wanted.length && values.every((value, i) => Math.abs(value - wanted[i]) <= within),
    `${values} is not ${wanted}`,
  );

const level = `[world]\nsize = 1000\nresolution = 101\n\n[[layer]]\nop = "constant" # level\nheight = 50\n`;

test("drawing in the studio", async (t) => {
  const { page, button, field, row, reaches, type, open, showSmall3D } = await drive(t, { width: 1000, height: 600 });
  const { mouse, keyboard } = page;
  const slider = (name) => page.getByRole("slider", { name, exact: true });

  // The readout ties the screen to the world. Gives the point of the page that shows a place.
  const survey = async () => {
    const { x, y, width, height } = await page.locator(".panes").boundingBox();
    const [left, top] = [Math.round(x + width / 2), Math.round(y + height / 2)];
    const placeAt = async (...point) => {
      await mouse.move(...point);
      return /x (\S+) m, y (\S+) m/
        .exec(await page.locator(".readout").textContent())
        .slice(1)
        .map(Number);
    };
    const [middle, east] = [await placeAt(left, top), await placeAt(left + 150, top)];
    const pixel = (east[0] - middle[0]) / 150;
    return ([px, py]) => [left + (px - middle[0]) / pixel, top - (py - middle[1]) / pixel];
  };
  const drag = async (from, ...points) => {
    await mouse.move(...from);
    await mouse.down();
    for (const point of points) await mouse.move(...point, { steps: 4 });
    await mouse.up();
  };
  const heightsOf = (folder, name = "land.toml", ...options) => {
    esker(folder, "build", name, ...options, "-o", "check.r32");
    const heights = new Float32Array(new Uint8Array(readFileSync(join(folder, "check.r32"))).buffer);
    return (x, y) => heights[Math.round(100 * (1 - y)) * 101 + Math.round(100 * x)]; // By shares of the world's side.
  };

  await t.test("draws a ridge, paints a forest, undoes, saves and exports the command's own bytes", async (t) => {
    const folder = tempFolder(t);
    await page.goto((await runStudio(t, folder)).url);
    await button("Start blank").click();
    await reaches("final");
    const spot = await survey();

    await button("Draw a line").click();
    const ridge = [
      [600, 2800],
      [2000, 3200],
      [3400, 2800],
    ];
    for (const place of ridge) await mouse.click(...spot(place));
    await keyboard.press("Enter");
    await row("ridge").waitFor();

    await button("Paint a mask").click();
    await page.getByRole("option", { name: /^Forest/ }).click();
    await type("Brush radius", "200 m");
    await drag(spot([800, 800]), spot([1600, 800]));
    await drag(spot([3000, 800]), spot([3400, 800]));
    await keyboard.press("Control+z");
    await reaches("final");
    await screenshot(page, "studio-drawing");
    await keyboard.press("Control+s");
    await page.locator("[data-dirty=false]").waitFor();

    const recipe = parsed(readFileSync(join(folder, "untitled.toml"), "utf8"));
    near(recipe.layer[1].points.flat(), ridge.flat(), 20);
    near(recipe.field.forest[0].strokes.flat(), [200, 1, 800, 800, 1600, 800], 20);
    // A ridge is 0.4 of its shoulder high, and that is a tenth of the world.
    const height = heightsOf(folder, "untitled.toml", "--resolution", 101);
    near([height(0.5, 0.8), height(0.5, 0.3)], [100 + 160, 100], 2);
    esker(folder, "build", "untitled.toml", "--features", "forest_trees", "-o", "trees.csv");
    const trees = readFileSync(join(folder, "trees.csv"), "utf8").trim().split("\n").slice(1);
    const strays = trees
      .map((tree) => tree.split(",").map(Number))
      .filter(([, x, y]) => Math.hypot(Math.max(Math.abs(x - 1200) - 400, 0), y - 800) > 225);
    // The brush's weight sums to 16/15 r along the line and π r² / 3 at its ends: 21.3 ha, at 300 trees each.
    near([trees.length, strays.length], [6380, 0], 500);
    assert.deepEqual(strays, []);

    await button("Export…").click();
    await page.getByRole("radio", { name: "32-bit float raw" }).check();
    await button("Save and export").click();
    const command = (await page.getByRole("dialog").locator("code").textContent()).split(" ");
    await page.getByText(/1025 x 1025/).waitFor();
    await button("Close").click();
    esker(folder, ...command.slice(1, -1), "own.r32");
    assert.ok(readFileSync(join(folder, command.at(-1))).equals(readFileSync(join(folder, "own.r32"))));
  });

  await t.test("draws every kind of line and polygon, as the engine takes it", async (t) => {
    const { saved, folder } = await open(
      t,
      level.replace('"constant" # level\nheight = 50', '"noise"\namplitude = 20'),
    );
    const spot = await survey();
    const kinds = {
      l: ["Ridge", "Valley", "Road", "Routed road", "River"],
      p: ["Hill", "Pad", "Lake"],
    };
    let x = 50;
    for (const [key, names] of Object.entries(kinds)) {
      await keyboard.press(key);
      for (const name of names) {
        await button(name).click();
        await mouse.click(...spot([(x += 100), 300]));
        await mouse.click(...spot([x + 60, 500]));
        await mouse.dblclick(...spot([x, 700]));
        await reaches("final");
      }
    }
    await button("Mask").click();
    await page.getByRole("option", { name: /^Mask/ }).click();
    for (const place of [
      [200, 100],
      [800, 100],
      [500, 250],
      [200, 100],
    ])
      await mouse.click(...spot(place));
    await reaches("final");
    const recipe = parsed(await saved());
    const names = ["ridge", "valley", "hill", "river", "lake", "pad", "road", "road_2"];
    assert.deepEqual(
      recipe.layer.slice(1).map(({ name, points }) => [name, points.length]),
      names.map((name) => [name, 3]),
    );
    const mask = heightsOf(folder, "land.toml", "--field", "painted");
    assert.deepEqual([mask(0.5, 0.16), mask(0.5, 0.5)], [1, 0]);
  });

  await t.test("cancels a line, takes a point back, joins lines, and edits their points", async (t) => {
    const { saved } = await open(t, level);
    const spot = await survey();
    const click = async (...places) => {
      for (const place of places) await mouse.click(...spot(place));
    };
    await keyboard.press("l");
    await click([200, 200], [800, 200]);
    await keyboard.press("Escape");
    await keyboard.press("Enter");
    assert.ok(await button("Undo").isDisabled());
    await click([200, 500], [800, 500], [900, 900], [900, 100]);
    await keyboard.press("Backspace");
    await keyboard.press("Control+z");
    await button("Finish").click();
    await click([808, 508], [500, 900]);
    await keyboard.press("Enter");
    const lines = async () => parsed(await saved()).layer[1].points;
    const [first, second] = await lines();
    near([first, second].flat(2), [200, 500, 800, 500, 800, 500, 500, 900], 5);
    assert.deepEqual(second[0], first[1]);

    await keyboard.press("Escape");
    await drag(spot([500, 900]), spot([300, 800]));
    await drag(spot([500, 500]), spot([500, 300]));
    near((await lines()).flat(2), [200, 500, 500, 300, 800, 500, 800, 500, 300, 800], 8);
    await button("points, line 2: 2 of 2").press("Delete");
    assert.equal((await lines()).length, 1);
    await field("Points").fill("1, 2\n300, 4\n\n5, 600\n700, 8");
    assert.deepEqual((await lines()).flat(2), [1, 2, 300, 4, 5, 600, 700, 8]);
  });

  await t.test("raises, lowers and smooths, by mouse, pen and finger, a step of undo each", async (t) => {
    const { saved, folder } = await open(t, level);
    const spot = await survey();
    await keyboard.press("r");
    await type("Brush radius", "80");
    await page.locator(".map-pane > canvas:visible").focus();
    await keyboard.press("]");
    await drag(spot([200, 800]), spot([800, 800]));

    const device = await page.context().newCDPSession(page);
    const pen = (type, place) => {
      const [x, y] = spot(place);
      const state = { button: "left", buttons: Number(type !== "mouseReleased"), clickCount: 1, force: 0.4 };
      return device.send("Input.dispatchMouseEvent", { type, x, y, pointerType: "pen", ...state });
    };
    const touch = (type, ...places) => {
      const touchPoints = places.map(spot).map(([x, y], id) => ({ x, y, id }));
      return device.send("Input.dispatchTouchEvent", { type, touchPoints });
    };
    await pen("mousePressed", [200, 500]);
    await pen("mouseMoved", [800, 500]);
    await pen("mouseReleased", [800, 500]);
    await keyboard.press("f");
    await touch("touchStart", [200, 200]);
    await touch("touchMove", [800, 200]);
    await touch("touchEnd");
    // Two fingers move the view, and leave no stroke.
    await touch("touchStart", [400, 400]);
    await touch("touchStart", [400, 400], [600, 600]);
    await touch("touchEnd");
    const sculpted = await saved();
    assert.ok(sculpted.startsWith(level));
    assert.equal(parsed(sculpted).layer[1].strokes.length, 3);
    const before = heightsOf(folder);
    near(
      [0.8, 0.5, 0.2, 0.35].map((y) => before(0.5, y)),
      [50 + 25, 50 + 25 * 0.4, 50 - 25, 50],
      0.2,
    );

    await keyboard.press("m");
    await mouse.click(...spot([500, 800]));
    await saved();
    assert.ok(heightsOf(folder)(0.5, 0.8) < before(0.5, 0.8) - 2);
    await keyboard.press("Control+z");
    assert.equal(await saved(), sculpted);
    for (let step = 0; step < 3; ++step) await keyboard.press("Control+z");
    assert.equal(await saved(), level);
  });

  await t.test("sculpts under erosion or on top, and shows a stroke before the server answers", async (t) => {
    const { saved } = await open(t, `${level}\n[[layer]]\nop = "erode"\nbake = 65\n`);
    const spot = await survey();
    const marked = (isShown) =>
      page.waitForFunction((isShown) => {
        const canvas = document.querySelector(".sketch > canvas");
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.some((byte) => byte > 0) === isShown;
      }, isShown);
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route("**/api/terrains?*", (route) => held.then(() => route.continue()), { times: 1 });
    await keyboard.press("r");
    await drag(spot([200, 500]), spot([800, 500]));
    await button("Save").hover();
    await reaches("waiting");
    await marked(true);
    release();
    await marked(false);
    await page.getByRole("checkbox", { name: "Under erosion" }).uncheck();
    await mouse.click(...spot([500, 200]));
    assert.deepEqual(
      parsed(await saved()).layer.map(({ op }) => op),
      ["constant", "strokes", "erode", "strokes"],
    );
  });

  await t.test("draws in 3D where the pointer meets the ground, and leaves the camera still", async (t) => {
    const { saved } = await open(t, level);
    const canvas = await showSmall3D();
    const eye = await canvas.getAttribute("data-eye");
    const { x, y } = await canvas.boundingBox();
    const ends = [
      [x + 85, y + 42],
      [x + 118, y + 50],
    ];
    const places = [];
    for (const end of ends) {
      await mouse.move(...end);
      places.push(...(await page.locator(".readout").textContent()).match(/\d+/g).slice(0, 2).map(Number));
    }
    await keyboard.press("l");
    for (const end of ends) await mouse.click(...end);
    await keyboard.press("Enter");
    await keyboard.press("r");
    await type("Brush radius", "100");
    await drag(...ends);
    await keyboard.press("v");
    const [, ridge, { strokes }] = parsed(await saved()).layer;
    near(ridge.points.flat(), places, 8);
    near([...strokes[0].slice(2, 4), ...strokes[0].slice(-2)], places, 100);
    assert.equal(await canvas.getAttribute("data-eye"), eye);
    await keyboard.press("Control+z");
    await reaches("final");
    const handle = await button("points: 1 of 2").boundingBox();
    near([handle.x + 8, handle.y + 8], ends[0], 5);
  });

  await t.test("adds to 10,000 strokes, and edits the text round them", async (t) => {
    const points = (i) =>
      Array.from({ length: 9 }, (_, k) => `${(i % 100) * 10 + k + 0.25}, ${Math.floor(i / 10) + 0.5}`);
    const rows = Array.from({ length: 10_000 }, (_, i) => `  [4, 0.1, ${points(i).join(", ")}],\n`).join("");
    const text = `${level}\n[[layer]]\nop = "strokes"\nstrokes = [\n${rows}]\n`;
    assert.ok(text.length > 2 ** 20);
    const { saved } = await open(t, text);
    const spot = await survey();
    await keyboard.press("r");
    await mouse.click(...spot([500, 500]));
    await page.getByText("10,001 rows").waitFor();
    await page.getByRole("tab", { name: "Text" }).click();
    const shown = await field("Recipe text").inputValue();
    assert.ok(shown.includes("‹9999 more rows›") && shown.length < 1000);
    await field("Recipe text").fill(`${shown}wrong = 1\n`);
    await page.locator(".source b", { hasText: "10014" }).waitFor();
    await field("Recipe text").fill(shown.replace("# level", "# flat"));
    await reaches("final");
    const after = await saved();
    assert.ok(after.replace(/ {2}\[[^[]*\],\n\]\n$/, "]\n") === text.replace("# level", "# flat"));
    await page.getByRole("tab", { name: "Settings" }).click();
  });

  await t.test("shows variables as sliders, and keeps the keys that name them", async (t) => {
    const text = `[variables]
relief = "0.2 km" # of the peak
kind = "circle"

${level}
[[layer]]
name = "peak"
op = "shape"
type = "$kind"
radius = 300
height = "$relief"

[[layer]]
name = "part"
op = "recipe"
path = "part.toml"
enabled = false
variables = { lift = "$relief" }
`;
    const { saved, write } = await open(t, text);
    write(
      "part.toml",
      `[variables]\nlift = 1\nlayers = 2\n[[layer]]\nop = "noise"\namplitude = "$lift"\noctaves = "$layers"\n`,
    );
    await row("peak").click();
    await type("Feather", "100");
    await type("Radius", "$wide");
    await button("$relief").click();
    await slider("Relief").fill("0.3");
    assert.equal(await field("Wide").inputValue(), "300");
    assert.ok(await page.getByRole("combobox", { name: "Kind" }).getByRole("option", { name: "rectangle" }).count());
    await screenshot(page, "studio-variables");
    await row("part").click();
    await slider("Layers").fill("4");
    await button("Detach Lift").click();
    await button("Hide part").click();
    await reaches("final");
    const wanted = text
      .replace("0.2 km", "0.3 km")
      .replace('"circle"\n', '"circle"\nwide = 300\n')
      .replace("radius = 300", 'radius = "$wide"')
      .replace('height = "$relief"\n', 'height = "$relief"\nfeather = 100\n')
      .replace("enabled = false\n", "")
      .replace('{ lift = "$relief" }', '{ lift = "0.3 km", layers = 4 }');
    assert.equal(await saved(), wanted);
  });
});
