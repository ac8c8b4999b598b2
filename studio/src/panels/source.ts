// The recipe's text, to read or to edit.
import { tableAt } from "../recipe/document.ts";
import { findFolds, folded } from "../recipe/folds.ts";
import { apply, textStart } from "../recipe/text.ts";
import type { Editor } from "../state/editor.ts";
import { button, make } from "../widgets/dom.ts";

/** A text area has no mark, and only one kind of line ending. */
const asShown = (text: string) => text.slice(textStart(text)).replaceAll("\r\n", "\n");

/** Changes only the lines that differ, so that the others keep their endings. */
function merge(text: string, shown: string): string {
  const lines = (whole: string) => whole.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const [old, now] = [lines(text.slice(textStart(text))), lines(shown)];
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && asShown(old[head]) === now[head]) ++head;
  while (head + tail < most && asShown(old.at(-1 - tail)!) === now.at(-1 - tail)) ++tail;
  const offset = (count: number) => textStart(text) + old.slice(0, count).join("").length;
  const changed = now.slice(head, now.length - tail).join("");
  return apply(text, [{ from: offset(head), to: offset(old.length - tail), text: changed }]);
}

const FEWEST_FOLDED = 200;

/** What the text area holds, where a marker stands for each long run of rows. No marker is TOML. */
interface Page {
  /** The recipe's. */
  text: string;
  shown: string;
  /** By marker. */
  runs: Map<string, string>;
  /** The recipe's line that each of its own is. */
  lines: number[];
}

const countLines = (text: string) => text.split("\n").length;

function pageOf(text: string, folds: boolean): Page {
  const whole = asShown(text);
  const runs = new Map<string, string>();
  const shown = folded(whole, folds ? findFolds(whole, FEWEST_FOLDED) : [], ({ from, to, rows }, index) => {
    const marker = `‹${rows} more rows${index > 0 ? `, run ${index + 1}` : ""}›`;
    runs.set(marker, whole.slice(from, to));
    return marker;
  });
  let next = 1;
  const lines = shown.split("\n").map((line) => {
    const number = next;
    next += line.includes("‹") ? countLines(unfolded(line, runs)) : 1;
    return number;
  });
  return { text, shown, runs, lines };
}

const unfolded = (shown: string, runs: Page["runs"]) =>
  shown.replace(/‹[^‹›]*›/g, (marker) => runs.get(marker) ?? marker);

export function createSource(editor: Editor): HTMLElement {
  const area = make("textarea", { "aria-label": "Recipe text", spellcheck: "false", wrap: "off" });
  const numbers = make("pre", { "aria-hidden": true });
  const unfold = button({ class: "button unfold", "aria-pressed": false }, () => toggle(), "Show every row");
  const element = make("div", { class: "source" }, numbers, area, unfold);
  let page = pageOf("", true);
  let [revealed, numbered] = ["", ""];

  const toggle = () => {
    unfold.ariaPressed = String(unfold.ariaPressed !== "true");
    page = pageOf("", true);
    editor.update();
  };
  area.addEventListener("input", () =>
    editor.replace(merge(editor.text, unfolded(area.value, page.runs)), { name: "text", kind: "typing" }),
  );
  area.addEventListener("keydown", ({ key }) => key === "Enter" && editor.endGesture());
  area.addEventListener("blur", () => editor.endGesture());
  area.addEventListener("scroll", () => (numbers.scrollTop = area.scrollTop));
  // What leaves the page holds the rows themselves.
  for (const type of ["copy", "cut"] as const) {
    area.addEventListener(type, (event) => {
      const chosen = area.value.slice(area.selectionStart, area.selectionEnd);
      if (unfolded(chosen, page.runs) === chosen) return;
      event.clipboardData!.setData("text/plain", unfolded(chosen, page.runs));
      event.preventDefault();
      if (type === "copy") return;
      area.setRangeText("");
      area.dispatchEvent(new Event("input"));
    });
  }

  editor.subscribe(() => {
    if (element.hidden) return void (revealed = "");
    const { text, recipe, selection, problem, solo } = editor;
    const showsAll = unfold.ariaPressed === "true";
    if (page.text !== text) page = pageOf(text, !showsAll);
    unfold.hidden = !showsAll && page.runs.size === 0;
    if (area.value !== page.shown) {
      const caret = area.selectionStart;
      area.value = page.shown;
      area.setSelectionRange(caret, caret);
    }
    const indexOf = (line: number) => page.lines.findLastIndex((number) => number <= line);
    const faulty = indexOf((solo ? null : problem?.fault.line) ?? 0);
    if (numbered !== String([faulty, page.lines])) {
      numbered = String([faulty, page.lines]);
      const column = (from: number, to?: number) =>
        page.lines
          .slice(from, to)
          .map((number) => `${number}\n`)
          .join("");
      const marked = faulty < 0 ? [] : [column(0, faulty), make("b", {}, column(faulty, faulty + 1))];
      numbers.replaceChildren(...marked, column(faulty + 1), "\n\n");
    }
    if (revealed !== JSON.stringify(selection) && document.activeElement !== area) {
      const line = countLines(recipe.text.slice(0, tableAt(recipe, selection)?.home.range[0] ?? 0));
      area.scrollTop = (indexOf(line) - 3) * parseFloat(getComputedStyle(area).lineHeight);
    }
    revealed = JSON.stringify(selection);
    numbers.scrollTop = area.scrollTop;
  });
  return element;
}
