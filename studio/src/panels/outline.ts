// The recipe at a glance: its world, climate, layers, fields, ground cover, materials, scatters and cities.
import type { Value } from "../api/types.ts";
import { coverStack, isCovers, listOf } from "../recipe/cover.ts";
import {
  allTables,
  asList,
  CLIMATE,
  COVER,
  fieldNames,
  fieldStack,
  hasCover,
  opName,
  sameAddress,
  tablesOf,
  VARIABLES,
  type Address,
} from "../recipe/document.ts";
import { setKey } from "../recipe/keys.ts";
import { parametersOf } from "../recipe/parameters.ts";
import { variableIn, variablesOf } from "../recipe/references.ts";
import type { Editor } from "../state/editor.ts";
import { button, icon, iconButton, make, rebuilder, titleOf } from "../widgets/dom.ts";
import * as actions from "./actions.ts";

/** A table, or one of cover's with the recipe's edits. */
interface Row extends Address {
  values: Map<string, Value>;
  region?: boolean;
  edited?: boolean;
}

/** What the outline shows of a row. */
function glanceAt(row: Row) {
  const masks = asList(row.values.get("mask")).map((mask) => String(mask).replace(/^!/, "not "));
  const [name, op] = [String(row.values.get("name") ?? ""), opName(row)];
  const source = row.stack === "city" && String(row.values.get("path") ?? "generated");
  const tool = op === "strokes" && String(row.values.get("tool") ?? "raise");
  const own = [source, name && op.replaceAll("_", " "), tool, masks.length > 0 && `where ${masks.join(", ")}`];
  return {
    stack: row.stack,
    index: row.index,
    title: name || titleOf(op) || (source ? `City ${row.index + 1}` : "Untitled"),
    detail: isCovers(row) ? (row.edited ? "cover, edited" : "cover") : own.filter(Boolean).join(" "),
    enabled: row.values.get("enabled") !== false,
    switchedBy: variableIn(row.values.get("enabled")),
    color: listOf(row.stack) === "material" ? String(row.values.get("color") ?? "#808080") : null,
  };
}

/** Those that this world has, or that the recipe edits. */
function coverRows(editor: Editor, list: string): Row[] {
  if (!hasCover(editor.recipe)) return [];
  return editor.session.cover[list].flatMap((_, index) => {
    const at = { stack: coverStack(list), index };
    const [inherited, written] = [editor.inherited(at), editor.written(at)];
    const edits = written && isCovers(editor.shownAs<Address>(written)) ? written.values : null;
    // The recipe's own first material may take the place of cover's.
    if ((!inherited && !edits) || actions.isBase(editor, { stack: list, index })) return [];
    return { ...at, values: new Map([...Object.entries(inherited ?? {}), ...(edits ?? [])]), edited: edits !== null };
  });
}

class Outline {
  readonly element = make("nav", { class: "outline", "aria-label": "Recipe" });
  private readonly editor: Editor;
  private readonly fill = rebuilder(this.element);
  private dragged: Address | null = null;

  constructor(editor: Editor) {
    this.editor = editor;
    editor.subscribe(() => this.refresh());
  }

  private get current(): HTMLElement | null {
    return this.element.querySelector("[aria-current=true]");
  }

  private refresh(): void {
    const { recipe, selection, solo, problem, isToml } = this.editor;
    const before = this.current?.dataset.address;
    const followsFocus =
      this.element.contains(document.activeElement) && !document.activeElement!.matches(".icon-button");
    this.element.inert = !isToml;
    const covers = Object.keys(this.editor.session.cover).flatMap((list) => coverRows(this.editor, list));
    this.fill(
      [[...allTables(recipe), ...covers].map(glanceAt), [...variablesOf(recipe).keys()], selection, solo, problem?.at],
      () => this.build(),
    );
    // The arrows go from row to row, so Tab stops only at the selected one.
    const row = this.current?.parentElement;
    const heading = this.element.querySelector(".open > .item");
    for (const control of this.element.querySelectorAll<HTMLElement>(".item > button")) {
      control.tabIndex = [row, heading].includes(control.parentElement) ? 0 : -1;
    }
    if (followsFocus && !document.activeElement?.matches(".add")) this.current?.focus();
    if (this.current?.dataset.address !== before) this.current?.scrollIntoView({ block: "nearest" });
  }

