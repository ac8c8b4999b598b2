// Sets and removes one key of a recipe.
import type { AST } from "toml-eslint-parser";

import type { Value } from "../api/types.ts";
import { parse, parseInFull, tableAt, type Address, type Recipe, type Table } from "./document.ts";
import { firstPlace } from "./lists.ts";
import { holdsFold, readValue } from "./syntax.ts";
import {
  apply,
  formatKey,
  formatValue,
  indentAt,
  inserting,
  insertItem,
  nextLine,
  removeEntry,
  removeItem,
  replacing,
  withEndedLines,
  type Change,
} from "./text.ts";

export const sameValue = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Touches only the items that differ, so that a list keeps its layout and comments. */
function rewrite(recipe: Recipe, node: AST.TOMLContentNode, value: Value): Change[] {
  if (sameValue(readValue(node), value)) return [];
  if (node.type === "TOMLArray" && Array.isArray(value) && value.length === node.elements.length) {
    return node.elements.flatMap((item, i) => rewrite(recipe, item, value[i]));
  }
  // One line among several has gained or lost a point.
  if (node.type === "TOMLArray" && Array.isArray(value) && Math.abs(value.length - node.elements.length) === 1) {
    const [longer, shorter] = [readValue(node) as Value[], value].sort((a, b) => b.length - a.length);
    const differing = longer.findIndex((item, i) => !sameValue(item, shorter[i]));
    if (sameValue(longer.toSpliced(differing, 1), shorter)) return resize(recipe, node, value);
  }
  return [replacing(node, formatValue(value))];
}

/** Brings a list one item nearer to the length of `value`. */
function resize(recipe: Recipe, list: AST.TOMLArray, value: Value[]): Change[] {
  const items = list.elements;
  const differing = items.findIndex((item, i) => !sameValue(readValue(item), value[i]));
  if (items.length > value.length) return removeItem(recipe, list, items[differing]);
  const index = differing < 0 ? items.length : differing;
  return insertItem(recipe, list, index, { body: formatValue(value[index]) });
}

function addEntry(recipe: Recipe, table: Table, key: string, value: Value): Change[] {
  const { text } = recipe;
  const parts = key.split(".");
  const inner = parts.length > 1 ? table.inner.get(parts[0]) : undefined;
  const home = inner ?? table.home;
  const line = `${(inner ? parts.slice(1) : [...table.prefix, ...parts]).map(formatKey).join(".")} = ${formatValue(value)}`;
  if (home.type === "TOMLInlineTable") return insertItem(recipe, home, home.body.length, { body: line });
  const header = home.type === "TOMLTable" ? home.key : undefined;
  const last =
    (key === "name" && header) ||
    (home.type === "TOMLTable" ? (home.body.at(-1) ?? header) : [...table.entries.values()].at(-1));
  if (last) return [inserting(nextLine(text, last.range[1]), `${indentAt(text, last.range[0])}${line}\n`)];
  return [inserting(firstPlace(recipe), `${line}\n\n`)];
}

function edit(text: string, at: Address, key: string, value: Value | null): string {
  const known = tableAt(parse(text), at)?.entries.get(key);
  const recipe = known && value !== null && holdsFold(known.value) ? parseInFull(text) : parse(text);
  const table = tableAt(recipe, at);
  const entry = table?.entries.get(key);
  if (value === null) return entry ? apply(text, removeEntry(recipe, entry)) : text;
  if (!table) return apply(text, [inserting(firstPlace(recipe), `[${at.stack}]\n${key} = ${formatValue(value)}\n\n`)]);
  if (!entry) return apply(text, addEntry(recipe, table, key, value));
  const old = entry.value;
  if (old.type === "TOMLArray" && Array.isArray(value)) {
    // Each step parses the text again, so a long run of items is written in one piece.
    const steps = Math.abs(old.elements.length - value.length);
    if (steps > 0 && steps <= 16) return edit(apply(text, resize(recipe, old, value)), at, key, value);
  }
  return apply(text, rewrite(recipe, old, value));
}

const depthOf = (value: Value | undefined): number => (Array.isArray(value) ? 1 + depthOf(value[0]) : 0);

/**
 * Adds a stroke or a line to a key that holds many, on a line of its own unless the others share one. The key may
 * hold one without the outer brackets.
 */
export function appendRow(text: string, at: Address, key: string, row: Value[]): string {
  return withEndedLines(text, (ended) => {
    const recipe = parse(ended);
    const table = tableAt(recipe, at)!;
    const list = table.entries.get(key)!.value as AST.TOMLArray;
    const [from, to] = list.range;
    const body = formatValue(row);
    const indent = indentAt(ended, from);
    const own = `\n${indent}  ${body},`;
    if (list.elements.length === 0) {
      const isClosed = !ended.slice(from, to).includes("\n");
      return apply(ended, [inserting(isClosed ? to - 1 : from + 1, isClosed ? `${own}\n${indent}` : own)]);
    }
    if (depthOf(table.values.get(key)) > depthOf(row))
      return apply(ended, insertItem(recipe, list, list.elements.length, { body }));
    return apply(ended, [inserting(from, `[\n${indent}  `), inserting(to, `,${own}\n${indent}]`)]);
  });
}

/** Null removes the key. `[world]` or `[climate]` is made if it is missing. */
export function setKey(text: string, at: Address, key: string, value: Value | null): string {
  const result = withEndedLines(text, (ended) => edit(ended, at, key, value));
  // Only its table says that a recipe is a planet, or has cover, and a dotted one goes with its last key.
  const isNeeded = value === null && ["planet", "cover"].includes(at.stack) && tableAt(parse(text), at);
  if (!isNeeded || tableAt(parse(result), at)) return result;
  return withEndedLines(result, (ended) => apply(ended, [inserting(firstPlace(parse(ended)), `[${at.stack}]\n\n`)]));
}
