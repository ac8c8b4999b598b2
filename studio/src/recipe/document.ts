// A recipe's text, and where each of its tables and keys lies in it.
import type { AST } from "toml-eslint-parser";

import type { Value } from "../api/types.ts";
import { foldedTree, readValue, wholeTree } from "./syntax.ts";

export const BOM = "\uFEFF";

/**
 * "top", and any that is written as `[world]` is, hold one table each. The others are lists, such as "layer" and
 * "field.NAME".
 */
export type Stack = string;

export interface Address {
  stack: Stack;
  index: number;
}

export interface Table extends Address {
  /** What its keys are written in. */
  home: AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;
  /** The dotted parts that come before each key there, as in `world.size`. */
  prefix: string[];
  /** The keys of a table within it are dotted, however they are written: "variables.relief". */
  entries: Map<string, AST.TOMLKeyValue>;
  /** Those tables, if they are written inline or under a header. */
  inner: Map<string, AST.TOMLTable | AST.TOMLInlineTable>;
  values: Map<string, Value>;
  /** It is a `[[region]]`: a layer whose op goes without saying. */
  region: boolean;
}

export interface Recipe {
  text: string;
  program: AST.TOMLProgram;
  stacks: Map<Stack, Table[]>;
}

export const TOP: Address = { stack: "top", index: 0 };
export const CLIMATE: Address = { stack: "climate", index: 0 };
export const COVER: Address = { stack: "cover", index: 0 };
export const VARIABLES: Address = { stack: "variables", index: 0 };

export const fieldStack = (name: string): Stack => `field.${name}`;
export const fieldOf = (stack: Stack): string | null => (stack.startsWith("field.") ? stack.slice(6) : null);
export const holdsLayers = (stack: Stack): boolean => stack === "layer" || fieldOf(stack) !== null;
export const sameAddress = (a?: Address | null, b?: Address | null): boolean =>
  !!a && !!b && a.stack === b.stack && a.index === b.index;

export const keyName = (part: AST.TOMLBare | AST.TOMLQuoted): string => ("name" in part ? part.name : part.value);

function listAt(path: string[]): Stack | null {
  if (path.length === 2 && path[0] === "field") return fieldStack(path[1]);
  if (path.length !== 1) return null;
  return path[0] === "region" ? "layer" : path[0] === "field" ? null : path[0];
}

const isSingle = (path: string[]) => path.length === 1 && !["field", "layer", "region", "top"].includes(path[0]);

function findTables(top: AST.TOMLTopLevelTable): Map<Stack, Table[]> {
  const stacks = new Map<Stack, Table[]>();
  const add = (stack: Stack, home: Table["home"], prefix: string[] = [], region = false) => {
    const tables = stacks.get(stack) ?? [];
    const keys = { entries: new Map(), inner: new Map(), values: new Map() };
    const table: Table = { stack, index: tables.length, home, prefix, region, ...keys };
    stacks.set(stack, [...tables, table]);
    return table;
  };
  const takeInner = (table: Table, key: string, inner: AST.TOMLTable | AST.TOMLInlineTable) => {
    table.inner.set(key, inner);
    for (const entry of inner.body) take(table, entry, [key]);
  };
  const take = (table: Table, entry: AST.TOMLKeyValue, within: string[] = []): void => {
    const key = [...within, ...entry.key.keys.slice(table.prefix.length).map(keyName)].join(".");
    if (entry.value.type === "TOMLInlineTable" && key === "variables") return takeInner(table, key, entry.value);
    table.entries.set(key, entry);
    table.values.set(key, readValue(entry.value));
  };
  const addWhole = (stack: Stack, home: AST.TOMLTable | AST.TOMLInlineTable, path: string[]) => {
    const table = add(stack, home, [], path[0] === "region");
    for (const entry of home.body) take(table, entry);
  };
  const root = add("top", top);
  const visit = (entry: AST.TOMLKeyValue, within: string[]) => {
    const path = [...within, ...entry.key.keys.map(keyName)];
    const { value } = entry;
    const list = listAt(path);
    if (list !== null && value.type === "TOMLArray") {
      for (const item of value.elements) if (item.type === "TOMLInlineTable") addWhole(list, item, path);
    } else if (value.type === "TOMLInlineTable") {
      if (isSingle(path)) addWhole(path[0], value, path);
      else for (const inner of value.body) visit(inner, path);
    } else if (isSingle(path.slice(0, -1))) {
      take(stacks.get(path[0])?.[0] ?? add(path[0], top, [path[0]]), entry);
    } else if (path.length === 1) {
      take(root, entry);
    }
  };
  for (const node of top.body) {
    if (node.type === "TOMLKeyValue") {
      visit(node, []);
      continue;
    }
    const path = node.key.keys.map(keyName);
    const stack = node.kind === "array" ? listAt(path) : isSingle(path) ? path[0] : null;
    const owner = path.at(-1) === "variables" && stacks.get(listAt(path.slice(0, -1)) ?? "")?.at(-1);
    if (stack !== null) addWhole(stack, node, path);
    else if (owner) takeInner(owner, "variables", node);
    else for (const entry of node.body) visit(entry, path);
  }
  return stacks;
}

