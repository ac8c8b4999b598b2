// MapLibre shades the served Terrain-RGB and Terrarium tiles.
import assert from "node:assert/strict";
import { test } from "node:test";

import { openPage, planet, planetHeights, screenshot, serve } from "./browser.js";

const html = `<!doctype html><body style="margin: 0"><div id="map" style="height: 100vh"></div>`;
const [width, height] = [480, 320];

// Level 10, a pixel to a pixel, lit from the north-west. Gives each pixel's red, from the bottom row up.
async function shade(url) {
  const { Map } = await import("/npm/maplibre-gl/dist/maplibre-gl.mjs");
  const paint = { "hillshade-illumination-direction": 315, "hillshade-method": "basic" };
  window.shown?.remove();
  const map = (window.shown = new Map({
    container: "map",
    center: [45, 0],
    zoom: 9,
    attributionControl: false,
    canvasContextAttributes: { preserveDrawingBuffer: true },
    style: {
      version: 8,
      sources: { planet: { type: "raster-dem", url } },
      layers: [
        { id: "paper", type: "background", paint: { "background-color": "#999" } },
        { id: "relief", type: "hillshade", source: "planet", paint },
      ],
    },
  }));
  await map.once("idle");
  const gl = map.getCanvas().getContext("webgl2");
  const pixels = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
  gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels.filter((_, i) => i % 4 === 0).join();
}

function correlation(a, b) {
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const covariance = (x, y) => mean(x.map((value, i) => value * y[i])) - mean(x) * mean(y);
  return covariance(a, b) / Math.sqrt(covariance(a, a) * covariance(b, b));
}

test("MapLibre shades the slopes that the library has", { timeout: 600_000 }, async (t) => {
  const { url } = await serve(t, planet);
  const { page, faults } = await openPage(t, html);
  // By the equator, Web Mercator's pixels are the cells of this grid.
  const cells = 256 * 2 ** 10;
  const corners = planetHeights(t, cells + 1, [
    cells * 0.625 - width / 2,
    cells / 4 - height / 2,
    width + 1,
    height + 1,
  ]);
  const facing = Array.from({ length: width * height }, (_, i) => {
    const northWest = (height - 1 - Math.floor(i / width)) * (width + 1) + (i % width);
    return corners[northWest + width + 2] - corners[northWest];
  });
  for (const format of ["terrain-rgb", "terrarium"]) {
    const reds = (await page.evaluate(shade, `${url}${format}/tiles.json`)).split(",").map(Number);
    await screenshot(page, `maplibre-${format}`);
    const likeness = correlation(reds, facing);
    t.diagnostic(`${format}: brightness and slope correlate at ${likeness.toFixed(3)}`);
    assert.ok(likeness > 0.9);
  }
  assert.deepEqual(faults, []);
});
