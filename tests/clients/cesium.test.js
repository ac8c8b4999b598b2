// CesiumJS draws the served planet, and samples it.
/* global Cesium */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { openPage, planet, planetHeights, screenshot, serve } from "./browser.js";
import { esker, tempFolder } from "./support.js";

const html = `<!doctype html>
<link rel="stylesheet" href="/npm/cesium/Build/Cesium/Widgets/CesiumWidget/CesiumWidget.css">
<script src="/npm/cesium/Build/Cesium/Cesium.js"></script>
<body style="margin: 0"><div id="globe" style="height: 100vh"></div>`;

async function showGlobe(url) {
  const options = { requestVertexNormals: true, requestWaterMask: true };
  const terrainProvider = await Cesium.CesiumTerrainProvider.fromUrl(url, options);
  terrainProvider.errorEvent.addEventListener((error) => console.error(error.message));
  window.widget = new Cesium.CesiumWidget("globe", {
    terrainProvider,
    baseLayer: false,
    skyBox: false,
    skyAtmosphere: false,
    msaaSamples: 1,
    useDefaultRenderLoop: false,
  });
  const { scene } = window.widget;
  Object.assign(scene.globe, { enableLighting: true, showGroundAtmosphere: false, showWaterEffect: false });
  scene.fog.enabled = false;
  const source = `czm_material czm_getMaterial(czm_materialInput ground) {
    czm_material material = czm_getDefaultMaterial(ground);
    material.diffuse = mix(vec3(0.4, 0.6, 0.3), vec3(0.1, 0.3, 0.8), ground.waterMask);
    return material;
  }`;
  scene.globe.material = new Cesium.Material({ fabric: { source } });
}

// Draws until every tile has come. Gives the shares of the picture that are land and sea.
async function look([longitude, latitude, height, pitch]) {
  const { scene, camera, canvas } = window.widget;
  const destination = Cesium.Cartesian3.fromDegrees(longitude, latitude, height);
  camera.setView({ destination, orientation: { pitch: Cesium.Math.toRadians(pitch) } });
  const sun = Cesium.Cartesian3.fromDegrees(longitude - 65, 0);
  const direction = Cesium.Cartesian3.normalize(Cesium.Cartesian3.negate(sun, sun), sun);
  scene.light = new Cesium.DirectionalLight({ direction });
  window.widget.resize();
  for (let settled = 0; settled < 3; settled = scene.globe.tilesLoaded ? settled + 1 : 0) {
    await new Promise((resolve) => setTimeout(resolve, 200));
    window.widget.render();
  }
  const pixels = scene.context.readPixels({ width: canvas.width, height: canvas.height });
  const shares = { land: 0, sea: 0 };
  for (let i = 0; i < pixels.length; i += 4) {
    if (pixels[i + 1] !== pixels[i + 2]) shares[pixels[i + 1] > pixels[i + 2] ? "land" : "sea"] += 4 / pixels.length;
  }
  return shares;
}

async function sample([url, level, places]) {
  const provider = await Cesium.CesiumTerrainProvider.fromUrl(url);
  const positions = places.map((place) => Cesium.Cartographic.fromDegrees(...place));
  return (await Cesium.sampleTerrain(provider, level, positions, true)).map(({ height }) => height);
}

// The most by which Cesium's heights miss the library's, over 40 x 40 samples of a level.
async function largestMiss(t, page, url, level, longitude, latitude) {
  const cell = 180 / 64 / 2 ** level;
  const [column, row] = [Math.round((longitude + 180) / cell), Math.round((90 - latitude) / cell)];
  const heights = planetHeights(t, 360 / cell + 1, [column, row, 40, 40]);
  const places = [...heights.keys()].map((i) => [
    (column + (i % 40)) * cell - 180,
    90 - (row + Math.floor(i / 40)) * cell,
  ]);
  const sampled = await page.evaluate(sample, [url, level, places]);
  const miss = Math.max(...sampled.map((height, i) => Math.abs(height - heights[i])));
  t.diagnostic(`level ${level}: at most ${miss.toPrecision(3)} m from the library`);
  return miss;
}

test("CesiumJS", { timeout: 600_000 }, async (t) => {
  const { url, stop } = await serve(t, planet);
  const built = tempFolder(t);
  esker(built, "build", planet, "--for", "cesium", "--levels", "0-10", "--bounds", "179.7,-17,-179.9,-16.7", "-o", "t");
  const { page, faults } = await openPage(t, html, { built: join(built, "t") });

  await t.test("samples the library's heights", async (t) => {
    // Level 2 has every sample as a vertex, so what is left is rounding to 15 bits, across the tile and up.
    assert.ok((await largestMiss(t, page, url, 2, -20, 60)) < 2);
    for (const level of [10, 16]) {
      const cell = (111320 * 180) / 64 / 2 ** level;
      assert.ok((await largestMiss(t, page, url, level, 11.25 - 60 / 2 ** level, -40)) < cell / 100);
    }
  });
  await t.test("samples a folder of tiles that crosses the date line", async () => {
    const places = [179.95, -179.95].map((longitude) => [longitude, -16.8]);
    const heights = await page.evaluate(sample, ["/built/", 10, places]);
    assert.deepEqual(heights, await page.evaluate(sample, [url, 10, places]));
    assert.ok(heights.every(Number.isFinite));
  });
  await t.test("draws land and sea from orbit, and ground from low down", async () => {
    await page.evaluate(showGlobe, url);
    const orbit = await page.evaluate(look, [0, 20, 1.3e7, -90]);
    await screenshot(page, "cesium-orbit");
    assert.ok(orbit.land > 0.03 && orbit.sea > 0.03, JSON.stringify(orbit));
    const low = await page.evaluate(look, [0.01, 45, 15000, -35]);
    await screenshot(page, "cesium-low");
    assert.ok(low.land + low.sea > 0.99, JSON.stringify(low));
  });
  assert.deepEqual(faults, []);
  assert.equal(await stop(), 130);
});
