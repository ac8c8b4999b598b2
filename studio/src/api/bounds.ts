// Where a terrain has land.
import type { Extent, Terrain } from "./types.ts";

const FARTHEST = 1e9; // Metres. All that is seen from there is well within what the server will sample.
const EVERYWHERE: Extent = { origin: [-FARTHEST, -FARTHEST], size: [2 * FARTHEST, 2 * FARTHEST] };

export const boundsOf = ({ extent, horizon }: Pick<Terrain, "extent" | "horizon">): Extent =>
  horizon ? EVERYWHERE : extent;
