// How a view's picture lies over the land. Spots are CSS pixels from the top left corner of the current version's pane.
import { fixed } from "../../api/measures.ts";
import type { Pair } from "../../api/types.ts";

export interface Projection {
  /** Null where the picture shows no ground. */
  toWorld(spot: Pair): Pair | null;
  /** Null for a place behind the camera, or on the far side of a planet. */
  toScreen(place: Pair): Pair | null;
  /** The units of y that a pixel spans at a place. */
  pixelAt(place: Pair): number;
}

/** To the digits that a pixel tells apart, which keeps the recipe tidy. */
export const rounded = (projection: Projection, place: Pair): Pair =>
  place.map((value) => Number(fixed(value, projection.pixelAt(place)))) as Pair;

export const pixelsBetween = (a: Pair | null, b: Pair | null): number =>
  a && b ? Math.hypot(a[0] - b[0], a[1] - b[1]) : Infinity;
