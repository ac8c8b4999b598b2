// The row that says where a layer or a material acts.
import type { Op, Value } from "../api/types.ts";
import { asList, fieldNames, fieldStack, nameOf, tableAt, type Address } from "../recipe/document.ts";
import { setKey } from "../recipe/keys.ts";
import { withoutNot } from "../recipe/names.ts";
import type { Editor } from "../state/editor.ts";
import { button, icon, iconButton, make, rebuilder, titleOf } from "../widgets/dom.ts";
import { startField } from "./actions.ts";
import type { Binding, Row } from "./controls.ts";
import { opChoices, pick, type Choice } from "./picker.ts";

const asValue = (names: Value[]): Value | null => (names.length > 1 ? names : (names[0] ?? null));

function choicesFor(editor: Editor, at: Address, used: string[]): Choice<string | Op>[] {
  const own = fieldNames(editor.recipe);
  const self = at.stack === "layer" ? nameOf(tableAt(editor.recipe, at)!) : "";
  const free = editor.surroundings.fields.filter((name) => !used.includes(name) && name !== self);
  // A bare measure is in its own units, and makes a poor mask beside a field that bounds it.
  const isMeasure = (name: string) => editor.session.ops.some((op) => op.name === name && op.role === "measure");
  const existing = free
    .filter((name) => own.includes(name) || !isMeasure(name))
    .map((name) => ({
      group: "In this recipe",
      name,
      summary: own.includes(name) ? "A field" : "From a layer",
      value: name,
    }));
  const fresh = opChoices(editor, "measure").filter(({ value }) => value.role !== "filter");
  return [...existing, ...fresh.map((choice) => ({ ...choice, group: "Make a new field from" }))];
}

export function createMaskRow(editor: Editor, at: Address, binding: Binding): Row {
  const { name: key } = binding.parameter;
  const element = make("div");
  const fill = rebuilder(element);
  const masks = () => asList(binding.given()).map(String);

  const add = async () => {
    const choice = await pick("Mask by", choicesFor(editor, at, masks().map(withoutNot)));
    if (typeof choice === "string") binding.set(asValue([...masks(), choice]));
    else if (choice) startField(editor, choice, (text, name) => setKey(text, at, key, asValue([...masks(), name])));
  };
  const lineFor = (mask: string, i: number) => {
    const name = withoutNot(mask);
    const isInverted = mask !== name;
    const show = () => editor.select({ stack: fieldStack(name), index: 0 });
    const invert = () => binding.set(asValue(masks().with(i, isInverted ? name : `!${name}`)));
    return make(
      "div",
      { class: "line part mask" },
      make("span", { class: "label" }, `${i > 0 ? "and" : "where"}${isInverted ? " not" : ""}`),
      fieldNames(editor.recipe).includes(name)
        ? button({ class: "link", title: "Edit this field" }, show, name)
        : make("span", { class: "link" }, name),
      button({ class: "button small", "aria-pressed": isInverted, "aria-label": `Invert ${name}` }, invert, "Invert"),
      iconButton("close", `Remove the mask ${name}`, () => binding.set(asValue(masks().toSpliced(i, 1)))),
    );
  };
  const refresh = () =>
    fill([masks(), fieldNames(editor.recipe)], () => [
      make(
        "div",
        { class: "line" },
        make("span", { class: "label" }, titleOf(key)),
        button({ class: "button small" }, add, icon("add"), "Add mask"),
      ),
      ...masks().map(lineFor),
    ]);
  return { element, refresh };
}
