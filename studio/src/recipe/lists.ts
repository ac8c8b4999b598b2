// Puts whole tables into a recipe's lists and takes them out, each with its comments.
import type { AST } from "toml-eslint-parser";

import type { Value } from "../api/types.ts";
import {
  allTables,
  fieldOf,
  holdsLayers,
  keyName,
  parse,
  tableAt,
  tablesOf,
  type Address,
  type Recipe,
  type Stack,
  type Table,
} from "./document.ts";
import {
  apply,
  deleting,
  formatKey,
  formatValue,
  inserting,
  insertItem,
  isCommentLine,
  lineAt,
  lineStart,
  nextLine,
  removeEntry,
  removeItem,
  standsAlone,
  startWithComments,
  textStart,
  withEndedLines,
  type Change,
  type Item,
} from "./text.ts";

/** A table out of its place, which can be written under a header or inline. */
export interface Piece {
  /** Its `key = value` pairs, with `op` even if it is a region. */
  pairs: string[];
  /** As it was written. */
  block?: string;
  item?: Item;
  region?: boolean;
  comments: string[];
}

export function newPiece(values: Iterable<[string, Value]>): Piece {
  return { pairs: [...values].map(([key, value]) => `${formatKey(key)} = ${formatValue(value)}`), comments: [] };
}

/** A table's lines, with those of a `[layer.variables]` that follows, and the comments that touch them. Those that open the file are the file's. */
function blockOf(recipe: Recipe, table: AST.TOMLTable): AST.Range {
  const { text } = recipe;
  const start = startWithComments(recipe, table.range[0]);
  const inner =
    allTables(recipe)
      .find(({ home }) => home === table)
      ?.inner.values() ?? [];
  const { body } = recipe.program.body[0];
  const next = [...inner].find((node) => node === body[body.indexOf(table) + 1]);
  const keysEnd = nextLine(text, (next ?? table).range[1]);
  let end = keysEnd;
  while (end < text.length && isCommentLine(recipe, end)) end = nextLine(text, end);
  const headsNext = end < text.length && lineAt(text, end).trim() !== "";
  return [start === textStart(text) ? lineStart(text, table.range[0]) : start, headsNext ? keysEnd : end];
}

/** Where the keys of the top level end, and the first header may go. */
export function firstPlace(recipe: Recipe): number {
  const first = recipe.program.body[0].body.find((node) => node.type === "TOMLTable");
  return first ? blockOf(recipe, first)[0] : recipe.text.length;
}

export function copyTable(recipe: Recipe, table: Table): Piece {
  const { text } = recipe;
  const { home, region } = table;
  const pairs = [...table.entries].map(([key, entry]) => {
    const within = [...table.inner].find(([, node]) => node === entry.parent && key.includes("."));
    return (within ? `${within[0]}.` : "") + text.slice(...entry.range);
  });
  if (region) pairs.unshift('op = "region"');
  const commentsIn = (from: number, to: number) =>
    recipe.program.comments.filter(({ range }) => range[0] >= from && range[0] < to).map(({ value }) => `#${value}\n`);
  if (home.type === "TOMLTable") {
    const range = blockOf(recipe, home);
    return { pairs, region, block: text.slice(...range), comments: commentsIn(...range) };
  }
  const [from, to] = home.range;
  const body = text.slice(from, to);
  if (!standsAlone(text, home)) return { pairs, region, item: { body }, comments: [] };
  const [start, end] = [startWithComments(recipe, from), nextLine(text, to)];
  const after = /[ \t]*#.*/.exec(text.slice(to, end))?.[0];
  const item = { body, above: text.slice(start, lineStart(text, from)), after };
  return { pairs, region, item, comments: [...commentsIn(start, from), ...commentsIn(to, end)] };
}

function asBlock(piece: Piece, stack: Stack): string {
  const field = fieldOf(stack);
  const header = `[[${field === null ? stack : `field.${formatKey(field)}`}]]`;
  return piece.block ?? `${piece.comments.join("")}${[header, ...piece.pairs].join("\n")}\n`;
}

function asItem(piece: Piece): Item {
  if (piece.item && !piece.region) return piece.item;
  return { body: `{ ${piece.pairs.join(", ")} }`, above: piece.comments.join("") };
}

