// One row of a form for each parameter, chosen by its type and shape.
import type { Parameter, Value } from "../api/types.ts";
import { asList } from "../recipe/document.ts";
import { firstValue, holdsRows, type Surroundings } from "../recipe/parameters.ts";
import { isOnMap, isPlace, linesOf } from "../recipe/places.ts";
import { typedValue } from "../recipe/quantity.ts";
import { variableIn } from "../recipe/references.ts";
import { PASSED } from "../recipe/variables.ts";
import type { Gesture } from "../state/editor.ts";
import { button, iconButton, make, option, rebuilder, titleOf } from "../widgets/dom.ts";
import { createNumber } from "./number.ts";

/** A key of one table. */
export interface Binding {
  parameter: Parameter;
  given(): Value | undefined;
  /** What holds while it is not given; null where the engine works that out. */
  fallback(): Value | null;
  around(): Surroundings;
  set(value: Value | null, kind?: Gesture["kind"]): void;
  finish(): void;
  showMap(): void;
  /** The value of one of the recipe's variables. */
  variable(name: string): Value | undefined;
  showVariables(): void;
}

/** What stands beside a row's label, and the lines under it. */
interface Body {
  beside: HTMLElement[];
  under?: HTMLElement[];
  refresh?: () => void;
}

export interface Row {
  element: HTMLElement;
  refresh(): void;
}

export const rollSeed = (): number => 1 + Math.floor(Math.random() * 99_999);
const rollShift = (): Value => [0, 1].map(() => Math.round(Math.random() * 20_000 - 10_000) / 100);
const ROLLS: Record<string, () => Value> = { seed: rollSeed, shift: rollShift };

const labelOf = ({ parameter }: Binding) => titleOf(parameter.name.replace(PASSED, ""));

function valueOf(binding: Binding): Value | null {
  const given = binding.given();
  if (given !== undefined) return given;
  const fallback = binding.fallback();
  const isEven = Array.isArray(fallback) && binding.parameter.shape === "pair" && fallback[0] === fallback[1];
  return isEven && !isPlace(binding.parameter) ? fallback[0] : fallback;
}

/** A list as it is written: one item stands alone, and none is the key's absence, unless that means some. */
export function listValue(binding: Binding, items: string[]): Value | null {
  if (items.length === 0) return asList(binding.fallback()).length > 0 ? [] : null;
  return items.length > 1 ? items : items[0];
}

function selectBody(binding: Binding, choices: () => string[], none: string | null): Body {
  const select = make("select", { "aria-label": labelOf(binding) });
  const fill = rebuilder(select);
  select.addEventListener("change", () => binding.set(select.value || null));
  const refresh = () => {
    const written = String(valueOf(binding) ?? "");
    const value = binding.parameter.type === "choice" ? written.toLowerCase() : written;
    const all = [...new Set([...choices(), value].filter(Boolean))];
    // A default shows as an option apart, so that it too can be chosen: a file may need its `units` stated.
    const isDefault = none === null && binding.given() === undefined;
    fill([all, isDefault && value], () => [
      none !== null && option("", none),
      isDefault && make("option", { value: "", hidden: true }, value),
      ...all.map((choice) => option(choice)),
    ]);
    select.value = isDefault ? "" : value;
  };
  return { beside: [select], refresh };
}

/** For a key that takes any number of its choices. */
function checklistBody(binding: Binding): Body {
  const choices = binding.parameter.choices!;
  const boxes = choices.map((choice) => make("input", { type: "checkbox", "aria-label": titleOf(choice) }));
  const change = () => {
    const chosen = choices.filter((_, i) => boxes[i].checked);
    binding.set(listValue(binding, chosen));
  };
  for (const box of boxes) box.addEventListener("change", change);
  const refresh = () => {
    const given = asList(valueOf(binding)).map((choice) => String(choice).toLowerCase());
    boxes.forEach((box, i) => (box.checked = given.includes(choices[i])));
  };
  const under = boxes.map((box, i) => make("label", { class: "line part" }, box, titleOf(choices[i])));
  return { beside: [], under, refresh };
}

function booleanBody(binding: Binding): Body {
  const box = make("input", { type: "checkbox", "aria-label": labelOf(binding) });
  box.addEventListener("change", () => binding.set(box.checked));
  return { beside: [box], refresh: () => (box.checked = valueOf(binding) === true) };
}

/** Redraws a field only when its value changes, so that nothing half typed is lost. */
function following(field: HTMLInputElement | HTMLTextAreaElement, text: () => string): () => void {
  let shown: string | undefined;
  return () => {
    if (shown !== text()) field.value = shown = text();
  };
}

