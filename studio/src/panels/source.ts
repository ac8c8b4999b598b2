// The recipe's text, to read or to edit.
import { tableAt } from "../recipe/document.ts";
import { apply, textStart } from "../recipe/text.ts";
import type { Editor } from "../state/editor.ts";
import { make } from "../widgets/dom.ts";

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

export function createSource(editor: Editor): HTMLElement {
  const area = make("textarea", { "aria-label": "Recipe text", spellcheck: "false", wrap: "off" });
  const numbers = make("pre", { "aria-hidden": true });
  const element = make("div", { class: "source" }, numbers, area);
  let revealed = "";

  area.addEventListener("input", () =>
    editor.replace(merge(editor.text, area.value), { name: "text", kind: "typing" }),
  );
  area.addEventListener("keydown", ({ key }) => key === "Enter" && editor.endGesture());
  area.addEventListener("blur", () => editor.endGesture());
  area.addEventListener("scroll", () => (numbers.scrollTop = area.scrollTop));

  editor.subscribe(() => {
    if (element.hidden) return void (revealed = "");
    const { text, recipe, selection, problem, solo } = editor;
    if (area.value !== asShown(text)) {
      const caret = area.selectionStart;
      area.value = asShown(text);
      area.setSelectionRange(caret, caret);
    }
    const faulty = solo ? null : problem?.fault.line;
    const lines = area.value.split("\n").map((_, i) => (i + 1 === faulty ? make("b", {}, `${i + 1}\n`) : `${i + 1}\n`));
    numbers.replaceChildren(...lines, "\n\n");
    if (revealed !== JSON.stringify(selection) && document.activeElement !== area) {
      const line = tableAt(recipe, selection)?.home.loc.start.line ?? 1;
      area.scrollTop = (line - 4) * parseFloat(getComputedStyle(area).lineHeight);
    }
    revealed = JSON.stringify(selection);
    numbers.scrollTop = area.scrollTop;
  });
  return element;
}
