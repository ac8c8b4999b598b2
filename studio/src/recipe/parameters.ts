// What the parameter tables say of a recipe's keys: which apply, which exclude each other, and where to start.
import type { Extent, Op, Pair, Parameter, Session, Value } from "../api/types.ts";
import { holdsLayers, isEndless, opName, parse, tableAt, type Address, type Recipe, type Table } from "./document.ts";
import { setKey } from "./keys.ts";
import { roundTo } from "./quantity.ts";
import { resolvedValues } from "./references.ts";

export type Tables = Pick<Session, "ops" | "keys">;
export type Values = Map<string, Value>;

/** What a first value is chosen to suit. */
export interface Surroundings {
  extent: Extent;
  planet: boolean;
  /** From the recipe's folder. */
  files: string[];
  fields: string[];
}

export const opOf = (tables: Tables, layer: Table): Op | undefined =>
  tables.ops.find((op) => op.name === opName(layer));

export function parametersOf(tables: Tables, at: Address, table: Table | undefined): Parameter[] {
  if (!holdsLayers(at.stack)) return Object.hasOwn(tables.keys, at.stack) ? tables.keys[at.stack] : [];
  return [...((table && opOf(tables, table)?.parameters) ?? []), ...tables.keys.layer];
}

/** With the defaults that hold in this recipe's world. */
export const inWorldOf = (recipe: Recipe, parameters: Parameter[]): Parameter[] =>
  isEndless(recipe) ? parameters.map((each) => ({ ...each, default: each.preferred ?? each.default })) : parameters;

export function applies(parameter: Parameter, parameters: Parameter[], values: Values): boolean {
  return parameter.only_with.every(({ key, choices }) => {
    if (choices.length === 0) return values.has(key);
    const value = values.get(key) ?? parameters.find(({ name }) => name === key)?.default;
    return choices.includes(String(value).toLowerCase());
  });
}

/** Those of the folder's files that an op reads. */
export function filesFor(op: Op | undefined, files: string[]): string[] {
  if (op?.name === "recipe") return files.filter((file) => /\.toml$/i.test(file));
  const takesLines = op?.parameters.some(({ shape }) => shape === "lines") ?? false;
  return files.filter((file) => /\.geojson$/i.test(file) === takesLines);
}

export const holdsRows = ({ shape }: Parameter): boolean => shape === "rows" || shape === "lines";

export const areRivals = (a: Parameter, b: Parameter): boolean =>
  a.instead_of.includes(b.name) || b.instead_of.includes(a.name);

/** Metres across the world, or round a planet of the Earth's size. */
const sideOf = ({ extent, planet }: Surroundings): number => (planet ? 4e7 : Math.min(...extent.size));

function placeAt({ extent: { origin, size } }: Surroundings, shares: Pair): Value {
  return shares.map((share, axis) => roundTo(origin[axis] + share * size[axis], size[axis] / 100));
}

export const middleOf = (around: Surroundings): Value => placeAt(around, [0.5, 0.5]);

/** Typical values in units whose limits are far wider. */
const USUAL_IN: Record<string, Pair> = { "°C": [10, 30], mm: [800, 4000] };

function firstInterval({ type, min, max, unit }: Parameter, around: Surroundings): Value {
  if (unit && unit in USUAL_IN) return [...USUAL_IN[unit]];
  if (type === "level") return ["50%", "100%"];
  if (type === "length") return [1, roundTo(sideOf(around) / 20, sideOf(around) / 200)];
  const [low, span] = [min ?? 0, (max ?? Infinity) - (min ?? 0)];
  if (span > 180) return type === "angle" ? [-45, 45] : [1, 100];
  return [1 / 3, low < 0 ? 2 / 3 : 1].map((share) => roundTo(low + share * span, span / 10));
}