/** Rewrites a stack's inline tables under headers. */
function expand(text: string, stack: Stack): string {
  const recipe = parse(text);
  const inline = tablesOf(recipe, stack).filter((table) => table.home.type === "TOMLInlineTable");
  const entries = new Set(inline.map((table) => (table.home.parent as AST.TOMLArray).parent as AST.TOMLKeyValue));
  const blocks = inline.map((table) => `${asBlock(copyTable(recipe, table), stack)}\n`).join("");
  const removals = [...entries].flatMap((entry) => removeEntry(recipe, entry));
  return apply(text, [...removals, inserting(firstPlace(recipe), blocks)]);
}

function startList(recipe: Recipe, stack: Stack, piece: Piece): Change[] {
  const field = fieldOf(stack);
  const inlineFields = recipe.program.body[0].body
    .flatMap((node) =>
      node.type === "TOMLKeyValue" && node.key.keys.map(keyName).join() === "field" ? node.value : [],
    )
    .find((value) => value.type === "TOMLInlineTable");
  if (field !== null && inlineFields) {
    const body = `${formatKey(field)} = [${asItem(piece).body}]`;
    return insertItem(recipe, inlineFields, inlineFields.body.length, { body });
  }
  const ends = allTables(recipe).flatMap(({ stack: other, home }) =>
    field !== null && holdsLayers(other) && home.type === "TOMLTable" ? blockOf(recipe, home)[1] : [],
  );
  return [inserting(ends.length > 0 ? Math.max(...ends) : recipe.text.length, `\n${asBlock(piece, stack)}`)];
}

function insert(text: string, at: Address, piece: Piece): string {
  const recipe = parse(text);
  const tables = tablesOf(recipe, at.stack);
  if (tables.length === 0) return apply(text, startList(recipe, at.stack, piece));
  const { home } = tables[Math.max(at.index - 1, 0)];
  if (home.type === "TOMLTable") {
    const [start, end] = blockOf(recipe, home);
    const block = asBlock(piece, at.stack);
    return apply(text, [at.index === 0 ? inserting(start, `${block}\n`) : inserting(end, `\n${block}`)]);
  }
  const list = home.parent as AST.TOMLArray;
  const index = at.index === 0 ? 0 : list.elements.indexOf(home as AST.TOMLInlineTable) + 1;
  return apply(text, insertItem(recipe, list, index, asItem(piece)));
}

/** The table becomes the one at `at`. */
export function insertTable(text: string, at: Address, piece: Piece): string {
  return withEndedLines(text, (ended) => {
    const tables = tablesOf(parse(ended), at.stack);
    // `region = [...]` holds nothing else, and `layer = [...]` leaves no room for a [[layer]] after a [[region]].
    const isMixed = tables.some(({ home }) => home.type === "TOMLInlineTable") && tables.some(({ region }) => region);
    return insert(isMixed ? expand(ended, at.stack) : ended, at, piece);
  });
}

function removal(recipe: Recipe, { home }: Table): Change[] {
  const { text } = recipe;
  if (home.type !== "TOMLTable") {
    const list = home.parent as AST.TOMLArray;
    if (list.elements.length > 1) return removeItem(recipe, list, home);
    return removeEntry(recipe, list.parent as AST.TOMLKeyValue);
  }
  // One of the blank lines round it goes too.
  const [start, end] = blockOf(recipe, home);
  const isBlank = (at: number) => lineAt(text, at).trim() === "";
  if (end < text.length && !isBlank(end)) return [deleting(start, end)];
  if (start > textStart(text) && isBlank(start - 1)) return [deleting(lineStart(text, start - 1), end)];
  return [deleting(start, nextLine(text, end))];
}

export function removeTable(text: string, at: Address): string {
  return withEndedLines(text, (ended) => {
    const recipe = parse(ended);
    return apply(ended, removal(recipe, tableAt(recipe, at)!));
  });
}

export function moveTable(text: string, at: Address, to: number): string {
  if (to === at.index) return text;
  return withEndedLines(text, (ended) => {
    const recipe = parse(ended);
    return insertTable(removeTable(ended, at), { stack: at.stack, index: to }, copyTable(recipe, tableAt(recipe, at)!));
  });
}