function read(text: string, treeOf: (text: string) => AST.TOMLProgram): Recipe {
  // A space in the mark's place keeps every offset.
  const program = treeOf(text.startsWith(BOM) ? ` ${text.slice(1)}` : text);
  return { text, program, stacks: findTables(program.body[0]) };
}

/** One edit asks for the same few texts many times. */
let latest: Recipe[] = [];

/** Throws if the text is not TOML. In a long list of rows, one node may stand for many. */
export function parse(text: string): Recipe {
  const recipe = latest.find((known) => known.text === text) ?? read(text, foldedTree);
  latest = [recipe, ...latest.filter((known) => known !== recipe)].slice(0, 3);
  return recipe;
}

/** With a node for every row. */
export const parseInFull = (text: string): Recipe => read(text, wholeTree);

export function tryParse(text: string): Recipe | null {
  try {
    return parse(text);
  } catch {
    return null;
  }
}

export const tablesOf = (recipe: Recipe, stack: Stack): Table[] => recipe.stacks.get(stack) ?? [];
export const tableAt = (recipe: Recipe, at: Address): Table | undefined => tablesOf(recipe, at.stack)[at.index];
export const allTables = (recipe: Recipe): Table[] => [...recipe.stacks.values()].flat();
export const fieldNames = (recipe: Recipe): string[] => [...recipe.stacks.keys()].flatMap((s) => fieldOf(s) ?? []);
export const isPlanet = (recipe: Recipe): boolean => recipe.stacks.has("planet");

export const hasCover = (recipe: Recipe): boolean => recipe.stacks.has("cover");

export const isEndless = (recipe: Recipe): boolean =>
  tableAt(recipe, { stack: "world", index: 0 })?.values.get("endless") === true;

export const opName = (table: { values: Map<string, Value>; region?: boolean }): string =>
  table.region ? "region" : String(table.values.get("op") ?? "").toLowerCase();
export const nameOf = (table: Table): string => String(table.values.get("name") ?? "");
export const asList = (value: Value | null | undefined): Value[] =>
  value === undefined || value === null ? [] : Array.isArray(value) ? value : [value];

/** The table, and if possible the key, that a message's line and column point at. */
export function locate(recipe: Recipe, line: number, column: number): (Address & { key: string | null }) | null {
  const lines = recipe.text.split("\n");
  // Columns count code points, and leave out the mark.
  const skipped = line === 1 && recipe.text.startsWith(BOM) ? 1 : 0;
  const before = [...(lines[line - 1] ?? "")].slice(0, column - 1 + skipped).join("");
  const offset = [...lines.slice(0, line - 1), before].join("\n").length;
  const holds = ({ range }: { range: AST.Range }) => range[0] <= offset && offset < range[1];
  for (const { stack, index, entries, home } of allTables(recipe)) {
    for (const [key, entry] of entries) if (holds(entry)) return { stack, index, key };
    if (home.type !== "TOMLTopLevelTable" && holds(home)) return { stack, index, key: null };
  }
  return null;
}
