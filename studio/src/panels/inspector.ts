// The settings of whatever is selected.
import type { Parameter } from "../api/types.ts";
import { coverName, isCovers, listOf } from "../recipe/cover.ts";
import {
  fieldNames,
  fieldOf,
  fieldStack,
  hasCover,
  holdsLayers,
  isPlanet,
  nameOf,
  opName,
  sameAddress,
  tableAt,
  TOP,
  VARIABLES,
  type Address,
} from "../recipe/document.ts";
import { refusal, renameField, renameTable, takenNames } from "../recipe/names.ts";
import { opOf } from "../recipe/parameters.ts";
import { describe, type Editor } from "../state/editor.ts";
import { iconButton, make, rebuilder, titleOf } from "../widgets/dom.ts";
import * as actions from "./actions.ts";
import { createForm, type Form } from "./form.ts";
import { createPassedForm, createVariablesForm } from "./variables.ts";

/** Keys that have controls of their own. */
const APART = ["op", "name", "enabled", "version", "variables"];
const HINT =
  "Point at a setting to see what it does. Numbers take units, such as 2 km or 15%. Type $name to make one a variable.";

/** A place is there a longitude and a latitude. */
const onPlanet = (key: Parameter): Parameter =>
  key.type === "place" && key.shape === "pair" ? { ...key, type: "angle", unit: "degrees" } : key;

interface Naming {
  label: string;
  placeholder?: string;
  name(): string;
  refusal(name: string): string | null;
  rename(name: string): void;
}

function createName(naming: Naming): Form {
  const { label, placeholder } = naming;
  const field = make("input", { type: "text", class: "name", "aria-label": label, placeholder, spellcheck: "false" });
  let shown: string | undefined;
  field.addEventListener("input", () => field.setCustomValidity(""));
  field.addEventListener("change", () => {
    const name = field.value.trim();
    if (!field.isConnected || name === naming.name()) return;
    field.setCustomValidity(naming.refusal(name) ?? "");
    if (field.reportValidity()) naming.rename(name);
  });
  const refresh = () => {
    if (shown !== naming.name()) field.value = shown = naming.name();
    return false;
  };
  return { element: field, refresh };
}

function fieldName(editor: Editor, at: Address): Form {
  return createName({
    label: "Field name",
    name: () => fieldOf(at.stack)!,
    refusal: (name) => refusal(takenNames(editor.recipe, at.stack), name),
    rename: (name) => {
      const select = { stack: fieldStack(name), index: at.index };
      editor.edit((text) => renameField(text, editor.session, at.stack, name), { select });
    },
  });
}

function tableName(editor: Editor, at: Address): Form {
  const table = () => tableAt(editor.recipe, at)!;
  return createName({
    label: "Name",
    placeholder: at.stack === "layer" ? `Name this ${opName(table()).replaceAll("_", " ")} layer` : undefined,
    name: () => nameOf(table()),
    refusal: (name) => {
      const { recipe, session } = editor;
      const isNeeded = session.keys[at.stack].some((key) => key.name === "name" && key.required);
      const covers = hasCover(recipe) ? (session.cover[at.stack] ?? []) : [];
      return name === "" && !isNeeded ? null : refusal([...takenNames(recipe, at.stack), ...covers], name);
    },
    rename: (name) => editor.edit((text) => renameTable(text, editor.session, at, name)),
  });
}

function createTools(editor: Editor, at: Address): Form {
  const [up, down] = ([-1, 1] as const).map((step) => () => actions.neighbour(editor, at, step));
  const tools = [
    iconButton("up", "Move up", () => actions.move(editor, at, up()), { title: "Move up (Alt+↑)" }),
    iconButton("down", "Move down", () => actions.move(editor, at, down()), { title: "Move down (Alt+↓)" }),
    iconButton("copy", "Duplicate", () => actions.duplicate(editor, at), { title: "Duplicate (Ctrl+D)" }),
    iconButton("trash", "Delete", () => actions.remove(editor, at)),
  ];
  const refresh = () => {
    const allowed = [actions.canMove(editor, at, up()), actions.canMove(editor, at, down()), true];
    [...allowed, actions.canRemove(editor, at)].forEach((can, i) => (tools[i].disabled = !can));
    return false;
  };
  return { element: make("div", { class: "tools" }, ...tools), refresh };
}

