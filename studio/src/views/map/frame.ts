// Which part of the world is in view. Pixels are CSS pixels, from a pane's top left corner.
import { boundsOf } from "../../api/bounds.ts";
import { clamp, radians } from "../../api/measures.ts";
import type { Extent, Pair, Terrain } from "../../api/types.ts";

const margin = 24;
const toolsRoom = 64; // Above the world, when it is fitted.
const horizonsAcross = 5; // The widest view of an endless world.

export class Frame {
  width = 0;
  height = 0;
  /** The pixels at the foot of the pane that a panel covers. */
  private covered = 0;
  private world: Extent = { origin: [0, 0], size: [1, 1] };
  /** Where the middle of the view may be. */
  private bounds = this.world;
  private horizon = 0;
  private planet = false;
  private finest = 0;
  private centre: Pair = [0, 0];
  /** Units of y in a pixel. */
  private scale = 1;
  /** The whole world is in view, and stays so when the pane is resized. */
  private fitted = true;

  setWorld(terrain: Terrain): void {
    const { extent, planet, columns } = terrain;
    const another = JSON.stringify(extent) !== JSON.stringify(this.world);
    this.world = extent;
    this.bounds = boundsOf(terrain);
    this.horizon = terrain.horizon ?? 0;
    this.planet = planet !== null;
    this.finest = planet ? 0.25 / (planet[0] * radians) : extent.size[0] / (columns - 1) / 32;
    if (another) this.fit();
  }

  resize(width: number, height: number, covered: number): void {
    [this.width, this.height, this.covered] = [width, height, covered];
    if (this.fitted) this.fit();
  }

  fit(): void {
    const { origin, size } = this.world;
    this.scale = this.wholeScale();
    const lowering = (toolsRoom - margin - this.covered) / 2;
    this.centre = [origin[0] + size[0] / 2, origin[1] + size[1] / 2 + lowering * this.scale];
    this.fitted = true;
  }

  /** Units in a pixel. Close to a planet, the standard parallel moves to the middle of the view, so shapes are true. */
  get pixel(): Pair {
    if (!this.planet) return [this.scale, this.scale];
    const closeness = clamp(Math.log2(this.wholeScale() / this.scale) / 3 - 0.3, 0, 1);
    return [this.scale / Math.cos(clamp(this.centre[1], -80, 80) * closeness * radians), this.scale];
  }

  pixelAt(): number {
    return this.scale;
  }

  toWorld([left, top]: Pair): Pair {
    const [x, y] = this.pixel;
    return [this.centre[0] + (left - this.width / 2) * x, this.centre[1] - (top - this.height / 2) * y];
  }

  toScreen(place: Pair): Pair {
    const [x, y] = this.pixel;
    return [(place[0] - this.centre[0]) / x + this.width / 2, (this.centre[1] - place[1]) / y + this.height / 2];
  }

  /** Left, top, width and height. */
  rectangle({ origin, size }: Extent): [number, number, number, number] {
    const [x, y] = this.pixel;
    return [...this.toScreen([origin[0], origin[1] + size[1]]), size[0] / x, size[1] / y];
  }

  get middle(): Pair {
    return [this.width / 2, this.height / 2];
  }

  /** Moves what is at `from` to `to`, and magnifies it by `factor`. */
  move(from: Pair, to: Pair, factor = 1): void {
    const [place, before] = [this.toWorld(from), [...this.centre]];
    const coarsest = Math.max(
      this.wholeScale() * 2,
      (horizonsAcross * this.horizon) / Math.max(this.width, this.height),
    );
    this.scale = clamp(this.scale / factor, Math.min(this.finest, this.wholeScale()), coarsest);
    const { origin, size } = this.bounds;
    // North first, as a planet's scale to the east depends on it.
    for (const axis of [1, 0]) {
      const moved = this.centre[axis] + place[axis] - this.toWorld(to)[axis];
      // Fitted beside a panel, a thin world may start short of the middle.
      const [low, high] = [origin[axis], origin[axis] + size[axis]];
      this.centre[axis] = clamp(moved, Math.min(low, before[axis]), Math.max(high, before[axis]));
    }
    this.fitted = false;
  }

  /** The part of `extent` that is in view, if there is any. */
  visible(extent: Extent): Extent | null {
    const [low, high] = [this.toWorld([0, this.height]), this.toWorld([this.width, 0])];
    const origin = nearestIn(extent, low);
    const end = nearestIn(extent, high);
    if (contains({ origin: low, size: [high[0] - low[0], high[1] - low[1]] }, ...corners(extent))) return extent;
    return end[0] > origin[0] && end[1] > origin[1] ? { origin, size: [end[0] - origin[0], end[1] - origin[1]] } : null;
  }

  private wholeScale(): number {
    const room = [this.width - 2 * margin, this.height - toolsRoom - margin - this.covered];
    return Math.max(...room.map((pixels, axis) => this.world.size[axis] / Math.max(pixels, 1)));
  }
}

const corners = ({ origin, size }: Extent): Pair[] => [origin, [origin[0] + size[0], origin[1] + size[1]]];

export function nearestIn({ origin, size }: Extent, [x, y]: Pair): Pair {
  return [clamp(x, origin[0], origin[0] + size[0]), clamp(y, origin[1], origin[1] + size[1])];
}

export function contains(extent: Extent, ...places: Pair[]): boolean {
  return places.every((place) => nearestIn(extent, place).every((value, axis) => value === place[axis]));
}