  private build(): HTMLElement[] {
    const { editor } = this;
    const { recipe, home } = editor;
    const items = (stack: string) => actions.ownTables(editor, stack).map((table) => this.item(table));
    const covers = (list: string) => coverRows(editor, list).map((row) => this.item(row));
    const section = (title: string, note: string, list: HTMLElement[], add: HTMLElement) =>
      make(
        "section",
        {},
        make("h2", {}, title, make("small", {}, note)),
        make("ul", { "aria-label": title }, ...list),
        add,
      );
    const isFaulty = editor.problem?.at?.stack === "top" || sameAddress(editor.problem?.at, home);
    const world = this.chooser(home, titleOf(home.stack), "size, sea and seed");
    return [
      make("div", { class: isFaulty ? "item faulty" : "item" }, world),
      make(
        "div",
        { class: sameAddress(editor.problem?.at, CLIMATE) ? "item faulty" : "item" },
        this.chooser(CLIMATE, "Climate", "warmth and rain"),
      ),
      ...(recipe.stacks.has(VARIABLES.stack) ? [this.variables()] : []),
      section(
        "Layers",
        "applied top to bottom",
        items("layer"),
        this.adder("Add layer", () => actions.addLayer(editor, "layer")),
      ),
      section(
        "Fields",
        "masks that say where",
        fieldNames(recipe).map((name) => this.field(name)),
        this.adder("Add field", () => actions.addField(editor)),
      ),
      make(
        "section",
        {},
        hasCover(recipe)
          ? make(
              "div",
              { class: sameAddress(editor.problem?.at, COVER) ? "item faulty" : "item" },
              this.chooser(COVER, "Ground cover", "plants and rock"),
              iconButton("trash", "Delete ground cover", () => actions.removeCover(editor)),
            )
          : this.adder("Add ground cover", () => actions.addCover(editor)),
      ),
      section(
        "Materials",
        "painted in order",
        [...covers("material"), ...items("material")],
        this.adder("Add material", () => actions.addMaterial(editor)),
      ),
      section(
        "Scatters",
        "trees and rocks",
        [...items("scatter"), ...covers("scatter")],
        this.adder("Add scatter", () => actions.addScatter(editor)),
      ),
      section(
        "Cities",
        "buildings on the land",
        items("city"),
        this.adder("Add city", () => actions.addCity(editor)),
      ),
    ];
  }

  private variables(): HTMLElement {
    const { recipe, problem } = this.editor;
    const chooser = this.chooser(VARIABLES, "Variables", [...variablesOf(recipe).keys()].join(", "));
    return make("div", { class: sameAddress(problem?.at, VARIABLES) ? "item faulty" : "item" }, chooser);
  }

  private adder(label: string, action: () => unknown): HTMLElement {
    return button({ class: "add" }, action, icon("add"), label);
  }