export function createInspector(editor: Editor, showMap: () => void): HTMLElement {
  const body = make("div", { class: "settings" });
  const help = make("p", { class: "help" }, HINT);
  const error = make("p", { class: "error", role: "alert" });
  const fill = rebuilder(body);
  let parts: Form[] = [];
  /** The parts share it, so that they follow a field that is renamed. */
  let shown: Address = editor.home;

  const build = (at: Address): HTMLElement[] => {
    parts = [];
    const keep = (part: Form) => (parts.push(part), part.element);
    const form = (address: Address, parameters: Parameter[]) => {
      const rows = parameters.filter(({ name }) => !APART.includes(name));
      return keep(createForm(editor, address, rows, showMap));
    };
    const { keys } = editor.session;
    if (at.stack === "world" || at.stack === "planet") {
      return [make("h2", {}, titleOf(at.stack)), error, form(at, keys[at.stack]), form(TOP, keys.top)];
    }
    if (at.stack === "climate") {
      const summary = "It sets the fields temperature, rainfall and biome.";
      return [make("h2", {}, "Climate"), make("p", { class: "summary" }, summary), error, form(at, keys.climate)];
    }
    if (at.stack === VARIABLES.stack) {
      const summary = make("p", { class: "summary" }, 'Each sets every key that holds its "$name".');
      return [make("h2", {}, "Variables"), summary, error, keep(createVariablesForm(editor, showMap))];
    }
    if (at.stack === "cover") {
      const summary = "Grass, forest, sand, rock and snow, with trees and boulders, by the climate and the land.";
      const remove = iconButton("trash", "Delete", () => actions.removeCover(editor));
      const head = make(
        "div",
        { class: "toolbar" },
        make("h2", {}, "Ground cover"),
        make("div", { class: "tools" }, remove),
      );
      return [head, make("p", { class: "summary" }, summary), error, form(at, keys.cover)];
    }
    if (isCovers(at)) {
      const summary = `A ${listOf(at.stack)} of ground cover. Only the keys that you change are written.`;
      const title = make("h2", {}, titleOf(coverName(editor.session.cover, at)));
      return [title, make("p", { class: "summary" }, summary), error, form(at, keys[listOf(at.stack)])];
    }
    const table = tableAt(editor.recipe, at)!;
    const heading = (title: string) =>
      make("div", { class: "toolbar" }, make("h2", {}, title), keep(createTools(editor, at)));
    if (!holdsLayers(at.stack)) {
      const parameters = isPlanet(editor.recipe) ? keys[at.stack].map(onPlanet) : keys[at.stack];
      return [heading(titleOf(at.stack)), keep(tableName(editor, at)), error, form(at, parameters)];
    }
    const op = opOf(editor.session, table);
    const parameters = op?.parameters ?? [];
    const name = keep(at.stack === "layer" ? tableName(editor, at) : fieldName(editor, at));
    return [
      heading(titleOf(opName(table)) || "Layer"),
      make("p", { class: "summary" }, op ? `${op.summary}.` : ""),
      name,
      error,
      form(at, isPlanet(editor.recipe) ? parameters.map(onPlanet) : parameters),
      ...(op?.name === "recipe" ? [keep(createPassedForm(editor, at, showMap))] : []),
      make("h3", {}, "How it is applied"),
      form(at, keys.layer),
    ];
  };

  editor.subscribe(() => {
    const { file, recipe, selection, problem } = editor;
    if (!file) return;
    const table = tableAt(recipe, selection);
    body.inert = !editor.isToml;
    const field = fieldOf(selection.stack);
    // A rebuild ends any typing or drag, so neither a field's new name nor a first [world] may cause one.
    const stack = field === null ? selection.stack : fieldNames(recipe).indexOf(field);
    fill([file.path, stack, selection.index, table ? opName(table) : "", isPlanet(recipe)], () => {
      [body.scrollTop, help.textContent] = [0, HINT];
      return build((shown = { ...selection }));
    });
    shown.stack = selection.stack;
    const isAtField = parts.map((part) => part.refresh()).includes(true);
    error.hidden = isAtField || !sameAddress(problem?.at?.stack === "top" ? editor.home : problem?.at, selection);
    error.textContent = error.hidden ? "" : describe(problem!.fault);
  });

  for (const event of ["pointerover", "focusin"]) {
    body.addEventListener(event, ({ target }) => {
      help.textContent = (target as Element).closest<HTMLElement>(".row")?.dataset.help ?? help.textContent;
    });
  }
  return make("div", { class: "inspector" }, body, help);
}
