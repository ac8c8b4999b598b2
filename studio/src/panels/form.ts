// The rows for some keys of one table, made from their parameters.
import type { Parameter, Value } from "../api/types.ts";
import { dropStrays, isCovers, listOf } from "../recipe/cover.ts";
import { hasCover, holdsLayers, isPlanet, sameAddress, tablesOf, VARIABLES, type Address } from "../recipe/document.ts";
import {
  applies,
  areRivals,
  changeKey,
  differsOnPlanets,
  filesFor,
  firstValue,
  inWorldOf,
  opOf,
  parametersOf,
} from "../recipe/parameters.ts";
import { resolved, resolvedValues, variableIn, variablesOf } from "../recipe/references.ts";
import { seedOf } from "../recipe/stack.ts";
import { declare, PASSED } from "../recipe/variables.ts";
import { describe, type Editor } from "../state/editor.ts";
import { make, titleOf } from "../widgets/dom.ts";
import { createRow, type Binding, type Row } from "./controls.ts";
import { createMaskRow } from "./mask.ts";

export interface Form {
  element: HTMLElement;
  /** Says whether it shows the editor's problem. */
  refresh(): boolean;
}

/** What holds for a key that is not given, where that is not simply its table's default. */
function fallbackOf(editor: Editor, at: Address, parameter: Parameter): Value | null {
  const { recipe, session, terrain } = editor;
  const table = editor.written(at);
  const { name } = parameter;
  const inherited = editor.inherited(at)?.[name];
  if (inherited !== undefined) return inherited;
  if (at.stack === "world" && terrain) {
    // An imported file may have set these.
    const actual: Record<string, Value> = { ...terrain.extent, resolution: [terrain.columns, terrain.rows] };
    if (name in actual) return actual[name];
  }
  if (table && holdsLayers(at.stack)) {
    if (name === "seed") return seedOf(table, tablesOf(recipe, at.stack));
    if (name === "blend") return opOf(session, table)?.role === "generator" ? "add" : "replace";
  }
  const all = parametersOf(session, at, table);
  const isReplaced = all.some((other) => areRivals(other, parameter) && table?.values.has(other.name));
  if (isReplaced || (isPlanet(recipe) && differsOnPlanets(parameter, all))) return null;
  return inWorldOf(recipe, [parameter])[0].default;
}

function helpFor(parameter: Parameter): string {
  const { name, help, unit, default: usual } = parameter;
  const takes = { rise: ", or a % of the relief", level: ", or a % of the way up" }[parameter.type as string] ?? "";
  const units = unit && (unit === "m" ? `In metres, km or ft${takes}.` : `In ${unit}.`);
  const fallback = usual !== null && `Default: ${[...new Set([usual].flat())].join(", ")}.`;
  return [`${titleOf(name.replace(PASSED, ""))}: ${help}.`, units, fallback].filter(Boolean).join(" ");
}

/** The row of masks, or while the key names a variable, the row that says so. */
function createMasks(editor: Editor, at: Address, binding: Binding): Row {
  const rows = [createMaskRow(editor, at, binding), createRow(binding)];
  const element = make("div");
  const refresh = () => {
    const row = rows[variableIn(binding.given()) === null ? 0 : 1];
    if (row.element.parentNode !== element) element.replaceChildren(row.element);
    row.refresh();
  };
  return { element, refresh };
}

export function createForm(editor: Editor, at: Address, parameters: Parameter[], showMap: () => void): Form {
  const values = () => editor.written(at)?.values ?? new Map<string, Value>();
  const around = () => {
    const { surroundings, session } = editor;
    const layer = holdsLayers(at.stack) && editor.written(at);
    return layer ? { ...surroundings, files: filesFor(opOf(session, layer), surroundings.files) } : surroundings;
  };
  const rows = parameters.map((parameter) => {
    const key = parameter.name;
    const name = `${at.stack} ${at.index} ${key}`;
    const binding: Binding = {
      parameter,
      given: () => values().get(key),
      fallback: () => fallbackOf(editor, at, parameter),
      around,
      set: (value, kind) => {
        // A field that is removed while it has the focus still reports its text.
        if (!element.isConnected || !(at.stack === "top" || sameAddress(at, editor.selection))) return;
        const { session, recipe } = editor;
        const old = binding.given() ?? binding.fallback() ?? firstValue(parameter, around());
        const change = (text: string) => {
          // Typing a new "$name" makes a variable of what the key held.
          const mayDeclare = old !== null && at.stack !== VARIABLES.stack && parameter.type !== "file";
          const declared = mayDeclare ? declare(text, value, resolved(recipe, old)) : text;
          const changed = editor.atTable(declared, at, (own, to) =>
            changeKey(own, session, to, key, value, around(), editor.inherited(at)),
          );
          return at.stack === "cover" ? dropStrays(text, changed, session) : changed;
        };
        editor.edit(change, { gesture: kind && { name, kind } });
      },
      finish: () => editor.gesture?.name === name && editor.endGesture(),
      showMap,
      variable: (variable) => variablesOf(editor.recipe).get(variable),
      showVariables: () => editor.select(VARIABLES),
    };
    const isMask = parameter.type === "field" && parameter.shape === "list";
    const row = isMask ? createMasks(editor, at, binding) : createRow(binding);
    const error = make("p", { class: "error", role: "alert" });
    const help = helpFor(inWorldOf(editor.recipe, [parameter])[0]);
    const attributes = { class: "row", role: "group", "data-key": key, "data-help": help, "aria-description": help };
    const element = make("div", attributes, row.element, error);
    return { parameter, row, error, element, isMask };
  });

  const refresh = () => {
    const { problem, session, recipe } = editor;
    const all = inWorldOf(recipe, parametersOf(session, { ...at, stack: listOf(at.stack) }, editor.written(at)));
    const effective = resolvedValues(recipe, [...Object.entries(editor.inherited(at) ?? {}), ...values()]);
    const faulty = sameAddress(problem?.at, at) ? problem!.at!.key : null;
    for (const { parameter, row, error, element, isMask } of rows) {
      const isGiven = values().has(parameter.name);
      const fillsAll =
        isMask && listOf(at.stack) === "material" && at.index === 0 && (isCovers(at) || !hasCover(recipe));
      const isForeign = parameter.help.startsWith(isPlanet(recipe) ? "Flat worlds only" : "Planets only");
      element.hidden = !isGiven && (fillsAll || isForeign || !applies(parameter, all, effective));
      element.classList.toggle("given", isGiven);
      error.hidden = parameter.name !== faulty;
      const words = error.hidden ? "" : describe(problem!.fault);
      if (error.textContent !== words) error.textContent = words;
      if (!element.hidden) row.refresh();
      for (const input of element.querySelectorAll("input, select, textarea"))
        input.ariaInvalid = String(!error.hidden);
    }
    return rows.some(({ element, error }) => !element.hidden && !error.hidden);
  };
  return { element: make("div", { class: "form" }, ...rows.map(({ element }) => element)), refresh };
}
