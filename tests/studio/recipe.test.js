// Edits to a recipe's text. The expected values come from the parser's own reading of the whole file.
import assert from "node:assert/strict";
import { test } from "node:test";

import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";

import { dice, examples, source } from "./support.js";

const studio = await source(
  ...["document", "keys", "names", "parameters", "places", "stack"].map((name) => `recipe/${name}.ts`),
);
const { setKey, move, duplicate, remove, addLayer, changeKey } = studio;

const key = (name, type, more) => ({
  ...{ name, type, shape: "single", required: false, default: null, min: null, max: null, choices: null },
  ...{ only_with: [], instead_of: [], ...more },
});
const mask = key("mask", "field", { shape: "list" });
const noise = {
  name: "noise",
  role: "generator",
  parameters: [key("wavelength", "length"), key("scale", "number", { instead_of: ["wavelength"] })],
};
const shape = {
  name: "shape",
  role: "generator",
  parameters: [
    key("type", "choice", { default: "circle", choices: ["circle", "polygon"] }),
    key("at", "place", { shape: "pair", only_with: [{ key: "type", choices: ["circle"] }] }),
    key("feather", "length", { only_with: [{ key: "at", choices: [] }] }),
    key("points", "place", { shape: "rows", required: true, only_with: [{ key: "type", choices: ["polygon"] }] }),
  ],
};
const erode = { name: "erode", role: "filter", parameters: [key("hardness", "field")] };
const tables = {
  ops: [noise, shape, erode],
  keys: { top: [], world: [], planet: [], layer: [mask], material: [mask], city: [], climate: [] },
};
const around = { extent: { origin: [0, 0], size: [1000, 1000] }, planet: false, files: [], fields: [] };

const at = (stack, index = 0) => ({ stack, index });
const layer = (index) => at("layer", index);
const lines = (...all) => `${all.join("\n")}\n`;
const tree = (text) => parseTOML(text.replace(/^\uFEFF/, ""), { tomlVersion: "1.0" });
const read = (text) => JSON.parse(JSON.stringify(getStaticTOMLValue(tree(text))));
const comments = (text) => tree(text).comments.map(({ value }) => value);

// The layers in file order, each with the seed that the manual says it has.
function layersOf(text) {
  const { layer: plain = [], region: regions = [] } = read(text);
  const headers = [...text.matchAll(/^\[\[(layer|region)\]\]/gm)].map(([, name]) => name);
  const inline = plain.splice(0, plain.length - headers.filter((name) => name === "layer").length);
  const all = [
    ...inline,
    ...headers.map((name) => (name === "layer" ? plain.shift() : { op: "region", ...regions.shift() })),
  ];
  return all.map((one, i) => ({ seed: all.slice(0, i + 1).filter(({ op }) => op === one.op).length, ...one }));
}

test("a new value keeps the spacing and comment of its line", () => {
  const text = lines("[world]", 'size   = "16 km"   # wide', "[[layer]]", "op = 'noise'");
  assert.equal(setKey(text, at("world"), "size", "17 km"), text.replace("16", "17"));
  assert.equal(setKey(text, layer(0), "op", "noise"), text);
});

test("a comment outlives its key", () => {
  assert.equal(setKey("[world]\nsize = 5 # wide\n", at("world"), "size", null), "[world]\n# wide\n");
});

test("a key joins its table in the form that the table has", () => {
  for (const [before, after] of [
    ["[world]\n  size = 5\n\n# Next\n[[layer]]\n", "[world]\n  size = 5\n  wrap = true\n\n# Next\n[[layer]]\n"],
    ["world = { size = 5 }\n", "world = { size = 5, wrap = true }\n"],
    ["world = {}\n", "world = { wrap = true }\n"],
    ["world.size = 5\nseed = 1\n", "world.size = 5\nworld.wrap = true\nseed = 1\n"],
    ["# Title\n\n# Hills\n[[layer]]", "# Title\n\n[world]\nwrap = true\n\n# Hills\n[[layer]]"],
    ["\uFEFF[[layer]]\r\n", "\uFEFF[world]\r\nwrap = true\r\n\r\n[[layer]]\r\n"],
  ]) {
    assert.equal(setKey(before, at("world"), "wrap", true), after);
  }
});

test("a planet stays one when its last dotted key goes", () => {
  assert.deepEqual(read(setKey("planet.radius = 5\n", at("planet"), "radius", null)), { planet: {} });
});

test("any text comes back as it was written", () => {
  for (const name of ['a"b\\c', "<script>", "line\nbreak\u007f", "峰 🏔", "# [[layer]]"]) {
    assert.equal(read(setKey("[[layer]]\n", layer(0), "name", name)).layer[0].name, name);
  }
});

