// What the tools write, and long recipes. The expected values come from the parser's own reading of the whole file.
import assert from "node:assert/strict";
import { test } from "node:test";

import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";

import { dice, source } from "./support.js";

const studio = await source(
  ...["document", "drawing", "keys", "places", "stack", "strokes", "variables"].map((name) => `recipe/${name}.ts`),
  "state/history.ts",
);
const { addFigure, appendRow, move, parse, parseInFull, rowOf, sculpt, setKey } = studio;

const read = (text) => JSON.parse(JSON.stringify(getStaticTOMLValue(parseTOML(text))));
const flat = () => [1, 1];
const layers = (...ops) => ops.map((op) => `[[layer]]\nop = "${op}"\n`).join("\n");
const opsOf = (text) => read(text).layer.map(({ op, tool, name }) => name ?? tool ?? op);
const layer = (index) => ({ stack: "layer", index });

const key = (name, type, more) => ({
  ...{ name, type, shape: "single", unit: null, required: false, default: null, min: null, max: null, choices: null },
  ...{ only_with: [], instead_of: [], ...more },
});
const tables = {
  keys: { layer: [] },
  ops: [
    {
      name: "path",
      parameters: [
        key("points", "place", { shape: "lines" }),
        key("profile", "choice", { default: "road", choices: ["road", "ridge"] }),
        key("route", "boolean", { default: false }),
        key("grade", "number", { min: 0, max: 100 }),
      ],
    },
    {
      name: "noise",
      parameters: [key("octaves", "integer", { min: 1, max: 32 }), key("size", "length", { unit: "m" })],
    },
  ],
};

test("a stroke stays within an eighth of its radius of the hand's track, in few points and digits", () => {
  // Half a circle of 1000 m. A chord whose sagitta is 100 / 12 m spans 0.258 radians, so 13 chords would do.
  const track = Array.from({ length: 2001 }, (_, i) => [Math.cos, Math.sin].map((f) => 1000 * f((Math.PI * i) / 2000)));
  const [radius, amount, ...numbers] = rowOf({ radius: 100.04, amount: 25.01, points: track }, flat);
  assert.deepEqual([radius, amount], [100, 25]);
  assert.ok(numbers.every(Number.isInteger) && numbers.length <= 2 * 17, String(numbers));
  assert.deepEqual([...numbers.slice(0, 2), ...numbers.slice(-2)], [1000, 0, -1000, 0]);
  for (let i = 2; i < numbers.length; i += 2) {
    const middle = Math.hypot((numbers[i - 2] + numbers[i]) / 2, (numbers[i - 1] + numbers[i + 1]) / 2);
    assert.ok(1000 - middle <= 100 / 8);
  }
  const dab = [3.14159, 2.71828];
  assert.deepEqual(rowOf({ radius: 0.2, amount: 1, points: [dab, dab, dab] }, flat), [0.2, 1, 3.14, 2.72]);
  const earth = () => [111e3, 111e3];
  assert.deepEqual(rowOf({ radius: 2000, amount: 1, points: [dab] }, earth), [2000, 1, 3.142, 2.718]);
});

test("a stroke along a parallel keeps points enough for its great circles to follow it", () => {
  const [radius, radians] = [6.4e6, Math.PI / 180];
  const sphere = (y) => [radius * radians * Math.cos(y * radians), radius * radians];
  const points = Array.from({ length: 901 }, (_, i) => [i / 10, 60]);
  const longitudes = rowOf({ radius: 120e3, amount: 1, points }, sphere).filter((_, i) => i > 1 && i % 2 === 0);
  assert.ok(longitudes.length > 2 && longitudes.length < 40);
  for (let i = 1; i < longitudes.length; ++i) {
    // Napier's rule gives the latitude of the arc's vertex.
    const vertex = Math.atan(Math.tan(60 * radians) / Math.cos(((longitudes[i] - longitudes[i - 1]) / 2) * radians));
    assert.ok((vertex - 60 * radians) * radius <= 120e3 / 12);
  }
});

test("sculpting goes under the first erosion, or on top but beneath water and roads", () => {
  const text = layers("noise", "erode", "terrace", "erode", "thermal", "rivers", "path");
  const placed = (under) => sculpt(text, "raise", [9, 1, 0, 0], flat, under).select.index;
  assert.deepEqual([placed(true), placed(false)], [1, 5]);
  assert.equal(sculpt(layers("noise", "thermal"), "raise", [9, 1, 0, 0], flat, true).select.index, 2);
});

