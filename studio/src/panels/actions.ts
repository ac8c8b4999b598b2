// What can be done to a layer, a field, a material, a scatter or a city, from the outline or from its form.
import type { Op } from "../api/types.ts";
import * as cover from "../recipe/cover.ts";
import {
  COVER,
  fieldNames,
  fieldOf,
  fieldStack,
  hasCover,
  nameOf,
  opName,
  tableAt,
  tablesOf,
  type Address,
  type Stack,
  type Table,
} from "../recipe/document.ts";
import { placeForErosion } from "../recipe/drawing.ts";
import { setKey } from "../recipe/keys.ts";
import { freeName, takenNames } from "../recipe/names.ts";
import * as stacks from "../recipe/stack.ts";
import type { Editor } from "../state/editor.ts";
import { ask } from "../widgets/dom.ts";
import { type Choice, opChoices, pick } from "./picker.ts";

/** Puts a field's name to work in a recipe's text. */
type Use = (text: string, name: string) => string;

const countOf = (editor: Editor, stack: Stack) => tablesOf(editor.recipe, stack).length;

export async function addLayer(editor: Editor, stack: Stack): Promise<void> {
  const field = fieldOf(stack);
  const op = await pick(field === null ? "Add a layer" : `Add a step to ${field}`, opChoices(editor));
  const erodesLand = stack === "layer" && op?.name === "erode";
  const at = { stack, index: erodesLand ? placeForErosion(editor.recipe) : countOf(editor, stack) };
  if (op) editor.edit((text) => stacks.addLayer(text, at, op, editor.surroundings), { select: at });
}

/** Makes a field that starts with `op`, and selects it unless told otherwise. `use` acts in the same step. */
function startField(editor: Editor, op: Op, use?: Use, select?: Address): void {
  const name = freeName(takenNames(editor.recipe, "layer"), `${op.name}_mask`);
  const at = { stack: fieldStack(name), index: 0 };
  const add = (text: string) => stacks.addLayer(use?.(text, name) ?? text, at, op, editor.surroundings);
  editor.edit(add, { select: select ?? at });
}

export async function addField(editor: Editor): Promise<void> {
  const op = await pick("Start a field from", opChoices(editor, "measure"));
  if (op) startField(editor, op);
}

function originOf(name: string, own: string[]): string {
  if (own.includes(name)) return "A field";
  if (name.startsWith("material.")) return "Where the material shows";
  return name.startsWith("cover.") ? "From ground cover" : "From a layer";
}

function maskChoices(editor: Editor, excluded: string[]): Choice<string | Op>[] {
  const own = fieldNames(editor.recipe);
  const free = [...new Set([...own, ...editor.surroundings.fields])].filter((name) => !excluded.includes(name));
  // A bare measure is in its own units, and makes a poor mask beside a field that bounds it.
  const isMeasure = (name: string) => editor.session.ops.some((op) => op.name === name && op.role === "measure");
  const existing = free
    .filter((name) => own.includes(name) || !isMeasure(name))
    .map((name) => ({
      group: "In this recipe",
      name,
      summary: originOf(name, own),
      value: name,
    }));
  const fresh = opChoices(editor, "measure").filter(({ value }) => value.role !== "filter");
  return [...existing, ...fresh.map((choice) => ({ ...choice, group: "Make a new field from" }))];
}

/** Asks for a field, old or new, and gives its name to `use`. Nothing changes if none is chosen. */
export async function chooseMask(
  editor: Editor,
  use: Use,
  { title = "Mask by", excluded = [], select }: { title?: string; excluded?: string[]; select?: Address },
): Promise<void> {
  const choice = await pick(title, maskChoices(editor, excluded));
  if (typeof choice === "string") editor.edit((text) => use(text, choice), { select });
  else if (choice) startField(editor, choice, use, select);
}

const WHERE_TO_PAINT = "Where does the new material paint?";

export async function addMaterial(editor: Editor): Promise<void> {
  const select = { stack: "material", index: countOf(editor, "material") };
  const excluded = editor.surroundings.fields.filter((name) => name.startsWith("material."));
  if (select.index === 0 && !hasCover(editor.recipe)) editor.edit((text) => stacks.addMaterial(text), { select });
  else await chooseMask(editor, stacks.addMaterial, { title: WHERE_TO_PAINT, excluded, select });
}

