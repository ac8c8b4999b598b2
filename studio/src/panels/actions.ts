// What can be done to a layer, a field, a material or a city, from the outline or from its form.
import type { Op } from "../api/types.ts";
import { fieldOf, fieldStack, tablesOf, type Address, type Stack } from "../recipe/document.ts";
import { freeName, takenNames } from "../recipe/names.ts";
import * as stacks from "../recipe/stack.ts";
import type { Editor } from "../state/editor.ts";
import { opChoices, pick } from "./picker.ts";

const countOf = (editor: Editor, stack: Stack) => tablesOf(editor.recipe, stack).length;

export async function addLayer(editor: Editor, stack: Stack): Promise<void> {
  const field = fieldOf(stack);
  const op = await pick(field === null ? "Add a layer" : `Add a step to ${field}`, opChoices(editor));
  const at = { stack, index: countOf(editor, stack) };
  if (op) editor.edit((text) => stacks.addLayer(text, at, op, editor.surroundings), { select: at });
}

/** Makes a field that starts with `op`, and selects it. `use` may put its name to work in the same step. */
export function startField(editor: Editor, op: Op, use?: (text: string, name: string) => string): void {
  const name = freeName(takenNames(editor.recipe, "layer"), `${op.name}_mask`);
  const at = { stack: fieldStack(name), index: 0 };
  const add = (text: string) => stacks.addLayer(use?.(text, name) ?? text, at, op, editor.surroundings);
  editor.edit(add, { select: at });
}

export async function addField(editor: Editor): Promise<void> {
  const op = await pick("Start a field from", opChoices(editor, "measure"));
  if (op) startField(editor, op);
}

export function addMaterial(editor: Editor): void {
  const select = { stack: "material", index: countOf(editor, "material") };
  editor.edit((text) => stacks.addMaterial(text, editor.surroundings), { select });
}

export function addCity(editor: Editor): void {
  const select = { stack: "city", index: countOf(editor, "city") };
  editor.edit((text) => stacks.addCity(text, editor.surroundings), { select });
}

export const canMove = (editor: Editor, at: Address, to: number): boolean => to >= 0 && to < countOf(editor, at.stack);

export function move(editor: Editor, at: Address, to: number): void {
  if (canMove(editor, at, to)) editor.edit((text) => stacks.move(text, at, to), { select: { ...at, index: to } });
}

export function duplicate(editor: Editor, at: Address): void {
  editor.edit((text) => stacks.duplicate(text, at), { select: { stack: at.stack, index: at.index + 1 } });
}

/** A recipe needs a layer. */
export const canRemove = (editor: Editor, at: Address): boolean => at.stack !== "layer" || countOf(editor, "layer") > 1;

export function remove(editor: Editor, at: Address): void {
  if (canRemove(editor, at)) editor.edit((text) => stacks.remove(text, editor.session, at));
}

export function removeField(editor: Editor, stack: Stack): void {
  editor.edit((text) => stacks.removeField(text, editor.session, stack));
}
