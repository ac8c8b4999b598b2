// The camera: where it is, and how it may move. Points of the picture are pixels from its middle, right and up.
import { MathUtils, type Vector3 } from "three";

import { boundsOf } from "../../api/bounds.ts";
import type { Pair } from "../../api/types.ts";
import { focalLength } from "./painter.ts";
import type { Lens } from "./routes.ts";
import type { Place, Pose, World } from "./world.ts";

const { clamp, DEG2RAD, RAD2DEG } = MathUtils;

/** Metres from the ground to the lowest camera. */
export const EYE_HEIGHT = 2;
const LIFT_STEP = 0.25; // Metres.
const FARTHEST = 8; // World sizes.
const OUTLOOK = { heading: -28, pitch: -16 };
const VISITING_DISTANCES = [150, 2000] as const; // Metres. From farther off, a house is a speck.
const MARGIN = 1.1; // Tiles are chosen for a picture this much wider, so that they are there when it turns.

/** The height of the ground, where any is known. */
export type Floor = (place: Place) => number | undefined;

export class Rig {
  readonly world: World;
  /** Where it was put. The eye is higher while the ground is. */
  pose: Pose;
  width = 1;
  height = 1;
  /** It has not moved since `reset`. */
  atHome = true;
  private readonly floor: Floor;
  private middle = 0; // The height of the land as a whole.
  private pivot: Place | null = null;

  constructor(world: World, floor: Floor) {
    this.world = world;
    this.floor = floor;
    this.pose = this.home(0, 0);
  }

  get eye(): Pose {
    return this.above(this.floor);
  }

  /** Metres above the ground. */
  get clearance(): number {
    const { eye } = this;
    return Math.max(Math.abs(eye.height - (this.floor(eye) ?? this.middle)), EYE_HEIGHT);
  }

  above(floor: Floor): Pose {
    return { ...this.pose, height: Math.max(this.pose.height, (floor(this.pose) ?? -Infinity) + EYE_HEIGHT) };
  }

  lens(eye: Pose): Lens {
    const { forward, up } = this.world.axes(eye);
    const [width, height] = [this.width, this.height].map((side) => Math.ceil(MARGIN * side));
    // Finer tiles move the ground a little, and with it the eye, which is no reason to choose them again.
    const lift = Math.round((eye.height - this.pose.height) / LIFT_STEP) * LIFT_STEP;
    return {
      position: this.world.position({ ...eye, height: this.pose.height + lift }).toArray(),
      forward: forward.toArray(),
      up: up.toArray(),
      field_of_view: 2 * Math.atan(height / 2 / this.focal) * RAD2DEG,
      width,
      height,
    };
  }

  /** Shows all of a world whose dry land lies between these heights. */
  reset(low: number, high: number): void {
    this.middle = low + 0.25 * (high - low);
    this.pose = this.home(this.middle, high - low);
    this.atHome = true;
  }

  /** Stands `height` above a place on the ground, or if that is null looks at the place from a little way off. */
  goTo(ground: Place, height: number | null): void {
    const { planet, horizon, size } = this.world;
    const { heading } = this.pose;
    if (height === null) {
      this.put(this.world.lookingAt(ground, planet ? size / 400 : size / 4, { heading, pitch: -25 }));
    } else {
      const pitch = -10 - 80 * Math.min(Math.sqrt(height / (horizon ?? size)), 1);
      this.put({ ...ground, height: ground.height + Math.max(height, EYE_HEIGHT), heading, pitch });
    }
  }

  /** Looks down on what lies within `radius` of a place on the ground. */
  visit(ground: Place, radius: number): void {
    const distance = clamp(3 * radius, ...VISITING_DISTANCES);
    this.put(this.world.lookingAt(ground, distance, { heading: this.pose.heading, pitch: -35 }));
  }

