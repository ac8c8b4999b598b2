// Distances on the ground, and how they are written.
import type { Pair, Terrain } from "./types.ts";

export const radians = Math.PI / 180;

export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

export const between = (from: Pair, to: Pair, share: number): Pair => [
  from[0] + (to[0] - from[0]) * share,
  from[1] + (to[1] - from[1]) * share,
];

/** The metres in one unit of x and of y, at this y. */
export function metresPerUnit({ planet }: Terrain, y: number): Pair {
  if (!planet) return [1, 1];
  const [equatorial, polar] = planet;
  const flatness = 1 - (polar / equatorial) ** 2; // The eccentricity, squared.
  const w = Math.sqrt(1 - flatness * Math.sin(y * radians) ** 2);
  return [(equatorial / w) * Math.cos(y * radians) * radians, ((equatorial * (1 - flatness)) / w ** 3) * radians];
}

/** The largest of 1, 2 or 5 times a power of ten that is not above `most`. */
export function roundStep(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
}

/** The decimals that tell apart values `step` apart. */
const decimalsFor = (step: number) => clamp(Math.ceil(-Math.log10(step) - 1e-9), 0, 8);

export const fixed = (value: number, step: number) => value.toFixed(decimalsFor(step)).replace(/^-(?=[0.]+$)/, "");

export function formatLength(metres: number): string {
  const [value, unit] = metres >= 1000 ? [metres / 1000, "km"] : [metres, "m"];
  return `${Number(value.toPrecision(value >= 1000 ? 5 : 3))} ${unit}`;
}

export function formatHeight(terrain: Terrain, metres: number): string {
  if (Number.isNaN(metres)) return "no data";
  return `${fixed(metres, terrain.planet ? 0.1 : Math.min(terrain.extent.size[0] / 1e4, 0.1))} m`;
}

/** `step` is the size of a pixel. */
export function formatPlace(terrain: Terrain, [x, y]: Pair, step: number): string {
  if (!terrain.planet) return `x ${fixed(x, step)} m, y ${fixed(y, step)} m`;
  return `${fixed(Math.abs(x), step)}° ${x < 0 ? "W" : "E"}, ${fixed(Math.abs(y), step)}° ${y < 0 ? "S" : "N"}`;
}