function textBody(binding: Binding): Body {
  const { name, type } = binding.parameter;
  const field = make("input", { type: "text", "aria-label": labelOf(binding), spellcheck: "false" });
  // A list is shown, and typed, with a bar between them.
  const isList = binding.parameter.shape === "list";
  field.addEventListener("change", () => {
    const parts = (isList ? field.value.split("|") : [field.value]).map((part) => part.trim()).filter(Boolean);
    binding.set(parts.length > 1 ? parts : (parts[0] ?? null));
  });
  const follow = following(field, () => asList(valueOf(binding) ?? "").join(" | "));
  if (type === "file") {
    const list = make("datalist", { id: `files-${name}` });
    const fill = rebuilder(list);
    field.setAttribute("list", list.id);
    const refresh = () => {
      follow();
      const { files } = binding.around();
      fill(files, () => files.map((file) => option(file)));
    };
    return { beside: [field, list], refresh };
  }
  if (name !== "color") return { beside: [field], refresh: follow };

  const well = make("input", { type: "color", "aria-label": `Pick the ${name}` });
  well.addEventListener("input", () => binding.set(well.value, "drag"));
  well.addEventListener("change", () => binding.finish());
  const refresh = () => {
    follow();
    const color = String(valueOf(binding)).replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
    if (/^#[\da-f]{6}$/i.test(color)) well.value = color;
  };
  return { beside: [well, field], refresh };
}

function singleBody(binding: Binding): Body {
  const { parameter } = binding;
  const { slider, box, refresh } = createNumber({
    ...binding,
    label: labelOf(binding),
    value: () => valueOf(binding),
    guess: () => asList(firstValue(parameter, binding.around()))[0],
  });
  // No seed is nearer to one than to another.
  return { beside: parameter.name === "seed" ? [box] : [slider, box], refresh };
}

function partNames({ shape, type }: Parameter, count: number): string[] {
  if (count !== 2 || shape === "list") return Array.from({ length: count }, (_, i) => String(i + 1));
  if (shape === "interval") return ["low", "high"];
  return type === "angle" ? ["longitude", "latitude"] : type === "level" ? ["first", "second"] : ["x", "y"];
}

function partsBody(binding: Binding, count: number): Body {
  const { parameter } = binding;
  const parts = () => asList(valueOf(binding));
  const names = partNames(parameter, count);
  const numbers = names.map((name, i) => {
    const span = (): [number, number] => {
      const { origin, size } = binding.around().extent;
      return parameter.name === "origin" ? [-size[i], size[i]] : [origin[i], origin[i] + size[i]];
    };
    return createNumber({
      parameter,
      label: `${labelOf(binding)} ${name}`,
      value: () => parts()[i] ?? null,
      guess: () => null,
      span: isOnMap(parameter) && i < 2 ? span : undefined,
      set: (value, kind) => value !== null && binding.set(parts().with(i, value), kind),
      finish: binding.finish,
    });
  });
  const under = numbers.map(({ slider, box }, i) =>
    make("div", { class: "line part" }, make("span", { class: "label" }, names[i]), slider, box),
  );
  return { beside: [], under, refresh: () => numbers.forEach((number) => number.refresh()) };
}

/** More than this are counted, and not listed. */
const MOST_ROWS_LISTED = 500;

const rowCount = (value: Value | null) => linesOf(value ?? undefined).reduce((sum, rows) => sum + rows.length, 0);

/** Where the key takes several lines, a blank row parts them. */
function rowsBody(binding: Binding): Body {
  const takesLines = binding.parameter.shape === "lines";
  const area = make("textarea", { "aria-label": labelOf(binding), spellcheck: "false", wrap: "off" });
  area.addEventListener("change", () => {
    const rowsIn = (part: string) =>
      part.split("\n").flatMap((row) => (row.trim() === "" ? [] : [row.split(",").map(typedValue)]));
    const lines = (takesLines ? area.value.split(/\n\s*\n/) : [area.value])
      .map(rowsIn)
      .filter((rows) => rows.length > 0);
    binding.set(lines.length > 1 ? lines : (lines[0] ?? null));
  });
  const text = () =>
    linesOf(valueOf(binding) ?? undefined)
      .map((rows) => rows.map((row) => row.join(", ")).join("\n"))
      .join("\n\n");
  const follow = following(area, text);
  const refresh = () => {
    follow();
    area.rows = Math.min(area.value.split("\n").length + 1, 8);
  };
  return { beside: [make("span", { class: "note" }, "one to a line")], under: [area], refresh };
}

function countBody(binding: Binding): Body {
  const note = make("span", { class: "note" });
  const refresh = () => (note.textContent = `${rowCount(valueOf(binding)).toLocaleString("en")} rows, under Text`);
  return { beside: [note], refresh };
}

/** For a key that holds "$name". */
function variableBody(binding: Binding, name: string): Body {
  const link = button({ class: "link variable", title: "Edit this variable" }, binding.showVariables, `$${name}`);
  const note = make("span", { class: "note" });
  const attributes = {
    class: "button small",
    "aria-label": `Detach ${labelOf(binding)}`,
    title: "Write its value here",
  };
  const detach = button(attributes, () => binding.set(binding.variable(name) ?? null), "Detach");
  return {
    beside: [link, note, detach],
    refresh: () => (note.textContent = asList(binding.variable(name)).join(", ")),
  };
}

/** For a value of several numbers that is not given. */
function unsetBody(binding: Binding): Body {
  const set = () => {
    binding.set(firstValue(binding.parameter, binding.around()));
    if (isOnMap(binding.parameter)) binding.showMap();
  };
  const words = isOnMap(binding.parameter) ? "Place on the map" : "Set";
  return { beside: [button({ class: "button small", "aria-label": `${labelOf(binding)}: ${words}` }, set, words)] };
}

/** Gives what the row's layout depends on, and the way to build it. */
function layoutOf(binding: Binding): [unknown, () => Body] {
  const { parameter } = binding;
  const { type, shape, choices, required } = parameter;
  const fields = () => binding.around().fields;
  const variable = type === "file" ? null : variableIn(binding.given());
  if (variable !== null) return [`$${variable}`, () => variableBody(binding, variable)];
  if (type === "boolean") return [type, () => booleanBody(binding)];
  if (type === "choice" && shape === "list") return [shape, () => checklistBody(binding)];
  if (type === "choice") return [type, () => selectBody(binding, () => choices!, binding.fallback() ? null : "auto")];
  if (type === "field") return [type, () => selectBody(binding, fields, required ? null : "none")];
  if (type === "text" || type === "file") return [type, () => textBody(binding)];
  const value = valueOf(binding);
  const isCompound = isPlace(parameter) || (shape !== "single" && shape !== "pair");
  if (value === null && isCompound) return ["unset", () => unsetBody(binding)];
  if (holdsRows(parameter) && rowCount(value) > MOST_ROWS_LISTED) return ["many", () => countBody(binding)];
  if (holdsRows(parameter)) return [shape, () => rowsBody(binding)];
  if (Array.isArray(value)) return [value.length, () => partsBody(binding, value.length)];
  return ["single", () => singleBody(binding)];
}

function extrasOf(binding: Binding, layout: unknown): HTMLElement[] {
  const { parameter } = binding;
  if (variableIn(binding.given()) !== null) return [];
  const roll = Object.hasOwn(ROLLS, parameter.name) ? ROLLS[parameter.name] : null;
  const words = parameter.name.replaceAll("_", " ");
  if (roll) return [iconButton("dice", `Roll a new ${words}`, () => binding.set(roll()))];
  if (isPlace(parameter)) {
    const isDragged = layout !== "unset" && parameter.name !== "origin" && isOnMap(parameter);
    return isDragged ? [button({ class: "button small" }, binding.showMap, "Drag on the map")] : [];
  }
  if (parameter.shape !== "pair") return [];
  const first = () => asList(valueOf(binding) ?? firstValue(parameter, binding.around()))[0];
  if (layout === "single") {
    return [iconButton("split", `Give ${words} for x and y apart`, () => binding.set([first(), first()]))];
  }
  const join = () => binding.set(first());
  return parameter.type === "level" ? [] : [button({ class: "button small" }, join, "Use one value")];
}

export function createRow(binding: Binding): Row {
  const { parameter } = binding;
  const element = make("div");
  const fill = rebuilder(element);
  const reset = iconButton("reset", `Reset ${labelOf(binding).toLowerCase()}`, () => binding.set(null));
  reset.classList.add("reset");
  let body: Body;
  const refresh = () => {
    const [layout, build] = layoutOf(binding);
    fill(layout, () => {
      body = build();
      const extras = extrasOf(binding, layout);
      const icons = extras.filter((extra) => extra.matches(".icon-button"));
      const label = make("span", { class: "label" }, make("span", {}, labelOf(binding)), ...icons);
      const others = extras.filter((extra) => !icons.includes(extra));
      return [make("div", { class: "line" }, label, ...body.beside, ...others, reset), ...(body.under ?? [])];
    });
    body.refresh?.();
    reset.disabled = binding.given() === undefined || parameter.required;
  };
  return { element, refresh };
}