  /** The ground at a point of the picture. `floor` is that of the pane that the point is in. */
  pick(x: number, y: number, floor = this.floor): Place | null {
    const { world, eye } = this;
    const [origin, ray] = [world.position(eye), this.ray(x, y)];
    const at = (distance: number) => world.place(origin.clone().addScaledVector(ray, distance));
    const gapAt = (place: Place) => place.height - (floor(place) ?? NaN);
    let [near, far] = [0, 0];
    for (let place: Place = eye; !(gapAt(place) <= 0); place = at(far)) {
      if (far > 2 * this.reach) return null;
      near = far;
      far += Math.max(0.3 * (gapAt(place) || 0.03 * world.size), 0.005 * far, 0.01);
    }
    for (let step = 0; step < 24; step++) {
      const middle = (near + far) / 2;
      if (gapAt(at(middle)) <= 0) far = middle;
      else near = middle;
    }
    return at(far);
  }

  /** The point of the picture that shows a place, and the metres in a pixel there; null if it cannot be in sight. */
  project(place: Place): { point: Pair; pixel: number } | null {
    const { world, eye, focal } = this;
    const { forward, right, up } = world.axes(eye);
    const offset = world.position(place).sub(world.position(eye));
    const depth = offset.dot(forward);
    // A slope may face a camera that is below its level horizon, but not one that is far below.
    const isFarSide = world.planet && offset.dot(world.compass(place).up) > 0.05 * world.size;
    if (depth <= 0 || isFarSide) return null;
    return { point: [(focal * offset.dot(right)) / depth, (focal * offset.dot(up)) / depth], pixel: depth / focal };
  }

  /** Chooses what `orbit` turns about: the ground in the middle of the picture, unless that is far off. */
  grip(): void {
    const pivot = this.pick(0, 0) ?? this.onLevel(0, 0);
    this.pivot = pivot && this.distanceTo(pivot) < 12 * this.clearance ? pivot : null;
  }

  /** Follows a drag of so many pixels right and up. From far off, it turns a planet under the cursor. */
  orbit(x: number, y: number): void {
    const { world, eye, pivot } = this;
    if (world.planet && eye.height > 0.1 * world.size) return this.pan(x, y);
    const degrees = 100 / this.focal;
    if (!pivot)
      return this.put({ ...eye, heading: eye.heading - (x * degrees) / 2, pitch: eye.pitch - (y * degrees) / 2 });
    const bearing = { heading: eye.heading + 2 * x * degrees, pitch: clamp(eye.pitch + 2 * y * degrees, -90, -1) };
    this.put(world.lookingAt(pivot, this.distanceTo(pivot), bearing));
  }

  pan(x: number, y: number): void {
    const { eye, pivot } = this;
    const metres = (pivot ? this.distanceTo(pivot) : 4 * this.clearance) / this.focal;
    const { ahead, right } = this.world.axes(eye);
    const foreshortening = Math.max(Math.abs(Math.sin(eye.pitch * DEG2RAD)), 0.4);
    const offset = right.multiplyScalar(-x * metres).addScaledVector(ahead, (-y * metres) / foreshortening);
    const moved = this.world.slide(eye, offset);
    if (pivot) this.pivot = this.world.slide({ ...eye, ...pivot }, offset);
    this.put(moved);
  }

  /** Multiplies the distance to the ground at a point of the picture. */
  zoom(x: number, y: number, factor: number, floor = this.floor): void {
    const { world, eye, clearance } = this;
    const target = this.pick(x, y, floor) ?? this.onLevel(x, y);
    if (!target || (world.planet && factor > 1 && eye.height > 0.1 * world.size)) {
      return this.put({ ...eye, height: eye.height + clearance * (factor - 1) });
    }
    const share = Math.max(Math.min(1 - factor, 1 - EYE_HEIGHT / this.distanceTo(target)), Math.min(1 - factor, 0));
    const height = eye.height + (target.height - eye.height) * share;
    if (height > this.reach + this.middle) return;
    const offset = world.position({ ...target, height: 0 }).sub(world.position({ ...eye, height: 0 }));
    const level = offset.projectOnPlane(world.compass(eye).up).multiplyScalar(share);
    this.put({ ...world.slide(eye, level), height });
  }

