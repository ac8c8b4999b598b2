// Changes to ranges of a TOML text, which leave the rest of it as it was.
import type { AST } from "toml-eslint-parser";

import type { Value } from "../api/types.ts";
import { BOM, type Recipe } from "./document.ts";

export interface Change {
  from: number;
  to: number;
  text: string;
}

export type InlineList = AST.TOMLArray | AST.TOMLInlineTable;

export const replacing = ({ range }: { range: AST.Range }, text: string): Change => ({
  from: range[0],
  to: range[1],
  text,
});
export const inserting = (at: number, text: string): Change => ({ from: at, to: at, text });
export const deleting = (from: number, to: number): Change => ({ from, to, text: "" });

const lineEnding = (text: string): string => /\r?\n/.exec(text)?.[0] ?? "\n";

/** The changes must not overlap. Their lines end as the text's do. */
export function apply(text: string, changes: Change[]): string {
  const ending = lineEnding(text);
  let result = "";
  let done = 0;
  for (const change of changes.toSorted((a, b) => a.from - b.from)) {
    result += text.slice(done, change.from) + change.text.replace(/\r?\n/g, ending);
    done = change.to;
  }
  return result + text.slice(done);
}

/** Lets `edit` count on the last line being ended, and leaves it unended if it was. */
export function withEndedLines(text: string, edit: (text: string) => string): string {
  if (text.endsWith("\n") || text === "" || text === BOM) return edit(text);
  return edit(text + lineEnding(text)).replace(/\r?\n$/, "");
}

export function formatValue(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(formatValue).join(", ")}]`;
  if (typeof value === "string") return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
  return typeof value === "number" && Math.abs(value) > 2 ** 53 ? value.toExponential() : String(value);
}

export const formatKey = (key: string): string => (/^[\w-]+$/.test(key) ? key : formatValue(key));

export const textStart = (text: string): number => (text.startsWith(BOM) ? 1 : 0);
export const lineStart = (text: string, at: number): number =>
  Math.max(at > 0 ? text.lastIndexOf("\n", at - 1) + 1 : 0, textStart(text));
export const nextLine = (text: string, at: number): number => text.indexOf("\n", at) + 1 || text.length;
export const lineAt = (text: string, at: number): string => text.slice(lineStart(text, at), nextLine(text, at));
export const indentAt = (text: string, at: number): string => /^[ \t]*/.exec(lineAt(text, at))![0];

export function isCommentLine({ text, program }: Recipe, at: number): boolean {
  const first = lineStart(text, at) + indentAt(text, at).length;
  return program.comments.some((comment) => comment.range[0] === first);
}

/** The start of the comment lines that stand directly above the line of `at`, or else of that line. */
export function startWithComments(recipe: Recipe, at: number): number {
  const { text } = recipe;
  let start = lineStart(text, at);
  while (start > textStart(text) && isCommentLine(recipe, start - 1)) start = lineStart(text, start - 1);
  return start;
}

const itemsOf = (list: InlineList): AST.TOMLNode[] => (list.type === "TOMLArray" ? list.elements : list.body);

function commaAfter({ program }: Recipe, item: AST.TOMLNode): AST.Token | null {
  const next = program.tokens.find((token) => token.range[0] >= item.range[1]);
  return next?.value === "," ? next : null;
}

/** Nothing shares its lines but a comma and a comment. */
export function standsAlone(text: string, { range }: AST.TOMLNode): boolean {
  const before = text.slice(lineStart(text, range[0]), range[0]);
  return before.trim() === "" && /^[ \t]*,?[ \t]*(#.*)?\r?\n$/.test(text.slice(range[1], nextLine(text, range[1])));
}

/** An item of an inline list: its text, the comment lines above it, and the comment after it. */
export interface Item {
  body: string;
  above?: string;
  after?: string;
}

export function insertItem(recipe: Recipe, list: InlineList, index: number, item: Item): Change[] {
  const { text } = recipe;
  const { body, above = "", after = "" } = item;
  const items = itemsOf(list);
  if (items.length === 0) return [inserting(list.range[0] + 1, list.type === "TOMLArray" ? body : ` ${body} `)];
  const isLast = index >= items.length;
  const neighbour = items[Math.min(index, items.length - 1)];
  const [from, to] = neighbour.range;
  if (!standsAlone(text, neighbour)) {
    const [lead, trail] = [above && `\n${above}`, after && `${after}\n`];
    return [isLast ? inserting(to, `, ${lead}${body}${trail}`) : inserting(from, `${lead}${body},${trail || " "}`)];
  }
  const line = (comma: string) => `${above}${indentAt(text, from)}${body}${comma}${after}\n`;
  if (!isLast) return [inserting(startWithComments(recipe, from), line(","))];
  const comma = commaAfter(recipe, neighbour);
  if (!comma) return [inserting(to, ","), inserting(nextLine(text, to), line(""))];
  const isOnItsLine = comma.range[0] < nextLine(text, to);
  return [isOnItsLine ? inserting(nextLine(text, to), line(",")) : inserting(comma.range[1], `\n${line("")}`)];
}

/** An item that has lines to itself takes its comments with it. */
export function removeItem(recipe: Recipe, list: InlineList, item: AST.TOMLNode): Change[] {
  const { text } = recipe;
  const items = itemsOf(list);
  const [from, to] = item.range;
  const previous = items[items.indexOf(item) - 1];
  const comma = commaAfter(recipe, item);
  const spare = comma ?? (previous && commaAfter(recipe, previous));
  if (standsAlone(text, item)) {
    const lines = deleting(startWithComments(recipe, from), nextLine(text, to));
    const goesWithLines = spare && spare.range[0] >= lines.from && spare.range[0] < lines.to;
    return spare && !goesWithLines ? [lines, replacing(spare, "")] : [lines];
  }
  if (!spare) return [deleting(from, to)];
  const pastSpace = spare.range[1] + /^ *(?![ #])|/.exec(text.slice(spare.range[1]))![0].length;
  return [deleting(from, to), deleting(spare.range[0], pastSpace)];
}

export function removeEntry(recipe: Recipe, entry: AST.TOMLKeyValue): Change[] {
  if (entry.parent.type === "TOMLInlineTable") return removeItem(recipe, entry.parent, entry);
  const { text } = recipe;
  const [from, to] = entry.range;
  // The user's comment outlives its key.
  const comment = text.slice(to, nextLine(text, to)).indexOf("#");
  return [comment >= 0 ? deleting(from, to + comment) : deleting(lineStart(text, from), nextLine(text, to))];
}