export function addScatter(editor: Editor): void {
  editor.edit(stacks.addScatter, { select: { stack: "scatter", index: countOf(editor, "scatter") } });
}

export function addCover(editor: Editor): void {
  editor.edit(cover.addCover, { select: COVER });
}

export function removeCover(editor: Editor): Promise<void> {
  return deleteWithCare(editor, (text, also) => cover.removeCover(text, editor.session, also), "nothing to edit");
}

/** The tables of a list but for those that edit cover's, which keep cover's order. */
export const ownTables = (editor: Editor, stack: Stack): Table[] =>
  tablesOf(editor.recipe, stack).filter((table) => !cover.editedBy(editor.recipe, editor.session.cover, table));

/** The index of the row above or below; -1 if there is none. */
export function neighbour(editor: Editor, at: Address, step: 1 | -1): number {
  const indices = ownTables(editor, at.stack).map(({ index }) => index);
  return indices[indices.indexOf(at.index) + step] ?? -1;
}

export function addCity(editor: Editor): void {
  const select = { stack: "city", index: countOf(editor, "city") };
  editor.edit((text) => stacks.addCity(text, editor.surroundings), { select });
}

/** It is the material that fills all the ground, which only the first may do. */
export const isBase = (editor: Editor, { stack, index }: Address) =>
  stack === "material" &&
  index === 0 &&
  ownTables(editor, stack)[0]?.index === 0 &&
  !tableAt(editor.recipe, { stack, index })?.values.has("mask");

export const canMove = (editor: Editor, at: Address, to: number): boolean =>
  to >= 0 && to < countOf(editor, at.stack) && !isBase(editor, at) && !isBase(editor, { ...at, index: to });

export function move(editor: Editor, at: Address, to: number): void {
  if (canMove(editor, at, to)) editor.edit((text) => stacks.move(text, at, to), { select: { ...at, index: to } });
}

export async function duplicate(editor: Editor, at: Address): Promise<void> {
  const select = { stack: at.stack, index: at.index + 1 };
  if (!isBase(editor, at)) return editor.edit((text) => stacks.duplicate(text, at), { select });
  const use: Use = (text, mask) => setKey(stacks.duplicate(text, at), select, "mask", mask);
  await chooseMask(editor, use, { title: WHERE_TO_PAINT, select });
}

/** A recipe needs a layer. */
export const canRemove = (editor: Editor, at: Address): boolean => at.stack !== "layer" || countOf(editor, "layer") > 1;

function titleFor(table: Table): string {
  const field = fieldOf(table.stack);
  return field === null ? `the ${table.stack} ${nameOf(table) || opName(table)}` : `a step of the field ${field}`;
}

/** Asks first if more would go than the user pointed at. */
async function deleteWithCare(
  editor: Editor,
  change: (text: string, also: stacks.AlsoRemoved) => string,
  lack = "no field to go by",
) {
  const others: string[] = [];
  const tryOut = (text: string) => {
    const changed = change(text, (table) => others.push(titleFor(table)));
    return others.length > 0 ? text : changed;
  };
  editor.edit(tryOut);
  if (others.length === 0) return;
  const list = new Intl.ListFormat("en").format(others);
  const question = `Without it, ${list} would have ${lack}, and so would be deleted too.`;
  const { text: asked } = editor;
  const all = others.length > 1 ? "Delete them all" : "Delete both";
  const answer = await ask("It is in use", question, { cancel: "Cancel", all });
  if (answer === "all" && editor.text === asked) editor.edit((text) => change(text, () => {}));
}

export async function remove(editor: Editor, at: Address): Promise<void> {
  if (canRemove(editor, at))
    await deleteWithCare(editor, (text, also) => stacks.remove(text, editor.session, at, also));
}

export function removeField(editor: Editor, stack: Stack): Promise<void> {
  return deleteWithCare(editor, (text, also) => stacks.removeField(text, editor.session, stack, also));
}