test("a list keeps its layout and comments as points move, come and go", () => {
  const text = lines("[[layer]]", "points = [", '  ["1 km", 2], # start', "  [3, 4, 9], # end", "]");
  const withPoints = (...points) =>
    setKey(text, layer(0), "points", studio.withPoints(read(text).layer[0].points, points, around.extent));
  assert.equal(withPoints([1500, 2], [3, 5.123456]), text.replace("1 km", "1.5 km").replace("4,", "5.12,"));
  assert.equal(withPoints([1000, 2], [7, 7], [3, 4]), text.replace("  [3", "  [7, 7],\n  [3"));
  assert.deepEqual(studio.withPoints([0, 0], [[7.1234567, 95]], around.extent, true), [7.123457, 90]);
  assert.equal(withPoints([3, 4]), text.replace('  ["1 km", 2], # start\n', ""));
});

test("a layer's comments move with it, and the file's stay", () => {
  const first = "[[layer]] # one\nop = 'noise'\n# octaves = 3\n";
  const second = "# About two\n[[region]]\npath = '''\n# no comment\n'''\n";
  assert.equal(move(`# Title\n${first}\n${second}`, layer(1), 0), `# Title\n${second}\n${first}`);
});

test("an inline layer's comments move with it", () => {
  const [first, second] = ["  { op = 'noise' }, # one", "  # About two\n  { op = 'erode' },"];
  assert.equal(move(lines("layer = [", first, second, "]"), layer(0), 1), lines("layer = [", second, first, "]"));
});

test("a region moves among inline layers", () => {
  const text = lines("layer = [{ op = 'noise' }, { op = 'erode' }]", "[[region]] # here", "path = 'a'");
  for (const [from, to] of [
    [2, 1],
    [0, 2],
  ]) {
    const [before, moved] = [layersOf(text), move(text, layer(from), to)];
    assert.deepEqual(layersOf(moved), before.toSpliced(from, 1).toSpliced(to, 0, before[from]));
    assert.deepEqual(comments(moved), [" here"]);
  }
});

test("seeds are written only where they would change", () => {
  const text = "layer = [{ op = 'noise' }, { op = 'erode' }, { op = 'NOISE' }]";
  const seeds = (edited) => read(edited).layer.map(({ seed }) => seed);
  assert.deepEqual(seeds(move(text, layer(1), 0)), [undefined, undefined, undefined]);
  assert.deepEqual(seeds(move(text, layer(2), 0)), [2, 1, undefined]);
  assert.deepEqual(seeds(remove(text, tables, layer(0))), [undefined, 2]);
  assert.deepEqual(seeds(addLayer(text, layer(0), noise, around)), [3, 1, undefined, 2]);
});

test("a change drops rivals and keys that no longer apply, and adds those now needed", () => {
  const changed = (keys, ...change) =>
    read(changeKey(`layer = [{ ${keys} }]`, tables, layer(0), ...change, around)).layer[0];
  assert.deepEqual(changed("op = 'noise', wavelength = 5", "scale", 2), { op: "noise", scale: 2 });
  assert.deepEqual(changed("op = 'noise', scale = 5", "wavelength", 2), { op: "noise", wavelength: 2 });
  const polygon = changed("op = 'shape', at = [1, 2], feather = 3", "type", "polygon");
  assert.deepEqual(Object.keys(polygon), ["op", "type", "points"]);
});

test("references follow a new name, and go with a deleted one", () => {
  const text = lines(
    "layer = [{ op = 'shape', name = 'a' }, { op = 'erode', hardness = 'f', mask = ['!a', 'a.wear', 'aa'] }]",
    "material = [{ name = 'a', mask = '!f' }]",
    "[[field.f]]",
    "[[ field . 'f' ]]",
  );
  assert.deepEqual(read(studio.renameTable(text, tables, layer(0), "b")).layer[1].mask, ["!b", "b.wear", "aa"]);
  assert.deepEqual(read(remove(text, tables, layer(0))).layer[0].mask, ["aa"]);
  const renamed = read(studio.renameField(text, tables, "field.f", "g h"));
  assert.deepEqual([renamed.layer[1].hardness, renamed.material[0].mask], ["g h", "!g h"]);
  assert.deepEqual(renamed.field, { "g h": [{}, {}] });
  assert.equal(read(studio.removeField(text, tables, "field.f")).layer[1].hardness, undefined);
});

test("a new field joins the others, however they are written", () => {
  for (const text of ["field = { a = [{}] }", "field.a = [{}]", "[field]\na = [{}]", "[[field.a]]"]) {
    assert.deepEqual(read(addLayer(text, at("field.b"), noise, around)).field, { a: [{}], b: [{ op: "noise" }] });
  }
});

test("a line and column lead to their key", () => {
  const recipe = studio.parse("\uFEFFlayer = [{ name = '🏔🏔', a = 1 }, { b = 2 }]\r\n[[field.f]]\r\nc = 3\r\n");
  assert.deepEqual(studio.locate(recipe, 1, 25), { ...layer(0), key: "a" });
  assert.deepEqual(studio.locate(recipe, 1, 34), { ...layer(1), key: null });
  assert.deepEqual(studio.locate(recipe, 3, 5), { ...at("field.f"), key: "c" });
});