test("new erosion goes last, but beneath pads and roads", () => {
  const placed = (...ops) => studio.placeForErosion(parse(layers(...ops)));
  assert.deepEqual([placed("noise", "rivers"), placed("noise", "lake", "flatten", "path"), placed("path")], [2, 2, 1]);
});

test("a stroke joins an earlier layer of its tool, unless it would pass beneath another tool's", () => {
  let text = layers("noise");
  const add = (tool, x) => (text = sculpt(text, tool, [10, 1, x, 0], flat, false).text);
  add("raise", 0);
  add("smooth", 0);
  add("raise", 500);
  assert.deepEqual(opsOf(text), ["noise", "strokes", "smooth"]);
  add("raise", 15);
  add("raise", 900);
  assert.deepEqual(
    read(text).layer.map(({ strokes }) => strokes?.map((row) => row[2])),
    [undefined, [0, 500], [0], [15, 900]],
  );
  text = setKey(text, layer(3), "opacity", 0.5);
  add("raise", 0);
  assert.equal(read(text).layer.length, 5);
});

test("a new row keeps the layout, the comments and the line endings", () => {
  const row = [5, 1, 2, 3];
  for (const [before, after] of [
    ["[]", "[\n  [5, 1, 2, 3],\n]"],
    ["[ # none yet\n]", null],
    ["[[9, 9, 9, 9]]", "[[9, 9, 9, 9], [5, 1, 2, 3]]"],
    ["[9, 9, 9, 9]", "[\n  [9, 9, 9, 9],\n  [5, 1, 2, 3],\n]"],
    ["[\n\t[9, 9, 9, 9] # peak\n]", "[\n\t[9, 9, 9, 9], # peak\n\t[5, 1, 2, 3]\n]"],
  ]) {
    for (const ending of ["\n", "\r\n"]) {
      const recipe = (list) => `[[layer]]\nstrokes = ${list} # mine\nop = "strokes"`.replaceAll("\n", ending);
      const text = appendRow(recipe(before), layer(0), "strokes", row);
      if (after) assert.equal(text, recipe(after));
      else assert.ok(text.includes("# none yet") && String(read(text).layer[0].strokes) === String(row));
    }
  }
});

test("lines of one kind share the selected layer, and pads lie beneath roads", () => {
  let drawn = { text: layers("noise", "erode", "rivers"), select: layer(0) };
  const points = (x) => [0, 1, 2].map((i) => [x + i, i * i]);
  const draw = (figure, x, underErosion = false) =>
    (drawn = addFigure(drawn.text, tables, figure, points(x), { selected: drawn.select, underErosion }));
  for (const x of [10, 20, 30]) draw("ridge", x, true);
  draw("ridge", 40);
  for (const figure of ["road", "routed_road", "pad", "lake"]) draw(figure, 50);
  const order = ["noise", "ridge", "erode", "ridge_2", "lake", "pad", "rivers", "road", "road_2"];
  assert.deepEqual(opsOf(drawn.text), order);
  const lines = read(drawn.text).layer[1].points;
  assert.deepEqual(lines, [10, 20, 30].map(points));

  const extent = { origin: [0, 0], size: [100, 100] };
  const handles = studio.handlesOf(tables.ops[0].parameters, new Map([["points", lines]]));
  const edited = (change) => studio.withHandles(lines, { ...handles[1], points: change }, extent, false);
  assert.deepEqual(edited([]), lines.toSpliced(1, 1));
  const commented = drawn.text.replace("[21, 1], ", "[21, 1], # col\n  ");
  const longer = setKey(commented, layer(1), "points", edited([...points(20), [7, 7]]));
  assert.equal(longer, commented.replace("[22, 4]", "[22, 4], [7, 7]"));
});

const rowsOf = (count) => Array.from({ length: count }, (_, i) => `[${i + 1}, -0.5, 1e3, ${i}]`);

