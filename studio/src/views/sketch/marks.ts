// Lines, rings and strokes, drawn as they lie on the land.
import { between, clamp } from "../../api/measures.ts";
import type { Pair } from "../../api/types.ts";
import type { Metric, Stroke } from "../../recipe/strokes.ts";
import { pixelsBetween, type Projection } from "./projection.ts";

const PIXELS_A_STEP = 12;
const MOST_DABS = 600;

export function colorOf({ tool, amount }: Stroke): string {
  if (tool === "smooth") return "#d9c8ff";
  if (tool === "paint") return amount > 0 ? "#6fe08a" : "#ff8f85";
  return amount > 0 ? "#ffd9a0" : "#7db8ff";
}

export class Marks {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly projection: Projection,
    private readonly metric: Metric,
  ) {}

  /** With a dark edge, so that it shows on snow. */
  line(places: Pair[], color: string, width: number, dashes: number[] = []): void {
    const { context } = this;
    this.trace(places);
    context.setLineDash(dashes);
    Object.assign(context, { strokeStyle: "#000a", lineWidth: width + 2 }).stroke();
    Object.assign(context, { strokeStyle: color, lineWidth: width }).stroke();
    context.setLineDash([]);
  }

  area(places: Pair[], color: string): void {
    this.trace(places);
    Object.assign(this.context, { fillStyle: color }).fill();
  }

  /** `radius` is in pixels. */
  dot(place: Pair, color: string, radius: number): void {
    const { context } = this;
    const spot = this.projection.toScreen(place);
    if (!spot) return;
    context.beginPath();
    context.arc(...spot, radius, 0, 2 * Math.PI);
    Object.assign(context, { strokeStyle: "#000a", lineWidth: 2 }).stroke();
    Object.assign(context, { fillStyle: color }).fill();
  }

  /** `radius` is in metres. */
  ring(centre: Pair, radius: number, color: string): void {
    const turns = Array.from({ length: 49 }, (_, i) => (i / 24) * Math.PI);
    const places = turns.map((turn) => this.offset(centre, radius * Math.cos(turn), radius * Math.sin(turn)));
    this.line(places, color, 1.5);
  }

  /** Strongest along its middle, as the brush is. */
  stroke(stroke: Stroke, opacity: number): void {
    const { context } = this;
    const dabs = this.dabsOf(stroke);
    Object.assign(context, { fillStyle: colorOf(stroke), globalAlpha: 0.13 * opacity });
    for (const share of [1, 0.8, 0.6, 0.4, 0.2]) {
      context.beginPath();
      for (const dab of dabs) {
        context.save();
        context.transform(...dab);
        context.moveTo(share, 0);
        context.arc(0, 0, share, 0, 2 * Math.PI);
        context.restore();
      }
      context.fill();
    }
    context.globalAlpha = 1;
  }

  private offset([x, y]: Pair, east: number, north: number): Pair {
    const [across, up] = this.metric(y);
    return [x + east / Math.max(across, up / 100), y + north / up];
  }

  /** For places along the stroke, the transform that takes a unit circle to the brush's outline in the picture. */
  private dabsOf({ points, radius }: Stroke): [number, number, number, number, number, number][] {
    const lengths = points.map((point, i) => {
      const [from, [across, up]] = [points[Math.max(i - 1, 0)], this.metric(point[1])];
      return Math.hypot((point[0] - from[0]) * across, (point[1] - from[1]) * up);
    });
    const step = Math.max(radius / 6, lengths.reduce((sum, length) => sum + length) / MOST_DABS);
    const centres = [points[0], points.at(-1)!];
    let ahead = step;
    lengths.forEach((length, i) => {
      for (; ahead < length; ahead += step) centres.push(between(points[i - 1], points[i], ahead / length));
      ahead -= length;
    });
    return centres.flatMap((centre) => {
      const places = [centre, this.offset(centre, radius, 0), this.offset(centre, 0, radius)];
      const [spot, east, north] = places.map((place) => this.projection.toScreen(place));
      if (!spot || !east || !north) return [];
      const [a, b, c, d] = [east[0] - spot[0], east[1] - spot[1], north[0] - spot[0], north[1] - spot[1]];
      // All must turn the same way, or where they overlap they would cancel.
      const turn = a * d > b * c ? 1 : -1;
      return [[a, b, turn * c, turn * d, ...spot]];
    });
  }

  /** In short steps, so that it follows the ground. */
  private trace(places: Pair[]): void {
    const { context, projection } = this;
    const spots = places.map((place) => projection.toScreen(place));
    let isDown = false;
    context.beginPath();
    places.forEach((place, i) => {
      const steps = i === 0 ? 1 : clamp(Math.ceil(pixelsBetween(spots[i - 1], spots[i]) / PIXELS_A_STEP), 1, 64);
      for (let step = 1; step <= steps; ++step) {
        const spot = step === steps ? spots[i] : projection.toScreen(between(places[i - 1], place, step / steps));
        if (spot) context[isDown ? "lineTo" : "moveTo"](...spot);
        isDown = spot !== null;
      }
    });
  }
}
