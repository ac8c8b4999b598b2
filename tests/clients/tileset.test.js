// CesiumJS draws served buildings on served terrain, and Khronos's validator reads their files.
/* global Cesium */
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";

import validator from "gltf-validator";

import { openPage, screenshot, serve } from "./browser.js";
import { esker, tempFolder } from "./support.js";

const atlanta = resolve(process.env.ESKER_TEST_DATA ?? "", "cities/atlanta.geojson");
const [longitude, latitude] = [-84.3555, 33.7515];
const credits = ["© OpenStreetMap contributors", "<b>R&D</b> &amp <3 & co"];
const recipe = (source) => `[planet]
radius = "earth"

[[layer]]
op = "constant"
height = 300

[[layer]]
op = "noise"
wavelength = "1500 m"
amplitude = 40
octaves = 6

[[city]]
${source}
credit = "${credits.join("; ")}"
`;

const html = `<!doctype html><meta charset="utf-8">
<link rel="stylesheet" href="/npm/cesium/Build/Cesium/Widgets/CesiumWidget/CesiumWidget.css">
<script src="/npm/cesium/Build/Cesium/Cesium.js"></script>
<body style="margin: 0"><div id="globe" style="height: 100vh"></div>`;

// Gathers the features of each tile that loads in `window.loaded`.
async function showCity([url, longitude]) {
  const terrainProvider = await Cesium.CesiumTerrainProvider.fromUrl(url, { requestVertexNormals: true });
  const plain = { baseLayer: false, skyBox: false, skyAtmosphere: false, msaaSamples: 1, useDefaultRenderLoop: false };
  window.widget = new Cesium.CesiumWidget("globe", { terrainProvider, ...plain });
  const { scene } = window.widget;
  const baseColor = Cesium.Color.fromCssColorString("#6d8a55");
  Object.assign(scene.globe, { baseColor, enableLighting: true, showGroundAtmosphere: false });
  Object.assign(scene.globe, { depthTestAgainstTerrain: true, maximumScreenSpaceError: 3 });
  scene.fog.enabled = false;
  const sun = Cesium.Cartesian3.fromDegrees(longitude - 35, 0);
  scene.light = new Cesium.DirectionalLight({ direction: Cesium.Cartesian3.negate(sun, sun), intensity: 2 });
  const options = { showCreditsOnScreen: true, maximumScreenSpaceError: 2 };
  window.tileset = scene.primitives.add(await Cesium.Cesium3DTileset.fromUrl(`${url}tileset.json`, options));
  window.tileset.environmentMapManager.enabled = false;
  window.tileset.tileFailed.addEventListener(({ message }) => console.error(message));
  window.loaded = [];
  window.tileset.tileLoad.addEventListener(({ content }) => {
    for (let i = 0; i < content.featuresLength; ++i) window.loaded.push(content.getFeature(i).getProperty("id"));
  });
}

// Draws from some metres above the ground until every tile has come. Gives the number of buildings' triangles.
async function look([longitude, latitude, above, heading, pitch]) {
  const { scene, camera, terrainProvider } = window.widget;
  const [place] = await Cesium.sampleTerrain(terrainProvider, 17, [
    Cesium.Cartographic.fromDegrees(longitude, latitude),
  ]);
  camera.setView({
    destination: Cesium.Cartesian3.fromDegrees(longitude, latitude, place.height + above),
    orientation: { heading: Cesium.Math.toRadians(heading), pitch: Cesium.Math.toRadians(pitch) },
  });
  window.widget.resize();
  for (
    let settled = 0;
    settled < 3;
    settled = scene.globe.tilesLoaded && window.tileset.tilesLoaded ? settled + 1 : 0
  ) {
    await new Promise((resolve) => setTimeout(resolve, 150));
    window.widget.render();
    scene.context.readPixels({ width: 1, height: 1 }); // Waits for the frame, so that frames do not pile up.
  }
  return window.tileset.statistics.numberOfTrianglesSelected;
}

// The id and height of the building in the middle of the picture.
function pickMiddle() {
  const { scene, canvas } = window.widget;
  const feature = scene.pick(new Cesium.Cartesian2(canvas.clientWidth / 2, canvas.clientHeight / 2));
  return [feature?.getProperty("id"), feature?.getProperty("height")];
}

// Each leaf's file, and the matrix that Cesium has worked out for it.
function leaves() {
  const below = (tile) => (tile.children.length > 0 ? tile.children.flatMap(below) : [tile]);
  return below(window.tileset.root).map((tile) => [tile.content.url, Cesium.Matrix4.toArray(tile.computedTransform)]);
}