  /** Each distance is in multiples of the height above the ground. */
  fly(rightward: number, onward: number, upward: number): void {
    const { world, eye, clearance } = this;
    const stride = clamp(clearance, 4 * EYE_HEIGHT, Math.max((world.horizon ?? world.size) / 2, 4 * EYE_HEIGHT));
    const { ahead, right } = world.axes(eye);
    const moved = world.slide(eye, right.multiplyScalar(rightward * stride).addScaledVector(ahead, onward * stride));
    // At the lowest height it walks, downhill too.
    const level =
      clearance < 1.05 * EYE_HEIGHT ? (this.floor(moved) ?? eye.height - clearance) + clearance : eye.height;
    this.put({ ...moved, height: level + clearance * Math.expm1(upward) });
  }

  /** The highest that it may rise, and on a world with edges the farthest that it may stray. */
  private get reach(): number {
    const { horizon, size } = this.world;
    return horizon ? horizon / 2 : FARTHEST * size;
  }

  private get focal(): number {
    return focalLength(this.width, this.height);
  }

  private ray(x: number, y: number): Vector3 {
    const { forward, right, up } = this.world.axes(this.pose);
    return forward.multiplyScalar(this.focal).addScaledVector(right, x).addScaledVector(up, y).normalize();
  }

  private distanceTo(place: Place): number {
    return this.world.position(place).distanceTo(this.world.position(this.eye));
  }

  /** Where a point of the picture would be if a flat world went on past its edge. */
  private onLevel(x: number, y: number): Place | null {
    const [eye, ray] = [this.eye, this.ray(x, y)];
    const distance = (this.middle - eye.height) / ray.z;
    if (this.world.planet || !(distance > 0 && distance < 2 * this.reach)) return null;
    return this.world.place(this.world.position(eye).addScaledVector(ray, distance));
  }

  private home(middle: number, relief: number): Pose {
    const { planet, horizon, size, extent } = this.world;
    if (planet) return { x: 0, y: 20, height: 2.2 * size, heading: 0, pitch: -90 };
    const center = { x: extent.origin[0] + extent.size[0] / 2, y: extent.origin[1] + extent.size[1] / 2 };
    // Endless land has no outline to show, so the horizon is in the picture instead.
    if (horizon) return this.world.lookingAt({ ...center, height: middle }, 0.6 * size + 3 * relief, OUTLOOK);
    const across = Math.hypot(...extent.size);
    const distance = Math.max(across, (1.1 * across * this.focal) / this.width) + 0.5 * relief;
    return this.world.lookingAt({ ...center, height: middle - 0.09 * size }, distance, { heading: -28, pitch: -31 });
  }

  /** Keeps the camera near the world, and a distant planet in view. */
  private put(pose: Pose): void {
    const { planet, horizon, size, extent } = this.world;
    const { reach } = this;
    const height = clamp(pose.height, planet ? -size / 2 : this.middle - (horizon ?? size), this.middle + reach);
    const highest = planet ? 60 - 150 * clamp(height / size, 0, 1) ** 0.15 : 60;
    this.pose = { ...pose, height, pitch: clamp(pose.pitch, -90, highest) };
    if (horizon) {
      const { origin, size: sides } = boundsOf(this.world);
      this.pose.x = clamp(pose.x, origin[0], origin[0] + sides[0]);
      this.pose.y = clamp(pose.y, origin[1], origin[1] + sides[1]);
    } else if (!planet) {
      this.pose.x = clamp(pose.x, extent.origin[0] - reach, extent.origin[0] + reach);
      this.pose.y = clamp(pose.y, extent.origin[1] - reach, extent.origin[1] + reach);
    }
    this.atHome = false;
  }
}
