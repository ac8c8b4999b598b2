// Names of layers and fields, and the keys that refer to them.
import type { AST } from "toml-eslint-parser";

import type { Value } from "../api/types.ts";
import {
  allTables,
  asList,
  fieldNames,
  fieldOf,
  holdsLayers,
  nameOf,
  parse,
  tableAt,
  tablesOf,
  type Address,
  type Recipe,
  type Table,
} from "./document.ts";
import { sameValue, setKey } from "./keys.ts";
import { opOf, parametersOf, type Tables } from "./parameters.ts";
import { apply, formatKey, replacing } from "./text.ts";

/** Layers, fields and towns with streets share one set of names. */
export function takenNames(recipe: Recipe, stack: string): string[] {
  if (!holdsLayers(stack) && stack !== "city") return tablesOf(recipe, stack).map(nameOf);
  const cities = tablesOf(recipe, "city").filter((city) => stack === "city" || hasStreets(city));
  return [...fieldNames(recipe), ...[...tablesOf(recipe, "layer"), ...cities].map(nameOf)];
}

export function freeName(taken: string[], wanted: string): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); ++number) name = `${wanted.replace(/_\d+$/, "")}_${number}`;
  return name;
}

/** Why a layer or field cannot have this name, if it cannot. */
export function refusal(taken: string[], name: string): string | null {
  if (/^\d*$|^!|\./.test(name)) return 'A name is not empty or a number, has no ".", and does not start with "!"';
  return taken.includes(name) ? `The name "${name}" is taken` : null;
}

/** A road's `to` names a town, whose streets are a field of that name. */
const referringKeys = (tables: Tables, table: Table) =>
  parametersOf(tables, table, table).filter(
    ({ type, name }) => (type === "field" || (type === "text" && name === "to")) && table.values.has(name),
  );

export const hasStreets = (table: Table): boolean => table.stack === "city" && !!table.values.get("streets");

export const withoutNot = (reference: Value): string => String(reference).replace(/^!/, "");

export function namesUsedBy(tables: Tables, table: Table): string[] {
  return referringKeys(tables, table).flatMap(({ name }) => asList(table.values.get(name)).map(withoutNot));
}

/**
 * Points "old", "!old" and "old.output" at `name`, or with null drops them wherever the key can do without.
 * `isField` is false where a bare "old" means something else, such as a measure.
 */
export function redirect(text: string, tables: Tables, old: string, name: string | null, isField = true): string {
  if (old === "") return text;
  const follow = (reference: Value): Value[] => {
    const rest = withoutNot(reference).slice(old.length);
    const isIts = withoutNot(reference).startsWith(old) && (rest === "" ? isField : rest.startsWith("."));
    if (!isIts) return [reference];
    return name === null ? [] : [(String(reference).startsWith("!") ? "!" : "") + name + rest];
  };
  for (const table of allTables(parse(text))) {
    for (const { name: key, required } of referringKeys(tables, table)) {
      const value = table.values.get(key);
      const list = asList(value).flatMap(follow);
      // A material with no mask would hide the others.
      const isNeeded = required || table.stack === "material";
      if (sameValue(list, asList(value)) || (list.length === 0 && isNeeded)) continue;
      text = setKey(text, table, key, list.length === 0 ? null : Array.isArray(value) ? list : list[0]);
    }
  }
  return text;
}

/** Filters and measures act everywhere, so they have no footprint. */
export const mayBeField = (tables: Tables, layer: Table): boolean =>
  !["filter", "measure"].includes(opOf(tables, layer)?.role ?? "");

export function renameTable(text: string, tables: Tables, at: Address, name: string): string {
  const table = tableAt(parse(text), at)!;
  const renamed = setKey(text, at, "name", name || null);
  if (at.stack === "material") return redirect(renamed, tables, `material.${nameOf(table)}`, `material.${name}`);
  if (hasStreets(table) && name !== "") return redirect(renamed, tables, nameOf(table), name);
  if (at.stack !== "layer" || name === "") return renamed;
  return redirect(renamed, tables, nameOf(table), name, mayBeField(tables, table));
}

export function renameField(text: string, tables: Tables, stack: string, name: string): string {
  const keys = tablesOf(parse(text), stack).map(({ home }) =>
    home.type === "TOMLTable" ? home.key : ((home.parent as AST.TOMLArray).parent as AST.TOMLKeyValue).key,
  );
  const parts = [...new Set(keys)].map((key) => key.keys.at(-1)!);
  const changes = parts.map((part) => replacing(part, formatKey(name)));
  return redirect(apply(text, changes), tables, fieldOf(stack)!, name);
}