// Each building's lowest and highest vertex against Cesium's own terrain under its vertices.
async function stand(leaves) {
  const buildings = [];
  for (const [url, transform] of leaves) {
    const bytes = await (await fetch(url)).arrayBuffer();
    const length = new DataView(bytes).getUint32(12, true);
    const gltf = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 20, length)));
    const [positions, rows] = ["POSITION", "_FEATURE_ID_0"].map((name) => {
      const view = gltf.bufferViews[gltf.accessors[gltf.meshes[0].primitives[0].attributes[name]].bufferView];
      return new Float32Array(bytes, 28 + length + view.byteOffset, view.byteLength / 4);
    });
    const matrix = Cesium.Matrix4.fromArray(transform);
    Cesium.Matrix4.multiply(matrix, Cesium.Axis.Y_UP_TO_Z_UP, matrix);
    Cesium.Matrix4.multiply(matrix, Cesium.Matrix4.fromArray(gltf.nodes[0].matrix), matrix);
    const first = buildings.length;
    rows.forEach((row, i) => {
      const point = Cesium.Cartesian3.unpack(positions, 3 * i);
      const place = Cesium.Cartographic.fromCartesian(Cesium.Matrix4.multiplyByPoint(matrix, point, point));
      (buildings[first + row] ??= []).push(place);
    });
  }
  const heights = (places) => places.map(({ height }) => height);
  const own = buildings.map(heights);
  await Cesium.sampleTerrain(window.widget.terrainProvider, 17, buildings.flat(), true);
  const ground = buildings.map(heights);
  return {
    count: buildings.length,
    foot: Math.min(...own.map((heights, i) => Math.min(...ground[i]) - Math.min(...heights))),
    roof: Math.min(...own.map((heights, i) => Math.max(...heights) - Math.max(...ground[i]))),
  };
}

async function checkCity(t, name, source, street, check = () => {}) {
  const folder = tempFolder(t);
  writeFileSync(join(folder, "city.toml"), recipe(source));
  const { buildings } = esker(folder, "build", "city.toml", "--for", "3dtiles", "-o", "t");
  const { url } = await serve(t, join(folder, "city.toml"), "--levels", "0-17");

  await t.test("the server's files are the build's, and gltf-validator has no error or warning", async () => {
    const files = readdirSync(join(folder, "t/buildings")).map((file) => `buildings/${file}`);
    for (const file of ["tileset.json", ...files]) {
      const bytes = readFileSync(join(folder, "t", file));
      assert.ok(bytes.equals(Buffer.from(await (await fetch(url + file)).arrayBuffer())), file);
      if (!file.endsWith(".glb")) continue;
      const { issues } = await validator.validateBytes(new Uint8Array(bytes));
      assert.deepEqual(
        issues.messages.filter(({ severity }) => severity < 2),
        [],
        file,
      );
    }
    t.diagnostic(`${files.length} files`);
  });

  const { page, faults } = await openPage(t, html);
  await page.evaluate(showCity, [url, longitude]);
  const view = async (title, ...camera) => {
    const triangles = await page.evaluate(look, camera);
    await screenshot(page, `${name}-${title}`);
    t.diagnostic(`${title}: ${triangles} triangles`);
    return triangles;
  };
  await t.test("nothing is drawn from orbit, and from 2 km the city is, with its credits as text", async () => {
    assert.equal(await view("orbit", longitude, latitude, 9e6, 0, -90), 0);
    assert.ok((await view("2km", longitude, latitude - 0.011, 1600, 0, -55)) > 0);
    const shown = await page.locator(".cesium-credit-textContainer .cesium-credit-wrapper").allInnerTexts();
    assert.deepEqual(shown.sort(), credits.toSorted());
  });
  await t.test("every building loads once, with its foot below Cesium's ground and its roof above", async () => {
    await page.evaluate(() => Object.assign(window.tileset, { maximumScreenSpaceError: 0 }) && null);
    await view("whole", longitude, latitude, 3000, 0, -90);
    const ids = await page.evaluate(() => window.loaded);
    assert.deepEqual([ids.length, new Set(ids).size], [buildings, buildings]);
    const { count, foot, roof } = await page.evaluate(stand, await page.evaluate(leaves));
    t.diagnostic(`${count} buildings: feet at least ${foot.toFixed(2)} m down, roofs ${roof.toFixed(2)} m up`);
    assert.ok(count === buildings && foot > 0 && roof > 0);
    await check(page, ids);
  });
  await t.test("the street is drawn", async () => {
    await page.evaluate(() => Object.assign(window.tileset, { maximumScreenSpaceError: 2 }) && null);
    assert.ok((await view("street", ...street)) > 0);
  });
  assert.deepEqual(faults, []);
}

// The real footprints are kept outside the repository, and an invented town stands in for them.
if (existsSync(atlanta)) {
  test("CesiumJS shows Atlanta", { timeout: 600_000 }, async (t) => {
    const { features } = JSON.parse(readFileSync(atlanta));
    await checkCity(
      t,
      "atlanta",
      `path = ${JSON.stringify(atlanta)}`,
      [-84.3583, 33.7489, 1.7, 20, 3],
      async (page, ids) => {
        assert.equal(ids.length, 1446);
        assert.deepEqual(ids.sort(), features.map(({ id }) => String(id)).sort());
        await page.evaluate(look, [-84.3583, 33.7497, 300, 0, -90]);
        const [id, height] = await page.evaluate(pickMiddle);
        assert.ok(id === "0" && height > 0, `${id}, ${height}`);
      },
    );
  });
} else {
  test("CesiumJS shows a town", { timeout: 600_000 }, async (t) => {
    await checkCity(t, "town", `at = [${longitude}, ${latitude}]\nradius = 500`, [
      longitude,
      latitude - 0.005,
      1.7,
      0,
      3,
    ]);
  });
}
