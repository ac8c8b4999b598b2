// Changes to a stack as a whole. None alters the seed of a layer that stays.
import type { Op } from "../api/types.ts";
import {
  allTables,
  fieldNames,
  fieldOf,
  fieldStack,
  hasCover,
  holdsLayers,
  nameOf,
  opName,
  parse,
  tableAt,
  tablesOf,
  type Address,
  type Stack,
  type Table,
} from "./document.ts";
import { setKey } from "./keys.ts";
import { copyTable, insertTable, moveTable, newPiece, removeTable } from "./lists.ts";
import { freeName, hasStreets, mayBeField, namesUsedBy, redirect, takenNames } from "./names.ts";
import {
  filesFor,
  firstValue,
  middleOf,
  missingValues,
  opOf,
  type Surroundings,
  type Tables,
  type Values,
} from "./parameters.ts";

/** Its seed as written, or else its number among the layers of the same op. */
export function seedOf(layer: Table, stack: Table[]): number {
  const number = stack.slice(0, layer.index + 1).filter((other) => opName(other) === opName(layer)).length;
  return Number(layer.values.get("seed") ?? number);
}

function seedsOf(text: string, stack: Stack): number[] {
  return tablesOf(parse(text), stack).map((layer, _, layers) => seedOf(layer, layers));
}

/** Writes out each seed that the layer's place does not give it. */
function withSeeds(text: string, stack: Stack, seeds: number[]): string {
  if (!holdsLayers(stack)) return text;
  for (const [index, seed] of seedsOf(text, stack).entries()) {
    if (!Object.is(seed, seeds[index])) text = setKey(text, { stack, index }, "seed", seeds[index]);
  }
  return text;
}

export function addLayer(text: string, at: Address, op: Op, surroundings: Surroundings): string {
  const around = { ...surroundings, files: filesFor(op, surroundings.files) };
  const values: Values = new Map([["op", op.name]]);
  for (const { name, preferred } of op.parameters) if (preferred !== undefined) values.set(name, preferred);
  for (const [key, value] of missingValues(op.parameters, values, around)) values.set(key, value);
  // Strokes in a field are there to paint it.
  if (op.name === "strokes" && at.stack !== "layer") values.set("tool", "paint");
  // A flat recipe has no place of its own on a planet.
  const place = op.parameters.find(({ type, shape }) => type === "angle" && shape === "pair");
  const namesRecipe = [...values.values()].some((value) => /\.toml$/i.test(String(value)));
  if (place && namesRecipe) values.set(place.name, firstValue(place, around)!);
  // In a field, a measure is wanted as a mask.
  const interval = op.parameters.find(({ shape }) => shape === "interval");
  if (op.role === "measure" && at.stack !== "layer" && interval)
    values.set(interval.name, firstValue(interval, around)!);
  return insertLayer(text, at, values);
}

export function insertLayer(text: string, at: Address, values: Values): string {
  const seeds = seedsOf(text, at.stack);
  const kin = tablesOf(parse(text), at.stack).filter((layer) => opName(layer) === opName({ values }));
  let seed = 1 + kin.filter(({ index }) => index < at.index).length;
  while (kin.some(({ index }) => seeds[index] === seed)) ++seed;
  return withSeeds(insertTable(text, at, newPiece(values)), at.stack, seeds.toSpliced(at.index, 0, seed));
}

/** The first fills all the ground, and each later one needs a mask. */
export function addMaterial(text: string, mask?: string): string {
  const taken = takenNames(parse(text), "material");
  const values: Values = new Map([["name", freeName(taken, mask === undefined ? "ground" : "material")]]);
  values.set("color", mask === undefined ? "#6b8544" : "#857b70");
  if (mask !== undefined) values.set("mask", mask);
  return insertTable(text, { stack: "material", index: mask === undefined ? 0 : taken.length }, newPiece(values));
}

export function addScatter(text: string): string {
  const taken = takenNames(parse(text), "scatter");
  return insertTable(text, { stack: "scatter", index: taken.length }, newPiece([["name", freeName(taken, "trees")]]));
}

/** A generated town, which needs no file. */
export function addCity(text: string, around: Surroundings, at = middleOf(around)): string {
  const recipe = parse(text);
  const values: Values = new Map([["name", freeName(takenNames(recipe, "city"), "town")]]);
  values.set("at", at).set("streets", true);
  // Every edit grades its streets again, and on a planet a whole town's take seconds.
  if (around.planet) values.set("radius", 300);
  return insertTable(text, { stack: "city", index: tablesOf(recipe, "city").length }, newPiece(values));
}

export function move(text: string, at: Address, to: number): string {
  const seeds = seedsOf(text, at.stack);
  return withSeeds(moveTable(text, at, to), at.stack, seeds.toSpliced(at.index, 1).toSpliced(to, 0, seeds[at.index]));
}

