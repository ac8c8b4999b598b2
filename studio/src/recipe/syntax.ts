// TOML's syntax tree, in which one node may stand for a long run of rows.
import { parseTOML, type AST } from "toml-eslint-parser";

import type { Value } from "../api/types.ts";
import { findFolds, type Fold, folded } from "./folds.ts";

const FEWEST_FOLDED = 16;
const MARKER = "[]";

const rowsIn = new WeakMap<AST.TOMLNode, Value[]>();

export const holdsFold = (node: AST.TOMLContentNode): boolean =>
  rowsIn.has(node) || (node.type === "TOMLArray" && node.elements.some(holdsFold));

export function readValue(node: AST.TOMLContentNode): Value {
  if (node.type === "TOMLArray") return node.elements.flatMap((item) => rowsIn.get(item) ?? [readValue(item)]);
  if (node.type === "TOMLInlineTable") return [];
  return "datetime" in node ? node.datetime : node.value;
}

function childrenOf(node: AST.TOMLNode): AST.TOMLNode[] {
  if (node.type === "TOMLKeyValue") return [node.key, node.value];
  if (node.type === "TOMLTable") return [node.key, ...node.body];
  if (node.type === "TOMLKey") return node.keys;
  if (node.type === "TOMLArray") return node.elements;
  return "body" in node ? node.body : [];
}

export const wholeTree = (text: string): AST.TOMLProgram => parseTOML(text, { tomlVersion: "1.0" });

/** An edit leaves most runs as they were, so their rows are kept from one text to the next. */
let lastRead: { run: string; rows: Value[] }[] = [];

/** Null if JSON, whose numbers are all TOML's too, does not take them. */
function readRuns(text: string, folds: Fold[]): Value[][] | null {
  try {
    lastRead = folds.map(({ from, to }) => {
      const run = text.slice(from, to);
      return { run, rows: lastRead.find((old) => old.run === run)?.rows ?? (JSON.parse(`[${run}]`) as Value[]) };
    });
    return lastRead.map(({ rows }) => rows);
  } catch {
    return null;
  }
}

/** Ranges are those of the whole text; a node's `loc` is not. Throws if the text is not TOML. */
export function foldedTree(text: string): AST.TOMLProgram {
  const folds = findFolds(text, FEWEST_FOLDED);
  const rows = folds.length > 0 && readRuns(text, folds);
  if (!rows) return wholeTree(text);
  const program = wholeTree(folded(text, folds, () => MARKER));

  // Where each marker ends in the short text, and the characters that are missing up to there.
  let missing = 0;
  const marks = folds.map(({ from, to }) => ({ missing: (missing += to - from - MARKER.length), end: to - missing }));
  const restore = (item: { range: AST.Range }) => {
    item.range = item.range.map((at) => at + (marks.findLast(({ end }) => end <= at)?.missing ?? 0)) as AST.Range;
  };
  let found = 0;
  const visit = (node: AST.TOMLNode) => {
    restore(node);
    if (node.type === "TOMLArray" && node.range[0] === folds[found]?.from) rowsIn.set(node, rows[found++]);
    childrenOf(node).forEach(visit);
  };
  visit(program);
  [...program.tokens, ...program.comments].forEach(restore);
  // What looked like rows may have been in a string or a comment.
  return found === folds.length ? program : wholeTree(text);
}