function inlined(text, gap) {
  const written = (value) => (value.constructor === Object ? `{${table(value)}}` : JSON.stringify(value));
  const table = (keys) => Object.entries(keys).map(([name, value]) => `${name} = ${written(value)}`);
  return `layer = [${gap}${layersOf(text)
    .map((keys) => `{${table({ ...keys, seed: 0 }).slice(1)}}`)
    .join(`,${gap}`)}${gap}]\n`;
}

const forms = {
  "as they are": (text) => text,
  "from Windows": (text) => `\uFEFF${text.trimEnd().replaceAll("\n", "\r\n")}`,
  "with no blank lines": (text) => text.replaceAll("\n\n", "\n"),
  "on one line": (text) => inlined(text, ""),
  "inline, with comments": (text) => inlined(text, " # note\n  "),
};

for (const [form, rewrite] of Object.entries(forms)) {
  test(`random edits to the examples ${form} change what they should and no more`, () => {
    for (const [seed, [name, example]] of examples.entries()) {
      const roll = dice(seed + 1);
      const original = rewrite(example);
      const rest = (text) => ({ ...read(text), layer: null, region: null });
      const none = { ops: [], keys: { top: [], world: [], planet: [], layer: [], material: [], city: [] } };
      let text = original;
      for (let step = 0; step < 10; ++step) {
        const [expected, said] = [layersOf(text), comments(text)];
        const [i, j] = [roll(expected.length), roll(expected.length)];
        const keys = Object.keys(expected[i]).filter((one) => !["op", "seed"].includes(one));
        const action = ["set", "unset", "move", "duplicate", "add", "remove"][roll(expected.length > 1 ? 6 : 5)];
        const chosen = keys[roll(keys.length + 1)] ?? "extra";
        if (action === "set") {
          expected[i][chosen] = chosen === "name" ? `n${step}` : [-2.5, "3 km", [1, "2%"], [[1, 2]]][roll(4)];
          text = setKey(text, layer(i), chosen, expected[i][chosen]);
        } else if (action === "unset") {
          delete expected[i][chosen];
          text = setKey(text, layer(i), chosen, null);
        } else if (action === "move") {
          expected.splice(j, 0, ...expected.splice(i, 1));
          text = move(text, layer(i), j);
        } else if (action === "duplicate") {
          text = duplicate(text, layer(i));
          const { name: copy } = layersOf(text)[i + 1];
          assert.ok(expected[i].name ? !expected.some((other) => other.name === copy) : !copy);
          expected.splice(i + 1, 0, { ...expected[i], ...(copy && { name: copy }) });
        } else if (action === "add") {
          text = addLayer(text, layer(i), noise, around);
          const added = layersOf(text)[i].seed;
          assert.ok(!expected.some((other) => other.op === "noise" && other.seed === added));
          expected.splice(i, 0, { op: "noise", seed: added });
        } else {
          expected.splice(i, 1);
          text = remove(text, none, layer(i));
        }
        const where = `${name}, step ${step}, ${action}`;
        assert.deepEqual(layersOf(text), expected, where);
        if (!["remove", "duplicate"].includes(action)) assert.deepEqual(comments(text).sort(), said.sort(), where);
      }
      assert.deepEqual(rest(text), rest(original), name);
      for (const trait of [/^\uFEFF/, /\r\n/, /[^\r]\n/, /\n$/])
        assert.equal(trait.test(text), trait.test(original), name);
    }
  });
}

test("moving a material and back, or adding a layer and deleting it, restores every byte", () => {
  for (const [name, text] of examples) {
    const count = read(text).material?.length ?? 0;
    for (let i = 1; i < count; ++i) assert.equal(move(move(text, at("material", i), 0), at("material"), i), text, name);
    const added = addLayer(text, layer(layersOf(text).length), erode, around);
    assert.equal(remove(added, tables, layer(layersOf(text).length)), text, name);
  }
});

test("an export's name ends as its kind does", async () => {
  const { withExtension } = await source("dialogs/export-options.ts");
  const kinds = [[".png"], [".tif", ".tiff"], [".cog.tif", ".cog.tiff"], []].map((extensions) => ({ extensions }));
  const [png, tif, cog, folder] = kinds;
  for (const [typed, kind, name] of [
    ["land", png, "land.png"],
    ["land.", png, "land.png"],
    ["land.v2", png, "land.v2.png"],
    ["Land.PNG", png, "Land.PNG"],
    ["land.tiff", png, "land.png"],
    ["land.tiff", tif, "land.tiff"],
    ["land.tif", cog, "land.cog.tif"],
    ["land.cog.tif", tif, "land.tif"],
    ["land.png", folder, "land.png"],
  ]) {
    assert.equal(withExtension(typed, kind, kinds), name);
  }
});
