// Places and directions on a flat world or a planet. All of it is in doubles.
import { MathUtils, Vector3 } from "three";

import { boundsOf } from "../../api/bounds.ts";
import type { Extent, Pair, Terrain } from "../../api/types.ts";

const { DEG2RAD, RAD2DEG } = MathUtils;

/** x and y are metres east and north, or a planet's longitude and latitude. */
export interface Place {
  x: number;
  y: number;
  height: number;
}

/** Degrees clockwise from north, and above the horizontal. */
export interface Bearing {
  heading: number;
  pitch: number;
}

export type Pose = Place & Bearing;

export class World {
  readonly extent: Extent;
  readonly planet: Pair | null;
  /** Metres that an endless world is seen for. */
  readonly horizon: number | null;
  /** Metres: a planet's radius, or a flat world's longer side. */
  readonly size: number;

  constructor({ extent, planet, horizon }: Terrain) {
    this.horizon = horizon;
    this.extent = extent;
    this.planet = planet;
    this.size = planet ? planet[0] : Math.max(...extent.size);
  }

  equals(other: World): boolean {
    return JSON.stringify(this) === JSON.stringify(other);
  }

  contains({ x, y }: Place): boolean {
    const { origin, size } = boundsOf(this);
    return x >= origin[0] && x <= origin[0] + size[0] && y >= origin[1] && y <= origin[1] + size[1];
  }

  position({ x, y, height }: Place): Vector3 {
    if (!this.planet) return new Vector3(x, y, height);
    const [a, b] = this.planet;
    const [cosine, sine] = [Math.cos(y * DEG2RAD), Math.sin(y * DEG2RAD)];
    const norm = Math.hypot(a * cosine, b * sine);
    const fromAxis = ((a * a) / norm + height) * cosine;
    const z = ((b * b) / norm + height) * sine;
    return new Vector3(fromAxis * Math.cos(x * DEG2RAD), fromAxis * Math.sin(x * DEG2RAD), z);
  }

  /** By Bowring's iteration. */
  place({ x, y, z }: Vector3): Place {
    if (!this.planet) return { x, y, height: z };
    const [a, b] = this.planet;
    const fromAxis = Math.hypot(x, y);
    const focus = a * a - b * b;
    let latitude = Math.atan2(z * a * a, fromAxis * b * b);
    for (let step = 0; step < 3; step++) {
      const reduced = Math.atan2(b * Math.sin(latitude), a * Math.cos(latitude));
      latitude = Math.atan2(z + (focus / b) * Math.sin(reduced) ** 3, fromAxis - (focus / a) * Math.cos(reduced) ** 3);
    }
    const [cosine, sine] = [Math.cos(latitude), Math.sin(latitude)];
    const height = fromAxis * cosine + z * sine - Math.hypot(a * cosine, b * sine);
    return { x: Math.atan2(y, x) * RAD2DEG, y: latitude * RAD2DEG, height };
  }

  compass({ x, y }: Place) {
    const [longitude, latitude] = this.planet ? [x * DEG2RAD, y * DEG2RAD] : [-Math.PI / 2, Math.PI / 2];
    const east = new Vector3(-Math.sin(longitude), Math.cos(longitude), 0);
    const up = new Vector3(east.y * Math.cos(latitude), -east.x * Math.cos(latitude), Math.sin(latitude));
    return { east, north: up.clone().cross(east), up };
  }

  /** A camera's unit vectors. `ahead` is level. */
  axes(pose: Pose) {
    const { east, north, up } = this.compass(pose);
    const [heading, pitch] = [pose.heading * DEG2RAD, pose.pitch * DEG2RAD];
    const ahead = north.multiplyScalar(Math.cos(heading)).addScaledVector(east, Math.sin(heading));
    const forward = ahead.clone().multiplyScalar(Math.cos(pitch)).addScaledVector(up, Math.sin(pitch));
    const right = ahead.clone().cross(up);
    return { ahead, forward, right, up: right.clone().cross(forward) };
  }

  /** Moves over the ground by a level vector, on a straight course even over a pole. */
  slide(pose: Pose, offset: Vector3): Pose {
    const place = { ...this.place(this.position({ ...pose, height: 0 }).add(offset)), height: pose.height };
    const { ahead } = this.axes(pose);
    const { east, north } = this.compass(place);
    return { ...place, heading: Math.atan2(ahead.dot(east), ahead.dot(north)) * RAD2DEG, pitch: pose.pitch };
  }

  /** The pose that has `target` in the middle of its picture. */
  lookingAt(target: Place, distance: number, bearing: Bearing): Pose {
    let pose = { ...target, ...bearing };
    for (let step = 0; step < 6; step++) {
      pose = { ...bearing, ...this.place(this.position(target).addScaledVector(this.axes(pose).forward, -distance)) };
    }
    return pose;
  }

  describe({ x, y }: Place): string {
    if (!this.planet) return `${x.toFixed(0)} m east, ${y.toFixed(0)} m north`;
    return `${Math.abs(x).toFixed(4)}° ${x < 0 ? "W" : "E"}, ${Math.abs(y).toFixed(4)}° ${y < 0 ? "S" : "N"}`;
  }
}