  private chooser(at: Address, title: string, detail: string, isCurrent = sameAddress(at, this.editor.selection)) {
    const attributes = { class: "choose", "aria-current": isCurrent, "data-address": `${at.stack} ${at.index}` };
    const words = [make("span", {}, title), " ", make("small", {}, detail)];
    const element = button({ ...attributes, title: `${title} ${detail}` }, () => this.editor.select(at), ...words);
    element.addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      // An open field's heading stands for its first step.
      const all = [...this.element.querySelectorAll<HTMLElement>(".choose:not(.open > .item > *)")];
      all[all.indexOf(element) + step]?.click();
    });
    return element;
  }

  private field(name: string): HTMLElement {
    const { editor } = this;
    const stack = fieldStack(name);
    const steps = tablesOf(editor.recipe, stack);
    const isOpen = editor.selection.stack === stack;
    const isFaulty = !isOpen && editor.problem?.at?.stack === stack;
    const head = make(
      "div",
      { class: isFaulty ? "item faulty" : "item" },
      this.chooser({ stack, index: 0 }, name, isOpen ? "" : steps.map(opName).join(", "), false),
      iconButton("trash", `Delete the field ${name}`, () => actions.removeField(editor, stack)),
    );
    if (!isOpen) return make("li", {}, head);
    const list = make("ul", { "aria-label": `Steps of ${name}` }, ...steps.map((step) => this.item(step)));
    const add = this.adder("Add step", () => actions.addLayer(editor, stack));
    return make("li", { class: "open" }, head, make("div", { class: "steps" }, list, add));
  }

  private item(row: Row): HTMLElement {
    const { editor } = this;
    const { stack, index, title, detail, enabled, switchedBy, color } = glanceAt(row);
    const at = { stack, index };
    const chooser = this.chooser(at, title, detail);
    const element = make("li", { class: "item", draggable: String(!isCovers(at)) }, chooser);
    element.classList.toggle("off", !enabled);
    element.classList.toggle("faulty", sameAddress(editor.problem?.at, at));
    if (color !== null) {
      const swatch = make("i", { class: "swatch" });
      swatch.style.backgroundColor = color;
      chooser.prepend(swatch);
    }
    if (stack === "layer") {
      const isSolo = editor.solo && sameAddress(editor.selection, at);
      const solo = () => editor.update({ selection: at, solo: !isSolo });
      element.append(iconButton("solo", `Solo ${title}`, solo, { "aria-pressed": isSolo }));
    }
    const keys = parametersOf(editor.session, { stack: listOf(stack), index }, undefined);
    if (keys.some(({ name }) => name === "enabled")) {
      const toggle = (text: string, to: Address) => setKey(text, to, "enabled", enabled ? false : null);
      const hide = () => editor.edit((text) => editor.atTable(text, at, toggle));
      const bound = switchedBy !== null && {
        disabled: true,
        title: `The variable ${switchedBy} says whether it shows`,
      };
      element.append(
        iconButton(enabled ? "eye" : "hidden", `Hide ${title}`, hide, { "aria-pressed": !enabled, ...bound }),
      );
    }
    if (isCovers(at)) return element;
    chooser.addEventListener("keydown", (event) => this.press(event, at));
    this.makeDraggable(element, at);
    return element;
  }

  private press(event: KeyboardEvent, at: Address): void {
    const { key, altKey, ctrlKey, metaKey } = event;
    if (altKey && key === "ArrowUp") actions.move(this.editor, at, actions.neighbour(this.editor, at, -1));
    else if (altKey && key === "ArrowDown") actions.move(this.editor, at, actions.neighbour(this.editor, at, 1));
    else if ((ctrlKey || metaKey) && key === "d") void actions.duplicate(this.editor, at);
    else if (key === "Delete" || key === "Backspace") void actions.remove(this.editor, at);
    else return;
    event.preventDefault();
  }

  private makeDraggable(element: HTMLElement, at: Address): void {
    const isBelow = ({ clientY }: DragEvent) => {
      const { top, bottom } = element.getBoundingClientRect();
      return clientY > (top + bottom) / 2;
    };
    element.addEventListener("dragstart", (event) => {
      this.dragged = at;
      event.dataTransfer!.setData("application/x-esker-layer", "");
      event.dataTransfer!.effectAllowed = "move";
    });
    element.addEventListener("dragend", () => (this.dragged = null));
    element.addEventListener("dragover", (event) => {
      if (this.dragged?.stack !== at.stack) return;
      event.preventDefault();
      element.dataset.drop = isBelow(event) ? "below" : "above";
    });
    element.addEventListener("dragleave", () => delete element.dataset.drop);
    element.addEventListener("drop", (event) => {
      const from = this.dragged;
      this.dragged = null;
      delete element.dataset.drop;
      if (from?.stack !== at.stack) return;
      const gap = at.index + Number(isBelow(event));
      actions.move(this.editor, from, gap > from.index ? gap - 1 : gap);
    });
  }
}

export const createOutline = (editor: Editor): HTMLElement => new Outline(editor).element;
