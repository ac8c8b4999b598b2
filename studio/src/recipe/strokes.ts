// A brush's track as a row of `strokes`: radius, amount, and then x and y of each point.
import type { Pair, Value } from "../api/types.ts";
import { roundTo } from "./quantity.ts";

export type StrokeTool = "raise" | "smooth" | "paint";

export interface Stroke {
  tool: StrokeTool;
  /** Metres. */
  radius: number;
  amount: number;
  points: Pair[];
}

/** The metres in one unit of x and of y, at this y. */
export type Metric = (y: number) => Pair;

/** How far the kept line may stray from the hand's, in radii. */
const TOLERANCE = 1 / 12;
const MOST_POINTS = 500;

function distanceToSegment([x, y]: Pair, from: Pair, to: Pair, [east, north]: Pair): number {
  const [dx, dy] = [(to[0] - from[0]) * east, (to[1] - from[1]) * north];
  const [px, py] = [(x - from[0]) * east, (y - from[1]) * north];
  const share = Math.min(Math.max((px * dx + py * dy) / (dx * dx + dy * dy) || 0, 0), 1);
  return Math.hypot(px - share * dx, py - share * dy);
}

/** On a planet, about the most that the great circle between two points strays from their straight line on the map. */
function bowOf(from: Pair, to: Pair, metric: Metric): number {
  const y = Math.max(Math.abs(from[1]), Math.abs(to[1]));
  const [[east, north], [nearer]] = [metric(y), metric(y - 1)];
  const turn = (Math.abs(to[0] - from[0]) * (nearer - east)) / north; // Radians, by which the meridians converge.
  return (turn * Math.hypot((to[0] - from[0]) * metric((from[1] + to[1]) / 2)[0], (to[1] - from[1]) * north)) / 4;
}

/** Douglas and Peucker's method. `tolerance` is in metres. */
function simplified(points: Pair[], tolerance: number, metric: Metric): Pair[] {
  const kept = new Set([0, points.length - 1]);
  const spans = [[0, points.length - 1]];
  while (spans.length > 0) {
    const [first, last] = spans.pop()!;
    let [farthest, most] = [-1, tolerance];
    for (let i = first + 1; i < last; ++i) {
      const distance = distanceToSegment(points[i], points[first], points[last], metric(points[i][1]));
      if (distance > most) [farthest, most] = [i, distance];
    }
    const isBowed = last - first > 1 && bowOf(points[first], points[last], metric) > tolerance;
    if (farthest < 0 && isBowed) farthest = Math.floor((first + last) / 2);
    if (farthest < 0) continue;
    kept.add(farthest);
    spans.push([first, farthest], [farthest, last]);
  }
  return points.filter((_, i) => kept.has(i));
}

/** With no more points or digits than its radius lets show. */
export function rowOf({ radius, amount, points }: Stroke, metric: Metric): number[] {
  let line = simplified(points, TOLERANCE * radius, metric);
  for (let slack = 1.5; line.length > MOST_POINTS; slack *= 1.5)
    line = simplified(points, slack * TOLERANCE * radius, metric);
  const step = (TOLERANCE * radius) / metric(0)[1];
  const rounded = line.map((point) => point.map((number) => roundTo(number, step) + 0));
  const distinct = rounded.filter((point, i) => String(point) !== String(rounded[i - 1]));
  return [Number(radius.toPrecision(3)), Number(amount.toPrecision(2)), ...distinct.flat()];
}

/** West, south, east and north of all that a row changes or reads. Smoothing reads beyond its radius. */
function reachOf(row: number[], metric: Metric): number[] {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 2; i < row.length; ++i) {
    const margin = (2 * row[0]) / metric(row[i | 1])[i % 2];
    box[i % 2] = Math.min(box[i % 2], row[i] - margin);
    box[2 + (i % 2)] = Math.max(box[2 + (i % 2)], row[i] + margin);
  }
  return box;
}

/** Whether the order of `row` and any of `rows` could matter. One with units or variables is taken to. */
export function mayTouch(row: number[], rows: Value[][], metric: Metric): boolean {
  const [west, south, east, north] = reachOf(row, metric);
  return rows.some((other) => {
    if (!other.every((item) => typeof item === "number")) return true;
    const box = reachOf(other, metric);
    return box[0] < east && box[2] > west && box[1] < north && box[3] > south;
  });
}
