// What the tools write: which layer a line, a polygon or a stroke becomes, and where in the stack that goes.
import type { Pair, Session, Value } from "../api/types.ts";
import { addCover, changeTable, coverStack, writtenAt } from "./cover.ts";
import {
  type Address,
  asList,
  COVER,
  fieldNames,
  fieldStack,
  hasCover,
  opName,
  parse,
  type Recipe,
  type Table,
  tableAt,
  tablesOf,
} from "./document.ts";
import { appendRow, setKey } from "./keys.ts";
import { insertTable, newPiece } from "./lists.ts";
import { freeName, takenNames } from "./names.ts";
import { opOf, type Tables, type Values } from "./parameters.ts";
import { rowsOf } from "./places.ts";
import { resolved, resolvedValues } from "./references.ts";
import { insertLayer } from "./stack.ts";
import { mayTouch, type Metric, type StrokeTool } from "./strokes.ts";

/** The text after a tool's edit, and what to select in it. */
export interface Drawn {
  text: string;
  select: Address;
}

/** What each kind of line and polygon is in a recipe, but for its points. */
export const FIGURES = {
  ridge: { op: "path", profile: "ridge" },
  valley: { op: "path", profile: "valley" },
  road: { op: "path" },
  routed_road: { op: "path", route: true },
  river: { op: "path", profile: "river" },
  hill: { op: "shape", type: "polygon" },
  pad: { op: "flatten", type: "polygon" },
  lake: { op: "lake", type: "polygon" },
} satisfies Record<string, Record<string, Value>>;

export type Figure = keyof typeof FIGURES;

/** The field that is painted. If the recipe lacks it, it is made, and put to its `use`. */
export interface Canvas {
  field: string;
  use: "forest" | "clearing" | null;
}

const MOST_STROKES = 65_536;

/** What is drawn goes beneath all that is of a later stage, so that water and roads follow the ground. */
const Stage = { ground: 0, water: 1, pads: 2, network: 3, roads: 4 };

function stageOf(values: Values): number {
  const op = opName({ values });
  const profile = String(values.get("profile") ?? "road").toLowerCase();
  if (op === "path") return profile === "road" ? Stage.roads : profile === "river" ? Stage.water : Stage.ground;
  return { lake: Stage.water, flatten: Stage.pads, rivers: Stage.network }[op] ?? Stage.ground;
}

const isOn = (recipe: Recipe, layer: Table) => resolved(recipe, layer.values.get("enabled") ?? true) !== false;

const erosionsOf = (recipe: Recipe) =>
  tablesOf(recipe, "layer").filter((layer) => opName(layer) === "erode" && isOn(recipe, layer));

export const isEroded = (recipe: Recipe): boolean => erosionsOf(recipe).length > 0;

/** The index that a new layer of this stage takes. */
function placeFor(recipe: Recipe, stage: number, underErosion: boolean): number {
  const layers = tablesOf(recipe, "layer");
  const erosions = erosionsOf(recipe);
  if (underErosion && erosions.length > 0) return erosions[0].index;
  const stages = layers.map((layer) => stageOf(resolvedValues(recipe, layer.values)));
  // The first layer is the ground, whatever it is.
  const later = stages.findIndex((other, index) => other > stage && index > (erosions.at(-1)?.index ?? 0));
  return later < 0 ? layers.length : later;
}

/** Erosion that is added to a sketch must not wear away its pads and roads, so it goes beneath the first of them. */
export function placeForErosion(recipe: Recipe): number {
  const layers = tablesOf(recipe, "layer");
  const isBuilt = (layer: Table) => [Stage.pads, Stage.roads].includes(stageOf(resolvedValues(recipe, layer.values)));
  return (
    layers.find((layer) => layer.index >= placeFor(recipe, Stage.water, false) && isBuilt(layer))?.index ??
    layers.length
  );
}

/** A line of the same kind, on the same side of erosion, can be one more of this layer's. */
function takesLine(recipe: Recipe, tables: Tables, layer: Table, keys: Values, index: number): boolean {
  const parameters = opOf(tables, layer)?.parameters ?? [];
  const values = resolvedValues(recipe, layer.values);
  const isAlike = ["profile", "route"].every((key) => {
    const usual = parameters.find(({ name }) => name === key)?.default;
    return (values.get(key) ?? usual) === (keys.get(key) ?? usual);
  });
  const isParted = erosionsOf(recipe).some((erode) => erode.index < layer.index !== erode.index < index);
  const takesMany = parameters.some(({ name, shape }) => name === "points" && shape === "lines");
  const isTyped = Array.isArray(asList(layer.values.get("points"))[0]);
  return (
    opName(layer) === "path" &&
    keys.get("op") === "path" &&
    isAlike &&
    takesMany &&
    isTyped &&
    !isParted &&
    isOn(recipe, layer)
  );
}

/** Lines of one kind join the `selected` layer, where they meet without adding up. A polygon has a height of its own. */
export function addFigure(
  text: string,
  tables: Tables,
  figure: Figure,
  points: Pair[],
  { selected, underErosion }: { selected: Address; underErosion: boolean },
): Drawn {
  const recipe = parse(text);
  const keys: Values = new Map(Object.entries(FIGURES[figure]));
  const index = placeFor(recipe, stageOf(keys), underErosion);
  const layer = selected.stack === "layer" ? tableAt(recipe, selected) : undefined;
  if (layer && takesLine(recipe, tables, layer, keys, index)) {
    return { text: appendRow(text, selected, "points", points), select: selected };
  }
  const name = freeName(takenNames(recipe, "layer"), figure === "routed_road" ? "road" : figure);
  const select = { stack: "layer", index };
  return { text: insertLayer(text, select, new Map([["name", name], ...keys, ["points", points]])), select };
}

