// The studio in Chromium, as its user meets it.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openPage } from "../clients/browser.js";
import { esker, root, tempFolder } from "../clients/support.js";
import { runStudio } from "./support.js";

const small = `# Small
[world]
size = "2 km"
resolution = 65

[[layer]] # The ground
name = "<script>"
op = "noise"
wavelength = "1 km"

[[layer]]
name = "<img src=x onerror=alert(1)>"
op = "shape"
at = [500, 500]
`;

test("the studio", async (t) => {
  const { page } = await openPage(t, "");
  const crashes = [];
  page.on("pageerror", (error) => crashes.push(error.stack));
  page.on("dialog", (dialog) => {
    if (dialog.type() !== "beforeunload") crashes.push(dialog.message());
    return dialog.accept();
  });
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && crashes.push(message.text()));
  page.setDefaultTimeout(60_000);
  await page.setViewportSize({ width: 760, height: 480 });
  // The map is cheap to draw without a GPU, and the gallery's pictures are not under test.
  await page.addInitScript(() => sessionStorage.setItem("View", "Map"));
  await page.route("**/api/examples/*.png", (route) => route.abort());

  const button = (name) => page.getByRole("button", { name, exact: true });
  const field = (name) => page.getByRole("textbox", { name, exact: true });
  const slider = (name) => page.getByRole("slider", { name, exact: true });
  const layers = page.getByRole("list", { name: "Layers" }).locator(".choose > span");
  const reaches = (state) => page.locator(`.status[data-state=${state}]`).waitFor();
  const terrain = () => page.locator(".status").getAttribute("data-terrain");
  const picture = () =>
    page
      .locator(".pane canvas:visible")
      .first()
      .evaluate((canvas) => canvas.toDataURL());
  const type = async (name, text) => {
    await field(name).fill(text);
    await field(name).press("Enter");
  };
  const save = async () => {
    await page.keyboard.press("Control+s");
    await page.locator("[data-dirty=false]").waitFor();
  };
  const openSmall = async (t, text = small) => {
    const folder = tempFolder(t);
    const path = join(folder, "small.toml");
    writeFileSync(path, text);
    const server = await runStudio(t, folder, "small.toml");
    await page.goto(server.url);
    await reaches("final");
    return { ...server, folder, path, onDisk: () => readFileSync(path, "utf8") };
  };

  await t.test("goes from an example to the command line's own export", async (t) => {
    const folder = tempFolder(t);
    await page.goto((await runStudio(t, folder)).url);
    await page.getByRole("button", { name: /^Layers/ }).click();
    await reaches("final");
    const before = await picture();

    await type("Amplitude", "9000");
    assert.equal(await slider("Amplitude").inputValue(), "9000");
    await reaches("final");
    const [typed, typedPicture] = [await terrain(), await picture()];
    assert.notEqual(typedPicture, before);

    await button("Add layer").click();
    await page.keyboard.type("erosion");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Erode" }).waitFor();
    await type("Strength", "0.8");
    await page.locator(`.status:is([data-state=coarse], [data-state=final]):not([data-terrain="${typed}"])`).waitFor();
    assert.notEqual(await picture(), typedPicture);
    await page.keyboard.press("Control+z");
    await button("Undo").click();
    assert.deepEqual(await layers.allTextContents(), ["swell", "ridges", "knolls"]);
    await reaches("final");
    assert.equal(await picture(), typedPicture);

    await save();
    const example = readFileSync(join(root, "examples/layers.toml"), "utf8");
    assert.equal(readFileSync(join(folder, "layers.toml"), "utf8"), example.replace("= 1200", "= 9000"));

    await button("Export…").click();
    await page.getByRole("radio", { name: /Unity/ }).check();
    await field("Folder").fill("land");
    await field("Resolution").fill("129");
    await button("Save and export").click();
    await page.getByRole("heading", { name: "Exported" }).waitFor();
    mkdirSync(join(folder, "typed"));
    esker(folder, "build", "layers.toml", "--for", "unity", "--resolution", 129, "-o", "typed/land");
    // The journal for resuming a build holds the files' times, so no two builds share it.
    const contents = (path) =>
      readdirSync(join(folder, path), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && entry.name !== ".esker-parts")
        .map(({ name, parentPath }) => [name, readFileSync(join(parentPath, name))])
        .sort(([a], [b]) => a.localeCompare(b));
    assert.ok(contents("land").length > 1);
    assert.deepEqual(contents("land"), contents("typed/land"));
  });

  await t.test("shows names as text, and keeps the old land while an error stands at its field", async (t) => {
    await openSmall(t);
    assert.deepEqual(await layers.allTextContents(), ["<script>", "<img src=x onerror=alert(1)>"]);
    assert.equal(await page.locator("body script, body img").count(), 0);

    const [good, drawn] = [await terrain(), await picture()];
    await type("Octaves", "99");
    await reaches("error");
    assert.match(await page.locator("[data-key=octaves]").getByRole("alert").textContent(), /from 1 to 32/);
    assert.deepEqual([await terrain(), await picture()], [good, drawn]);
    await layers.nth(1).click();
    await page.getByText(/^In the layer <script>: .*from 1 to 32/).waitFor();
    await button("Show").click();
    await button("Reset octaves").click();
    await reaches("final");
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  await t.test("shows a drag as it goes, in the user's unit, and undoes it as one step", async (t) => {
    const { onDisk } = await openSmall(t, `\uFEFF${small.replaceAll("\n", "\r\n")}`);
    const original = onDisk();
    const { x, y, width, height } = await slider("Wavelength").boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    for (const share of [0.4, 0.25]) {
      const last = await terrain();
      await page.mouse.move(x + width * share, y + height / 2, { steps: 3 });
      await page.locator(`.status:not([data-terrain="${last}"])`).waitFor();
    }
    await page.mouse.up();
    const dragged = await field("Wavelength").inputValue();
    assert.match(dragged, /^0\.\d+ km$/);
    assert.ok(Math.abs(10 ** (await slider("Wavelength").inputValue()) - parseFloat(dragged)) < 1e-9);
    await save();
    assert.equal(onDisk(), original.replace("1 km", dragged));
    await button("Undo").click();
    assert.equal(await field("Wavelength").inputValue(), "1 km");
    assert.ok(await button("Undo").isDisabled());
  });

  await t.test("reorders, masks and hides, and saves no solo", async (t) => {
    const { onDisk } = await openSmall(t, "layer = [{ op = 'noise' }, { op = 'shape' }]");
    await layers.nth(1).dragTo(layers.nth(0), { targetPosition: { x: 5, y: 1 } });
    assert.deepEqual(await layers.allTextContents(), ["Shape", "Noise"]);
    await layers.nth(0).click();
    await page.keyboard.press("Alt+ArrowDown");
    await button("Add mask").click();
    await page.getByRole("option", { name: /^Slope/ }).click();
    await type("Field name", "steep");
    await layers.nth(1).click();
    await button("Invert steep").click();
    await button("Hide Shape").click();
    await reaches("final");
    const hidden = await picture();
    await button("Solo Shape").click();
    await reaches("final");
    assert.notEqual(await picture(), hidden);
    await save();
    const layer = `layer = [{ op = 'noise' }, { op = 'shape', mask = "!steep", enabled = false }]`;
    assert.equal(onDisk(), `${layer}\n\n[[field.steep]]\nop = "slope"\nbetween = [30, 90]`);
  });

  await t.test("tabs past the rows that are not selected, which the arrows reach", async (t) => {
    await openSmall(t, "layer = [{ op = 'noise' }, { op = 'shape' }, { op = 'blur' }]");
    await button("Export…").focus();
    const stops = [];
    for (const key of ["Tab", "ArrowDown", "Tab", "Tab", "Tab"]) {
      await page.keyboard.press(key);
      stops.push(await page.locator(":focus").evaluate((stop) => stop.ariaLabel ?? stop.textContent.trim()));
    }
    assert.deepEqual(stops, ["Noise", "Shape", "Solo Shape", "Hide Shape", "Add layer"]);
  });

  await t.test("pans a flat world in 3D, and keeps the camera through an edit", async (t) => {
    await openSmall(t);
    await page.addStyleTag({ content: ".flight > canvas { width: 160px; height: 120px; top: 200px }" });
    await page.getByRole("tab", { name: "3D" }).click();
    const canvas = page.locator(".flight > canvas");
    const eye = async () => {
      await page.locator(".flight > canvas[data-eye][aria-busy=false]").waitFor();
      return (await canvas.getAttribute("data-eye")).split(",").map(Number);
    };
    const start = await eye();
    await canvas.hover();
    await page.mouse.down({ button: "right" });
    await canvas.hover({ position: { x: 110, y: 60 } });
    await page.mouse.up({ button: "right" });
    const dragged = await eye();
    assert.ok(dragged[0] < start[0] - 100, "the land follows the pointer, so the camera goes west");
    await page.keyboard.down("d");
    await page.locator(`.flight > canvas:not([data-eye="${dragged}"])`).waitFor();
    await page.keyboard.up("d");
    const flown = await eye();
    assert.ok(flown[0] > dragged[0]);

    const before = await canvas.screenshot();
    await type("Wavelength", "300");
    await reaches("final");
    assert.deepEqual(await eye(), flown);
    assert.ok(!before.equals(await canvas.screenshot()));
  });

  await t.test("writes a moved handle into the text, and follows what is typed there", async (t) => {
    await openSmall(t);
    await button("Pin to compare").click();
    await layers.nth(1).click();
    await page.getByRole("tab", { name: "Text" }).click();
    await page.locator(".handles > button:visible").first().press("ArrowRight");
    assert.ok(Number(/at = \[([\d.]+), 500\]/.exec(await field("Recipe text").inputValue())[1]) > 500);
    await field("Recipe text").fill(`${small}radius = `);
    await page.getByText(/^Line 15/).waitFor();
    await field("Recipe text").fill(`${small}radius = 300`);
    await page.getByRole("tab", { name: "Settings" }).click();
    assert.equal(await field("Radius").inputValue(), "300");
    await reaches("final");
    assert.equal(await page.locator(".map-pane > canvas:visible").count(), 2);
  });

  await t.test("follows the file, and asks before it overwrites a change", async (t) => {
    const { path, onDisk } = await openSmall(t);
    writeFileSync(path, small.replace("1 km", "2 km"));
    await page.locator('[aria-label=Wavelength][aria-valuetext="2 km"]').waitFor();

    await type("Wavelength", "3 km");
    writeFileSync(path, small.replace("1 km", "4 km"));
    await button("Decide later").click();
    await button("Save").click();
    await button("Load the file").click();
    await page.locator('[aria-label=Wavelength][aria-valuetext="4 km"]').waitFor();
    await button("Undo").click();
    assert.equal(await field("Wavelength").inputValue(), "3 km");

    writeFileSync(path, small.replace("1 km", "5 km"));
    await button("Overwrite with mine").waitFor();
    assert.match(onDisk(), /5 km/);
    await button("Overwrite with mine").click();
    await page.locator("[data-dirty=false]").waitFor();
    assert.equal(onDisk(), small.replace("1 km", "3 km"));
  });

  await t.test("keeps an edit while the server is away", async (t) => {
    const { url, stop, folder, onDisk } = await openSmall(t);
    await stop();
    await type("Wavelength", "3 km");
    await page.keyboard.press("Control+s");
    await page.getByText("Not saved").waitFor();
    const [download] = await Promise.all([page.waitForEvent("download"), button("Download the recipe").click()]);
    assert.equal(readFileSync(await download.path(), "utf8"), small.replace("1 km", "3 km"));
    await runStudio(t, folder, "--port", new URL(url).port);
    await reaches("final");
    await save();
    assert.equal(onDisk(), small.replace("1 km", "3 km"));
  });

  await t.test("starts from a dropped heightmap", async (t) => {
    const { folder } = await openSmall(t);
    esker(folder, "build", "small.toml", "-o", "made.tif");
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "dropped.tif"));
        return transfer;
      },
      [...readFileSync(join(folder, "made.tif"))],
    );
    await page.locator(".stage").dispatchEvent("drop", { dataTransfer });
    await page.getByRole("heading", { name: "Import" }).waitFor();
    await reaches("final");
    assert.equal(await page.getByLabel("Path", { exact: true }).inputValue(), "dropped.tif");
  });

  assert.deepEqual(crashes, []);
});
