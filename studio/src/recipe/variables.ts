// A recipe's [variables], and the keys that stand for them as "$name".
import type { Parameter, Value } from "../api/types.ts";
import { allTables, type Address, asList, parse, type Recipe, type Table, tableAt, VARIABLES } from "./document.ts";
import { setKey } from "./keys.ts";
import { parametersOf, type Tables, type Values } from "./parameters.ts";
import { readQuantity } from "./quantity.ts";
import { resolved, variableIn, variablesOf } from "./references.ts";

/** How the keys start that give an included recipe's variables their values. */
export const PASSED = "variables.";

export const plainParameter = (name: string, more: Partial<Parameter>): Parameter => ({
  ...{ name, type: "number", shape: "single", unit: null, required: false, default: null, min: null, max: null },
  ...{ choices: null, only_with: [], instead_of: [], help: "", ...more },
});

const mentions = (value: Value, name: string): boolean =>
  Array.isArray(value) ? value.some((item) => mentions(item, name)) : variableIn(value) === name;

interface Use {
  table: Table;
  key: string;
  /** The variable is the key's whole value, and not an item of it. */
  whole: boolean;
}

function usesOf(recipe: Recipe, name: string): Use[] {
  return allTables(recipe).flatMap((table) =>
    [...table.entries].flatMap(([key, { range }]) => {
      const value = table.values.get(key)!;
      // The text is far quicker to search than thousands of strokes.
      const isUse = recipe.text.slice(...range).includes("$") && mentions(value, name);
      return isUse ? { table, key, whole: !Array.isArray(value) } : [];
    }),
  );
}

function shapeOf(value: Value): Parameter["shape"] {
  if (!Array.isArray(value)) return "single";
  if (!Array.isArray(value[0])) return "list";
  return Array.isArray(value[0][0]) ? "lines" : "rows";
}

/** What a value alone says of the control that it needs. */
function judged(value: Value): Partial<Parameter> {
  const [first] = [value].flat(3) as Value[];
  const quantity = readQuantity(first);
  const shape = shapeOf(value);
  if (typeof first === "boolean") return { shape, type: "boolean" };
  if (!quantity) return { shape, type: "text" };
  if (/°|deg/.test(quantity.suffix)) return { shape, type: "angle", unit: "degrees" };
  if (quantity.suffix) return { shape, type: "rise", unit: "m" };
  return { shape, type: "number" };
}

/** A variable takes the type, unit and choices of the keys that use it, and what all their limits allow. */
export function variableParameter(recipe: Recipe, tables: Tables, name: string, value: Value): Parameter {
  const uses = usesOf(recipe, name);
  const keys = uses.flatMap(({ table, key, whole }) => {
    const parameter = parametersOf(tables, table, table).find((each) => each.name === key);
    const part =
      parameter?.type === "place" && shapeOf(value) === "list" && asList(value).length === 2 ? "pair" : shapeOf(value);
    return parameter ? { ...parameter, shape: whole ? parameter.shape : part } : [];
  });
  const places = uses.map(
    ({ table, key }) => `${key} of ${table.values.get("name") ?? table.values.get("op") ?? table.stack}`,
  );
  const distinct = [...new Set(places)];
  const help =
    uses.length === 0
      ? "nothing uses it"
      : `sets ${distinct.slice(0, 4).join(", ")}${distinct.length > 4 ? " and more" : ""}`;
  const common = { help, required: uses.length > 0 };
  if (keys.length === 0) return plainParameter(name, { ...judged(value), ...common });
  const { type, shape, unit, choices } = keys.find((key) => key.type === "integer") ?? keys[0];
  const [lows, highs] = [keys.flatMap(({ min }) => min ?? []), keys.flatMap(({ max }) => max ?? [])];
  return plainParameter(name, {
    ...{ type, shape, unit, ...common },
    min: lows.length > 0 ? Math.max(...lows) : null,
    max: highs.length > 0 ? Math.min(...highs) : null,
    choices: choices?.filter((choice) => keys.every((key) => key.choices?.includes(choice) ?? true)) ?? null,
  });
}

export const variableParameters = (recipe: Recipe, tables: Tables): Parameter[] =>
  [...variablesOf(recipe)].map(([name, value]) => variableParameter(recipe, tables, name, value));

/** The keys by which a layer sets the variables of the recipe that it includes, whose own values are their defaults. */
export function passedParameters(recipe: Recipe, tables: Tables, given: Values, included: Recipe | null): Parameter[] {
  const declared = included ? variablesOf(included) : new Map<string, Value>();
  const written = [...given.keys()].filter((key) => key.startsWith(PASSED)).map((key) => key.slice(PASSED.length));
  return [...new Set([...declared.keys(), ...written])].map((name) => {
    const own = declared.get(name);
    if (own === undefined) {
      const help = "a variable of the included recipe";
      return plainParameter(PASSED + name, { ...judged(resolved(recipe, given.get(PASSED + name)!)), help });
    }
    return { ...variableParameter(included!, tables, name, own), name: PASSED + name, required: false, default: own };
  });
}

/** Sets a key, or the variable that it stands for. */
export function setThrough(text: string, at: Address, key: string, value: Value): string {
  const name = variableIn(tableAt(parse(text), at)?.values.get(key));
  return name === null ? setKey(text, at, key, value) : setKey(text, VARIABLES, name, value);
}

/** Makes the variable that `reference` names, with this value, unless the recipe has it. */
export function declare(text: string, reference: Value | null, value: Value): string {
  const name = variableIn(reference);
  if (name === null || variablesOf(parse(text)).has(name)) return text;
  return setKey(text, VARIABLES, name, value);
}
