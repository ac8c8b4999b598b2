// A layer's places, as handles that a view can drag.
import type { Extent, Pair, Parameter, Value } from "../api/types.ts";
import { asList } from "./document.ts";
import { isOutline, type Values } from "./parameters.ts";
import { bare, inMetres, inUnitOf, readQuantity, roundTo } from "./quantity.ts";

/** Places of the selected layer that can be dragged, in the world's coordinates. */
export interface Handles {
  key: string;
  points: Pair[];
  /** They are the corners of a line. */
  joined: boolean;
  /** The line is a polygon's outline. */
  closed?: boolean;
  /** Which of the key's lines it is, if that holds a list of them. */
  line?: number;
  /** The key has other lines, so this one can go. */
  spare?: boolean;
}

/** A pair of angles is a longitude and a latitude. */
export const isPlace = ({ type, shape }: Parameter): boolean =>
  type === "place" || (type === "angle" && shape === "pair");

/** A flat world's `center` is in degrees, and its map in metres. */
export const isOnMap = (parameter: Parameter): boolean =>
  isPlace(parameter) && !(parameter.type === "angle" && parameter.name === "center");

/** One row may be written without the outer brackets. */
export function rowsOf(value: Value | undefined): Value[][] {
  const list = asList(value);
  return list.length === 0 ? [] : Array.isArray(list[0]) ? list.map(asList) : [list];
}

export const holdsLines = (value: Value | undefined): boolean => Array.isArray(rowsOf(value)[0]?.[0]);

/** One line may be written without the outer brackets. */
export const linesOf = (value: Value | undefined): Value[][][] =>
  holdsLines(value) ? asList(value).map(rowsOf) : [rowsOf(value)];

/** Past this, handles would cover the land. */
const MOST_LINES = 256;

export function handlesOf(parameters: Parameter[], values: Values): Handles[] {
  return parameters.filter(isOnMap).flatMap((parameter) => {
    const value = values.get(parameter.name);
    const lines = linesOf(value);
    // Rows that an op cannot do without are its outline; others are separate spots.
    const joined = isOutline(parameter);
    const closed = joined && String(values.get("type")).toLowerCase() === "polygon";
    return (lines.length > MOST_LINES ? [] : lines).flatMap((rows, line) => {
      const points = rows.map(([x, y]) => [inMetres(x), inMetres(y)]);
      if (points.length === 0 || points.flat().includes(null)) return [];
      return {
        key: parameter.name,
        points: points as Pair[],
        joined,
        ...(closed && { closed }),
        ...(holdsLines(value) && { line, spare: lines.length > 1 }),
      };
    });
  });
}

/** The key's value once its handles have moved. A line that has no points left goes. */
export function withHandles(value: Value, { points, line }: Handles, extent: Extent, planet: boolean): Value {
  if (line === undefined) return withPoints(value, points, extent, planet);
  const lines = asList(value);
  return points.length > 0
    ? lines.with(line, withPoints(lines[line], points, extent, planet))
    : lines.toSpliced(line, 1);
}

/** A longitude or a latitude that a recipe takes, to a tenth of a metre on Earth. */
const onGlobe = (degrees: number, axis: number): number =>
  roundTo(axis === 0 ? degrees % 360 : Math.min(Math.max(degrees, -90), 90), 1e-6);

/** Points that have not moved keep their text; those that have keep their units, and their height. */
export function withPoints(value: Value, points: Pair[], { size }: Extent, planet = false): Value {
  const rows = rowsOf(value);
  const isAt = (row: Value[], point: Pair) => point.every((number, axis) => inMetres(row[axis]) === number);
  const moved = points.map((point, i) => {
    const row = rows.length === points.length ? rows[i] : (rows.find((other) => isAt(other, point)) ?? []);
    const place = point.map((number, axis) => {
      if (inMetres(row[axis]) === number) return row[axis];
      const like = readQuantity(row[axis]) ?? bare(0);
      const factor = like.factor ?? 1;
      if (planet) return inUnitOf(like, onGlobe(number, axis));
      return inUnitOf(like, roundTo(number / factor, Math.min(1, size[axis] / 1e5) / factor));
    });
    return [...place, ...row.slice(2)];
  });
  return moved.length === 1 && !Array.isArray(asList(value)[0]) ? moved[0] : moved;
}
