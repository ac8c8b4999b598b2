// What a "$name" stands for.
import type { Value } from "../api/types.ts";
import { type Recipe, tableAt, VARIABLES } from "./document.ts";

export const variableIn = (value: Value | null | undefined): string | null =>
  typeof value === "string" && /^\$[^$.=! ]+$/.test(value) ? value.slice(1) : null;

export const variablesOf = (recipe: Recipe): Map<string, Value> => tableAt(recipe, VARIABLES)?.values ?? new Map();

/** The variable's value, if all of `value` names one. */
export const resolved = (recipe: Recipe, value: Value): Value =>
  variablesOf(recipe).get(variableIn(value) ?? "") ?? value;

export const resolvedValues = (recipe: Recipe, values: Iterable<[string, Value]>): Map<string, Value> =>
  new Map([...values].map(([key, value]) => [key, resolved(recipe, value)]));
