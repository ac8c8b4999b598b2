// A square of ground, and the instances of some scatters that stand in it.
import { Euler, MathUtils, Quaternion, type Vector3 } from "three";

import { boundsOf } from "../../api/bounds.ts";
import type { Extent } from "../../api/types.ts";
import type { Patch } from "./land.ts";
import { INSTANCE_FLOATS } from "./routes.ts";
import type { Place, World } from "./world.ts";

const { DEG2RAD, RAD2DEG } = MathUtils;
const MORPH_STEPS = 8; // A smaller change moves the ground too little to see.

/** In the world's coordinates. Neighbours have the very same number for the edge between them. */
export interface Bounds {
  west: number;
  south: number;
  east: number;
  north: number;
}

/** Those of `count` equal parts, from `low` to `high`, that lie within `reach` of a number. They may wrap round. */
function partsNear(at: number, reach: number, low: number, high: number, count: number, wraps = false): number[][] {
  const step = (high - low) / count;
  const [from, to] = [at - reach, at + reach].map((end) => Math.floor((end - low) / step));
  const first = wraps ? from : Math.max(from, 0);
  const length = wraps ? Math.min(to - from + 1, count) : Math.min(to, count - 1) - first + 1;
  return Array.from({ length }, (_, index) => {
    const part = MathUtils.euclideanModulo(first + index, count);
    return [low + part * step, part + 1 === count ? high : low + (part + 1) * step];
  });
}

/** Those of a fixed lattice, at most `side` metres across, that may lie within `reach` metres of a place. */
export function plotsAround(world: World, { x, y }: Place, side: number, reach: number): Bounds[] {
  if (!world.planet) {
    const { origin, size } = boundsOf(world);
    const [columns, rows] = [x, y].map((at, axis) =>
      partsNear(at, reach, origin[axis], origin[axis] + size[axis], Math.ceil(size[axis] / side)),
    );
    return rows.flatMap(([south, north]) => columns.map(([west, east]) => ({ west, south, east, north })));
  }
  const [step, arc] = [side, reach].map((metres) => (metres / world.size) * RAD2DEG);
  const across = Math.abs(y) + arc < 90 ? Math.asin(Math.sin(arc * DEG2RAD) / Math.cos(y * DEG2RAD)) * RAD2DEG : 180;
  return partsNear(y, arc, -90, 90, Math.ceil(180 / step)).flatMap(([south, north]) => {
    const count = Math.ceil((360 * Math.cos(MathUtils.clamp(0, south, north) * DEG2RAD)) / step);
    return partsNear(x, across, -180, 180, count, true).map(([west, east]) => ({ west, south, east, north }));
  });
}

const touches = ({ origin, size }: Extent, { west, south, east, north }: Bounds) =>
  origin[0] <= east && origin[0] + size[0] >= west && origin[1] <= north && origin[1] + size[1] >= south;

export class Plot {
  /** In space, at a height of 0. */
  readonly origin: Vector3;
  /** For each list, three floats an instance: its foot, from `origin`. NaN where there is no ground yet. */
  readonly feet: Float32Array[];
  private footing: unknown[] = []; // What the feet were put on.

  /** `lists` are as `getInstances` gives them. Their rotations are brought to the axes of space. */
  constructor(
    private readonly world: World,
    private readonly bounds: Bounds,
    readonly lists: Float32Array[],
  ) {
    this.origin = world.position({ x: bounds.west, y: bounds.south, height: 0 });
    this.feet = lists.map((list) => new Float32Array((3 * list.length) / INSTANCE_FLOATS).fill(NaN));
    if (!world.planet) return;
    const [angles, compass, own] = [new Euler(), new Quaternion(), new Quaternion()];
    for (const list of lists) {
      for (let at = 0; at < list.length; at += INSTANCE_FLOATS) {
        angles.set((90 - bounds.south - list[at + 1]) * DEG2RAD, 0, (90 + bounds.west + list[at]) * DEG2RAD, "ZYX");
        compass.setFromEuler(angles).multiply(own.fromArray(list, at + 3));
        compass.toArray(list, at + 3);
      }
    }
  }

  /** Puts the feet on the triangles that are drawn, unless they are there already. `patches` come finest first. */
  stand(patches: Patch[], stride: number, hasSea: boolean): void {
    const { bounds, world, origin } = this;
    const under = patches.filter(({ tile }) => touches(tile.extent, bounds));
    const footing = [stride, ...under.flatMap(({ tile, morphs }) => [tile, Math.round(morphs[4] * MORPH_STEPS)])];
    if (footing.length === this.footing.length && footing.every((part, index) => part === this.footing[index])) return;
    this.footing = footing;
    this.lists.forEach((list, kind) => {
      for (let at = 0, to = 0; at < list.length; at += INSTANCE_FLOATS, to += 3) {
        const [x, y] = [bounds.west + list[at], bounds.south + list[at + 1]];
        const spot = { west: x, south: y, east: x, north: y };
        const patch = under.find(({ tile }) => touches(tile.extent, spot));
        if (!patch) continue;
        // A tile has the sea's surface where the ground is below it.
        const depth = hasSea ? Math.max(-patch.tile.aboveSea(x, y), 0) : 0;
        const height = patch.tile.heightAt(x, y, stride, patch.morphs[4]) - depth;
        world.position({ x, y, height }).sub(origin).toArray(this.feet[kind], to);
      }
    });
  }
}