test("a recipe with long runs of rows reads and edits as any other", () => {
  const rows = rowsOf(40);
  const shapes = [
    `[\n  ${rows.join(",\n  ")},\n]`,
    `[${rows.join(", ")}]`,
    `[\n${rows.join(",\r\n")}, # half\n${rows.join(",\n")}\n]`,
    `[[${rows.join(", ")}], [${rows.join(", ")}]]`,
    `[${rows.join(", ").replace("[9,", "[+9,")}]`,
    `"${rows.join(", ")}"`,
    `[\n# ${rows.join(", ")},\n${rows.join(",\n")}]`,
  ];
  for (const shape of shapes) {
    const text = `# é😀\n[[layer]]\nstrokes = ${shape} # after\nop = "strokes"\n\n# Mine\n[[layer]]\nop = "noise"\n`;
    const spans = (recipe) => studio.allTables(recipe).map(({ entries }) => [...entries.values()].map((e) => e.range));
    assert.deepEqual(spans(parse(text)), spans(parseInFull(text)));
    const { strokes } = read(text).layer[0];
    assert.deepEqual(studio.tableAt(parse(text), layer(0)).values.get("strokes"), strokes);
    assert.deepEqual(read(move(text, layer(0), 1)).layer, read(text).layer.toReversed());
    if (typeof strokes === "string") continue;
    const changed = strokes.with(Math.floor(strokes.length / 2), strokes[0].toReversed());
    assert.deepEqual(read(setKey(text, layer(0), "strokes", changed)).layer[0].strokes, changed);
    assert.deepEqual(read(appendRow(text, layer(0), "strokes", strokes[1])).layer[0].strokes, [...strokes, strokes[1]]);
  }
  assert.throws(() => parse(`strokes = [${rows.join(", ").replace("[9,", "[9 9,")}]`));
});

test("10,000 strokes cost the parser no more than 100 do", () => {
  const tokens = (count) => parse(`[[layer]]\nstrokes = [\n${rowsOf(count).join(",\n")}\n]`).program.tokens.length;
  assert.equal(tokens(10_000), tokens(100));
});

test("history gives back every text, and keeps only what differs", () => {
  const roll = dice(3);
  const history = new studio.History();
  const texts = ["ab😀".repeat(50_000)];
  for (let step = 0; step < 100; ++step) {
    const [text, at] = [texts.at(-1), [0, texts.at(-1).length, roll(texts.at(-1).length)][roll(3)]];
    texts.push(text.slice(0, at) + "ab😁".repeat(roll(3)) + text.slice(at + roll(9)));
    history.push({ text, selection: layer(step) }, texts.at(-1));
  }
  assert.ok(JSON.stringify(history).length < 100 * 150);
  while (texts.length > 1) assert.ok(history.pop(texts.pop()).text === texts.at(-1));
  assert.ok(history.isEmpty);
});

test("a variable has the type of the keys that use it, and the limits of all", () => {
  const recipe = parse(`variables = { n = 3, wide = "2 km", kind = "ridge", peak = [1, 2], spare = true }
layer = [
  { op = "path", grade = "$n", profile = "$kind", points = [[0, 0], "$peak"] },
  { op = "noise", octaves = "$n", size = "$wide" },
]`);
  const glance = ({ name, type, shape, min, max, required }) => [name, type, shape, min, max, required];
  assert.deepEqual(studio.variableParameters(recipe, tables).map(glance), [
    ["n", "integer", "single", 1, 32, true],
    ["wide", "length", "single", null, null, true],
    ["kind", "choice", "single", null, null, true],
    ["peak", "place", "pair", null, null, true],
    ["spare", "boolean", "single", null, null, false],
  ]);
});

test("the variables of a layer are edited, and move with it, however they are written", () => {
  for (const written of ["variables = { a = 1 }", "variables.a = 1", "\n[layer.variables]\na = 1"]) {
    let text = `[[layer]]\nop = "recipe"\n${written}\n\n${layers("noise")}`;
    for (const [name, value] of [
      ["variables.a", 2],
      ["variables.b", "$x"],
      ["feather", 9],
    ])
      text = setKey(text, layer(0), name, value);
    const wanted = { op: "recipe", feather: 9, variables: { a: 2, b: "$x" } };
    assert.deepEqual(read(move(text, layer(0), 1)).layer, [{ op: "noise" }, wanted]);
    assert.deepEqual(read(setKey(text, layer(0), "variables.a", null)).layer[0].variables, { b: "$x" });
  }
});