/** The copy comes next, and has the same seed. */
export function duplicate(text: string, at: Address): string {
  const recipe = parse(text);
  const table = tableAt(recipe, at)!;
  const copy = { stack: at.stack, index: at.index + 1 };
  const seeds = seedsOf(text, at.stack);
  text = insertTable(text, copy, copyTable(recipe, table));
  const taken = [...takenNames(recipe, at.stack), nameOf(table)];
  if (nameOf(table)) text = setKey(text, copy, "name", freeName(taken, nameOf(table)));
  return withSeeds(text, at.stack, seeds.toSpliced(copy.index, 0, seeds[at.index]));
}

/** Is told of each table that goes because it cannot do without what was deleted. */
export type AlsoRemoved = (table: Table) => void;

/** The names under which a table is, or gives, a field that nothing else does. */
function namesLostWith(text: string, tables: Tables, table: Table): string[] {
  const recipe = parse(text);
  const [field, name] = [fieldOf(table.stack), nameOf(table)];
  if (field !== null) return fieldNames(recipe).includes(field) ? [] : [field];
  if (table.stack === "material") return [`material.${name}`];
  if (hasStreets(table)) return name ? [name] : [];
  if (table.stack !== "layer") return [];
  const others = [
    ...takenNames(recipe, "layer"),
    ...tablesOf(recipe, "layer").flatMap((layer) => opOf(tables, layer)?.outputs ?? []),
    ...tables.ops.filter(({ role }) => role === "measure").map((op) => op.name),
  ];
  const outputs = opOf(tables, table)?.outputs ?? [];
  return [
    ...outputs.filter((output) => !others.includes(output)),
    ...(name && mayBeField(tables, table) ? [name] : []),
    ...(name ? outputs.map((output) => `${name}.${output}`) : []),
  ];
}

/** Keys stop naming these fields, and a table that cannot do without one goes too. A recipe keeps its last layer. */
export function forget(text: string, tables: Tables, names: string[], also?: AlsoRemoved): string {
  for (const name of names) text = redirect(text, tables, name, null);
  for (;;) {
    const recipe = parse(text);
    const mayGo = (table: Table) => table.stack !== "layer" || tablesOf(recipe, "layer").length > 1;
    const needsOne = (table: Table) => namesUsedBy(tables, table).some((name) => names.includes(name));
    const orphan = allTables(recipe).find((table) => needsOne(table) && mayGo(table));
    if (!orphan) return text;
    also?.(orphan);
    text = remove(text, tables, orphan, also);
  }
}

/** A field goes with its last layer. Masks stop naming what is gone. */
export function remove(text: string, tables: Tables, at: Address, also?: AlsoRemoved): string {
  const table = tableAt(parse(text), at)!;
  text = withSeeds(removeTable(text, at), at.stack, seedsOf(text, at.stack).toSpliced(at.index, 1));
  // The material that is now first fills all the ground.
  if (at.stack === "material" && at.index === 0 && !hasCover(parse(text))) text = setKey(text, at, "mask", null);
  if (at.stack === "layer") text = redirect(text, tables, nameOf(table), null, mayBeField(tables, table));
  return forget(text, tables, namesLostWith(text, tables, table), also);
}

function removeAll(text: string, stack: Stack): string {
  return tablesOf(parse(text), stack).reduceRight(removeTable, text);
}

export function removeField(text: string, tables: Tables, stack: Stack, also?: AlsoRemoved): string {
  return forget(removeAll(text, stack), tables, [fieldOf(stack)!], also);
}

/**
 * A text for looking at one layer: a generator alone, and any other as it leaves the land. The layers beneath stay,
 * since they set the world and give percentages their meaning. Every layer keeps its address.
 */
export function solo(text: string, tables: Tables, index: number): string {
  const layers = tablesOf(parse(text), "layer");
  const layer = layers[index];
  for (const later of layers.slice(index + 1)) text = setKey(text, later, "enabled", false);
  text = setKey(text, layer, "enabled", null);
  // Only the server can tell whether another recipe starts from the ground, where it takes no blend.
  const mayNeedGround = opName(layer) === "recipe" && layer.values.get("start") !== "zero";
  if (opOf(tables, layer)?.role === "generator" && !mayNeedGround) {
    for (const key of ["mask", "opacity"]) text = setKey(text, layer, key, null);
    text = setKey(text, layer, "blend", "replace");
  }
  // Materials, scatters and spare fields may read what the later layers gave, and cities stand on it.
  // A town stays if a road leads to it.
  const recipe = parse(text);
  const usedBy = (stack: Table[]) => stack.flatMap((table) => namesUsedBy(tables, table));
  const needed = new Set(usedBy(tablesOf(recipe, "layer").slice(0, index + 1)));
  for (const name of needed) for (const inner of usedBy(tablesOf(recipe, fieldStack(name)))) needed.add(inner);
  const spare = fieldNames(recipe).filter((name) => !needed.has(name));
  text = tablesOf(recipe, "city")
    .filter((city) => !hasStreets(city) || !needed.has(nameOf(city)))
    .reduceRight(removeTable, text);
  return ["material", "scatter", ...spare.map(fieldStack)].reduce(removeAll, text);
}