const toolOf = (layer: Table) => String(layer.values.get("tool") ?? "raise").toLowerCase();

/** Its strokes act as they were drawn. */
const isPlainStrokes = (recipe: Recipe, layer: Table) =>
  opName(layer) === "strokes" &&
  isOn(recipe, layer) &&
  Array.isArray(layer.values.get("strokes")) &&
  !["mask", "opacity", "blend"].some((key) => layer.values.has(key));

/** Puts a row at `at`, or in an earlier layer of its tool if none of the strokes between lies near it. */
function addRow(text: string, at: Address, tool: StrokeTool, row: number[], metric: Metric): Drawn {
  const recipe = parse(text);
  for (const layer of tablesOf(recipe, at.stack).slice(0, at.index).reverse()) {
    if (!isPlainStrokes(recipe, layer)) break;
    const rows = rowsOf(layer.values.get("strokes"));
    const select = { stack: at.stack, index: layer.index };
    if (toolOf(layer) === tool && rows.length < MOST_STROKES)
      return { text: appendRow(text, select, "strokes", row), select };
    if (mayTouch(row, rows, metric)) break;
  }
  const keys: Values = new Map([["op", "strokes"]]);
  if (tool !== "raise") keys.set("tool", tool);
  return { text: appendRow(insertLayer(text, at, keys.set("strokes", [])), at, "strokes", row), select: at };
}

export function sculpt(text: string, tool: StrokeTool, row: number[], metric: Metric, underErosion: boolean): Drawn {
  const index = placeFor(parse(text), Stage.ground, underErosion);
  return addRow(text, { stack: "layer", index }, tool, row, metric);
}

function append(text: string, stack: string, name: string, keys: Record<string, Value>): string {
  const taken = takenNames(parse(text), stack);
  const piece = newPiece([["name", freeName(taken, name)], ...Object.entries(keys)]);
  return insertTable(text, { stack, index: taken.length }, piece);
}

/** Trees, and the dark ground under them that shows from afar. */
function plantForest(text: string, { cover }: Session, mask: string): string {
  const recipe = parse(text);
  // Land with no materials has ground cover's colours, which a first material would replace.
  if (!hasCover(recipe) && tablesOf(recipe, "material").length === 0)
    text = setKey(addCover(text), COVER, "without", cover.scatter);
  text = append(text, "material", `${mask}_floor`, { color: "#323f23", mask });
  return append(text, "scatter", `${mask}_trees`, { shape: "conifer", density: 300, size: [0.6, 1.4], mask });
}

/** Ground cover's forest, and what grows in it, keep off the field. */
function clearForest(text: string, { cover }: Session, field: string): string {
  const leftOut = asList(tableAt(parse(text), COVER)?.values.get("without"));
  const growths = { material: ["forest"], scatter: ["broadleaf", "conifer", "shrub"] };
  for (const [list, names] of Object.entries(growths)) {
    for (const name of names.filter((each) => !leftOut.includes(each))) {
      const at = { stack: coverStack(list), index: cover[list].indexOf(name) };
      const masks = asList(writtenAt(parse(text), cover, at)?.values.get("mask") ?? `cover.${name}`);
      text = changeTable(text, cover, at, (own, to) => setKey(own, to, "mask", [...masks, `!${field}`]));
    }
  }
  return text;
}

/** Selects the trees of a forest, and otherwise the field, which is then laid over the land. */
function onCanvas(text: string, session: Session, { field, use }: Canvas, add: (text: string, at: Address) => Drawn) {
  const stack = fieldStack(field);
  const isNew = !fieldNames(parse(text)).includes(field);
  const drawn = add(text, { stack, index: tablesOf(parse(text), stack).length });
  if (isNew && use === "forest") drawn.text = plantForest(drawn.text, session, field);
  if (isNew && use === "clearing" && hasCover(parse(text))) drawn.text = clearForest(drawn.text, session, field);
  const masksOf = (scatter: Table) => asList(scatter.values.get("mask"));
  const trees = tablesOf(parse(drawn.text), "scatter").find((scatter) =>
    masksOf(scatter).some((mask) => mask === field || mask === `!${field}`),
  );
  return use && trees ? { ...drawn, select: { stack: "scatter", index: trees.index } } : drawn;
}

export function paint(text: string, session: Session, canvas: Canvas, row: number[], metric: Metric): Drawn {
  return onCanvas(text, session, canvas, (old, at) => addRow(old, at, "paint", row, metric));
}

/** `feather` is in metres. */
export function fillPolygon(text: string, session: Session, canvas: Canvas, points: Pair[], feather: number): Drawn {
  const keys = new Map(Object.entries<Value>({ ...FIGURES.hill, points, feather, blend: "max" }));
  return onCanvas(text, session, canvas, (old, at) => ({ text: insertLayer(old, at, keys), select: at }));
}

/** The use that a field of the recipe has been put to. */
export function useOf(recipe: Recipe, field: string): Canvas["use"] {
  const masks = tablesOf(recipe, "scatter").flatMap((scatter) => asList(scatter.values.get("mask")));
  return masks.includes(field) ? "forest" : masks.includes(`!${field}`) ? "clearing" : null;
}
