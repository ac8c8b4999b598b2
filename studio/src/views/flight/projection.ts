// The camera's picture, as something to draw on.
import { radians } from "../../api/measures.ts";
import type { Pair } from "../../api/types.ts";
import type { Projection } from "../sketch/projection.ts";
import type { Floor, Rig } from "./rig.ts";

/** `ground` gives that of the current version. */
export function projectionOf(camera: () => Rig | null, ground: () => Floor): Projection {
  const project = (rig: Rig, [east, y]: Pair) => {
    const { planet, extent } = rig.world;
    const x = planet ? east - 360 * Math.round(east / 360) : east;
    // A place past the world's edge is as high as that edge.
    const [nearX, nearY] = [x, y].map((at, axis) =>
      Math.min(Math.max(at, extent.origin[axis]), extent.origin[axis] + extent.size[axis]),
    );
    const floor = ground();
    const height = floor({ x, y, height: 0 }) ?? floor({ x: nearX, y: nearY, height: 0 }) ?? 0;
    return rig.project({ x, y, height });
  };
  return {
    toWorld: ([left, top]) => {
      const rig = camera();
      const place = rig?.pick(left - rig.width / 2, rig.height / 2 - top, ground());
      return place ? [place.x, place.y] : null;
    },
    toScreen: (place) => {
      const rig = camera();
      const point = rig && project(rig, place)?.point;
      return point ? [rig.width / 2 + point[0], rig.height / 2 - point[1]] : null;
    },
    pixelAt: (place) => {
      const rig = camera()!;
      return (project(rig, place)?.pixel ?? 1) / (rig.world.planet ? rig.world.size * radians : 1);
    },
  };
}
