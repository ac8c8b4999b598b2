// Samples to shaded relief, with the lamps and blues of `esker render`.
import { clamp, metresPerUnit, radians } from "../../api/measures.ts";
import type { Samples, Terrain, Triple } from "../../api/types.ts";
import { holdsColors } from "../overlay.ts";
import { COLORS, type FieldScale, paintField, sameScale, scaleOf, sharedScale } from "../ramp.ts";

/** What two pictures must share to be compared. */
export interface Look {
  exaggeration: number;
  scale: FieldScale | null;
}

/** The relief is shaded as the first's is. */
export const sharedLook = (first: Look, other: Look | undefined): Look => ({
  exaggeration: first.exaggeration,
  scale: sharedScale(first.scale, other?.scale),
});

export const sameLook = (a: Look, b: Look): boolean => a.exaggeration === b.exaggeration && sameScale(a.scale, b.scale);

const toLinear = Float32Array.from({ length: 256 }, (_, code) =>
  code <= 10 ? code / 255 / 12.92 : ((code / 255 + 0.055) / 1.055) ** 2.4,
);
const toSrgb = Uint8ClampedArray.from({ length: 4096 }, (_, code) =>
  code <= 12 ? (255 * 12.92 * code) / 4095 : 255 * (1.055 * (code / 4095) ** (1 / 2.4) - 0.055),
);

const deepToShallow = [0x2f5a8a, 0x3f72a3, 0x588fba, 0x7aadcd, 0xa9d2de];
const blues = Float32Array.from({ length: 256 * 3 }, (_, index) => {
  const place = Math.floor(index / 3) / 64;
  const [from, to] = [0, 1].map((next) => {
    return toLinear[(deepToShallow[Math.floor(place) + next] >> (16 - 8 * (index % 3))) & 255];
  });
  return from + (to - from) * (place % 1);
});

const falloff = (cosine: number) => {
  const square = ((1 + cosine) * (1 + cosine)) / 4;
  return square * square;
};

function lamp(azimuth: number, altitude: number, onLevelGround: Triple) {
  const [level, up] = [Math.cos(altitude * radians), Math.sin(altitude * radians)];
  const color = onLevelGround.map((part) => part / falloff(up));
  return { east: Math.sin(azimuth * radians) * level, north: Math.cos(azimuth * radians) * level, up, color };
}

const sun = lamp(315, 35, [0.84, 0.81, 0.72]);
const fill = lamp(45, 45, [0.1, 0.12, 0.16]);
const sky = lamp(0, 90, [0.06, 0.07, 0.12]);

/** Brightens towards white, but never past it. */
function shade(tint: number, light: number): number {
  const gain = tint * (light - 1);
  return tint + (gain > 0 ? (gain * (1 - tint)) / (gain + 1 - tint) : gain);
}

/** Metres between the samples of a row, and between rows. */
function spacingAt(terrain: Terrain, { extent, columns, rows }: Samples, row: number) {
  const [x, y] = metresPerUnit(terrain, extent.origin[1] + extent.size[1] * (1 - row / (rows - 1)));
  return [(Math.max(x, y / 20) * extent.size[0]) / (columns - 1), (y * extent.size[1]) / (rows - 1)];
}

export function lookOf(terrain: Terrain, samples: Samples, overlay: string | undefined): Look {
  const clearSlope = 0.65; // Root mean square.
  const { columns, rows, heights, field } = samples;
  const stride = Math.ceil(Math.max(columns, rows) / 160);
  const values: number[] = [];
  let [squares, count] = [0, 0];
  for (let row = 0; row + 1 < rows; row += stride) {
    const [across, down] = spacingAt(terrain, samples, row);
    for (let at = row * columns; at + 1 < (row + 1) * columns; at += stride) {
      const slope = Math.hypot((heights[at + 1] - heights[at]) / across, (heights[at + columns] - heights[at]) / down);
      if (slope > 0) [squares, count] = [squares + slope * slope, count + 1];
      if (field) values.push(field[at]);
    }
  }
  // The extremes may be single samples, which the stride would miss.
  if (field) values.push(...extremesOf(field));
  // Gentle ground is raised only part of the way, so that making it steeper still shows.
  const wanted = count > 0 ? clearSlope / Math.sqrt(squares / count) : 1;
  const exaggeration = wanted > 1 ? Math.min(wanted ** 0.7, 60) : Math.min(wanted * 3, 1);
  if (overlay && holdsColors(terrain, overlay)) return { exaggeration, scale: COLORS };
  return { exaggeration, scale: field ? scaleOf(Float32Array.from(values)) : null };
}

export function extremesOf(values: Iterable<number>): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

/** A pixel for each sample. Voids are clear. */
export function paintRelief(terrain: Terrain, samples: Samples, look: Look): ImageData {
  const { columns, rows, heights, field } = samples;
  const fieldColors = field && look.scale && paintField(field, look.scale);
  const colors = fieldColors ?? samples.colors!;
  const water = fieldColors ? undefined : samples.water;
  const seaLevel = (water && terrain.sea_level) ?? -Infinity;
  const halfDark = terrain.planet ? 1500 : Math.max(...terrain.extent.size) / 250; // Metres of sea.
  const strength = fieldColors ? 0.5 : 1; // A field's lightness is its value, which full shadows would hide.
  const image = new ImageData(columns, rows);
  const pixels = image.data;

  for (let row = 0; row < rows; row++) {
    const [across, down] = spacingAt(terrain, samples, row);
    const above = row > 0 ? 1 : 0;
    const below = row + 1 < rows ? 1 : 0;
    for (let column = 0, at = row * columns; column < columns; column++, at++) {
      if (Number.isNaN(heights[at])) continue;
      const left = column > 0 ? 1 : 0;
      const right = column + 1 < columns ? 1 : 0;
      const riseEast = (heights[at + right] - heights[at - left]) / (left + right) || 0;
      const riseNorth = (heights[at - above * columns] - heights[at + below * columns]) / (above + below) || 0;
      const east = (riseEast / across) * look.exaggeration;
      const north = (riseNorth / down) * look.exaggeration;
      const up = 1 / Math.sqrt(1 + east * east + north * north);
      const sunlight = falloff((sun.up - east * sun.east - north * sun.north) * up);
      const filled = falloff((fill.up - east * fill.east - north * fill.north) * up);
      const skylight = falloff(up);

      // A sample that the shore passes is part water, which smooths the coast.
      const seaDepth = seaLevel - heights[at];
      let wetness = clamp(0.5 + seaDepth / (Math.abs(riseEast) + Math.abs(riseNorth) + 1e-9), 0, 1);
      let shallowness = halfDark / (halfDark + Math.max(seaDepth, 0));
      if (wetness === 0 && water && water[at] > 0) {
        wetness = Math.sqrt(Math.min(water[at] / 0.4, 1));
        shallowness = 7.5 / (15 + water[at]);
      }
      const blue = Math.floor(shallowness * 255) * 3;

      for (let channel = 0; channel < 3; channel++) {
        const light = sunlight * sun.color[channel] + filled * fill.color[channel] + skylight * sky.color[channel];
        let value = shade(toLinear[colors[at * 3 + channel]], 1 + (light - 1) * strength);
        if (wetness > 0) value += (shade(blues[blue + channel], 0.7 + 0.3 * light) - value) * wetness;
        pixels[at * 4 + channel] = toSrgb[Math.round(value * 4095)];
      }
      pixels[at * 4 + 3] = 255;
    }
  }
  return image;
}
