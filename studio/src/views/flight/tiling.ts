// Which tiles are merged toward a planet's poles, as in Tiling of src/globe.
import type { Triple } from "../../api/types.ts";

export const CELLS = 128;

/** The level, x from the west and y from the south. A merged tile goes by its westernmost address. */
export type TileId = Triple;

/** How a tile meets its parent and its neighbours. */
export interface Joints {
  /** Its columns to one of its parent's: 2, or at a pole 1. */
  coarseStep: number;
  /** The row that it shares with a tile twice as wide; -1 if there is none. */
  seam: number;
  /** Its parent has that seam too. */
  inherited: boolean;
}

const fromPole = (level: number, y: number) => Math.min(y, 2 ** level - 1 - y);

/** The addresses that each tile of a row covers. */
function spanOf(planet: boolean, level: number, y: number): number {
  return planet ? Math.max(2 ** (level - 2 - (32 - Math.clz32(fromPole(level, y)))), 1) : 1;
}

export function parentOf(planet: boolean, [level, x, y]: TileId): TileId {
  const row = Math.floor(y / 2);
  const span = spanOf(planet, level - 1, row);
  return [level - 1, Math.floor(x / 2 / span) * span, row];
}

export function jointsOf(planet: boolean, [level, , y]: TileId): Joints {
  const span = spanOf(planet, level, y);
  const north = y >= 2 ** level / 2;
  const rows = fromPole(level, y);
  const seamed = rows > 0 && spanOf(planet, level, north ? y + 1 : y - 1) > span;
  return {
    coarseStep: span > 1 && rows === 0 ? 1 : 2,
    seam: seamed ? (north ? 0 : CELLS) : -1,
    inherited: seamed && rows > 1,
  };
}

/** Those of its parent that it covers: 0 south-west, 1 south-east, 2 north-west, 3 north-east. */
export function quartersOf(planet: boolean, id: TileId): number[] {
  const [level, x, y] = id;
  const west = 2 * (y & 1);
  return jointsOf(planet, id).coarseStep === 1 ? [west, west + 1] : [west + ((x / spanOf(planet, level, y)) & 1)];
}