/** A value that works, for a key that has no default; null if there is nothing to choose from. */
export function firstValue(parameter: Parameter, around: Surroundings): Value | null {
  const { type, shape, min, max } = parameter;
  if (parameter.default !== null) return parameter.default;
  if (type === "file") return around.files[0] ?? null;
  if (type === "field") return around.fields[0] ?? null;
  if (type === "choice") return parameter.choices![0];
  if (shape === "interval") return firstInterval(parameter, around);
  if (shape === "list") return [0, 0, 0, 0];
  if (type === "angle" && parameter.name === "center") return [0, 0];
  if (shape === "pair" && (type === "place" || type === "angle")) return middleOf(around);
  if (holdsRows(parameter) && type === "place") {
    // A polygon must fit in a hemisphere.
    if (around.planet)
      return [placeAt(around, [0.44, 0.44]), placeAt(around, [0.5, 0.58]), placeAt(around, [0.56, 0.46])];
    return [placeAt(around, [0.2, 0.3]), placeAt(around, [0.5, 0.7]), placeAt(around, [0.8, 0.35])];
  }
  if (shape === "rows" && type === "level") return [0, 50, 100].map((old) => [`${old}%`, `${old ** 2 / 100}%`]);
  if (parameter.name === "strokes")
    return [[roundTo(sideOf(around) / 20, sideOf(around) / 200), 1, middleOf(around)].flat()];
  if (shape === "rows") return [1, 2, 1].map((row) => [row, 2 * row, row]);
  const guess = type === "length" ? sideOf(around) / 20 : type === "rise" || type === "level" ? 100 : 1;
  return Math.min(Math.max(roundTo(guess, guess), min ?? -Infinity), max ?? Infinity);
}

/** An op cannot do without these points, unless a file gives them. */
export const isOutline = ({ type, shape, required }: Parameter): boolean =>
  type === "place" && (shape === "lines" || (shape === "rows" && required));

/** The keys that are required, now apply, and are not given. */
export function missingValues(parameters: Parameter[], values: Values, around: Surroundings): [string, Value][] {
  return parameters.flatMap((parameter) => {
    const isGiven = parameters.some(
      (other) => values.has(other.name) && (other === parameter || areRivals(other, parameter)),
    );
    const isNeeded = parameter.required || isOutline(parameter);
    const isMissing = isNeeded && !isGiven && applies(parameter, parameters, values);
    const value = isMissing && parameter.type !== "text" ? firstValue(parameter, around) : null;
    return value === null ? [] : [[parameter.name, value] as [string, Value]];
  });
}

/** The fewest and most points that a choice takes, where that is narrower than the limits of the key for them. */
const POINTS_FOR = new Map<Value | null, Pair>([
  ["gradient", [2, 2]],
  ["polygon", [3, Infinity]],
]);

/** The lists of places that do not suit a choice, each as it would. */
function refitted(choice: Value | null, parameters: Parameter[], values: Values, around: Surroundings) {
  const [fewest, most] = POINTS_FOR.get(choice) ?? [0, Infinity];
  return parameters.flatMap((parameter): [string, Value | null][] => {
    const points = values.get(parameter.name);
    if (parameter.type !== "place" || !holdsRows(parameter) || !Array.isArray(points)) return [];
    // Several polygons stay as they are, and the engine says if the choice takes only one.
    if (Array.isArray(points[0]) && Array.isArray(points[0][0])) return [];
    if (points.length < fewest) return [[parameter.name, firstValue(parameter, around)]];
    return points.length > most ? [[parameter.name, points.slice(0, most)]] : [];
  });
}

/** A table has one default for a key, so only its help, or a rival's, tells that a planet has another. */
export const differsOnPlanets = (parameter: Parameter, parameters: Parameter[]): boolean =>
  parameters.some(
    (other) => (other === parameter || areRivals(other, parameter)) && /on a planet.*by default/.test(other.help),
  );

/** Sets a key, or with null removes it; drops its rivals and the keys that no longer apply, and adds those now needed. */
export function changeKey(
  text: string,
  tables: Tables,
  at: Address,
  key: string,
  value: Value | null,
  around: Surroundings,
  inherited: Record<string, Value> = {},
): string {
  const recipe = parse(text);
  const table = tableAt(recipe, at);
  const parameters = inWorldOf(recipe, parametersOf(tables, at, table));
  const changed = parameters.find(({ name }) => name === key);
  const values: Values = new Map(table?.values);
  const put = (name: string, next: Value | null) => {
    text = setKey(text, at, name, next);
    if (next === null) values.delete(name);
    else values.set(name, next);
  };
  put(key, value);
  const isInvalid = (other: Parameter) =>
    other !== changed &&
    values.has(other.name) &&
    (!applies(other, parameters, resolvedValues(recipe, [...Object.entries(inherited), ...values])) ||
      (value !== null && !!changed && areRivals(other, changed)));
  for (let other; (other = parameters.find(isInvalid));) put(other.name, null);
  for (const [name, first] of missingValues(parameters, resolvedValues(recipe, values), around))
    if (name !== key) put(name, first);
  if (changed?.type === "choice") for (const fit of refitted(value, parameters, values, around)) put(...fit);
  return text;
}
