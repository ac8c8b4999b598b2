// What the studio writes from the parameter tables, as the engine takes it.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { esker, root, tempFolder } from "../clients/support.js";
import { examples, runStudio, source } from "./support.js";

const studio = await source(
  "recipe/document.ts",
  "recipe/stack.ts",
  "recipe/names.ts",
  "recipe/parameters.ts",
  "recipe/quantity.ts",
  "panels/scale.ts",
);

const isListed = ({ stack }) => !["top", "world", "planet", "climate", "cover"].includes(stack);

test("the engine", async (t) => {
  const folder = tempFolder(t);
  cpSync(join(root, "examples"), folder, { recursive: true });
  writeFileSync(join(folder, "part.toml"), "[[layer]]\nop = 'noise'\n");
  const { url } = await runStudio(t, folder);
  const session = await (await fetch(new URL("/api/session", url))).json();
  const faultOf = async (body) => {
    const answer = await fetch(new URL("/api/terrains?path=new.toml&channel=edit", url), { method: "POST", body });
    return (await answer.json()).cause;
  };
  const flat = {
    extent: { origin: [0, 0], size: [8000, 8000] },
    files: ["data/coarse.png", "part.toml"],
    fields: ["height"],
  };

  await t.test("takes every op as it is added, as a layer and in a field", async () => {
    for (const op of session.ops.filter(({ flat }) => flat)) {
      for (const at of [
        { stack: "layer", index: 1 },
        { stack: "field.new", index: 0 },
      ]) {
        // A filter needs something to act on.
        if (op.role === "filter" && at.index === 0) continue;
        assert.equal(await faultOf(studio.addLayer("[[layer]]\nop = 'noise'\n", at, op, flat)), undefined, op.name);
      }
    }
  });

  await t.test("takes a city as it is added, and once it is given a file instead", async () => {
    const at = { stack: "city", index: 0 };
    const globe = { extent: { origin: [-180, -90], size: [360, 180] }, planet: true, files: [], fields: [] };
    for (const [world, around] of [
      ["", flat],
      ["[planet]\n", globe],
    ]) {
      const bare = `${world}[[layer]]\nop = 'noise'\n`;
      const text = studio.addCity(bare, around);
      assert.match(text, /^streets = true$/m);
      assert.equal(await faultOf(text), undefined);
      assert.equal(await faultOf(studio.changeKey(text, session, at, "path", "a.geojson", around)), undefined);
      assert.equal(studio.remove(text, session, at), bare);
    }
  });

  await t.test("takes every choice of every op, whichever was chosen before", async () => {
    const at = { stack: "layer", index: 1 };
    const faults = new Set();
    // These choices describe one kind of file, so each is tried on such a one.
    writeFileSync(join(folder, "level.toml"), "[planet]\n[[layer]]\nop = 'constant'\n");
    for (const tiles of ["terrain-rgb", "terrarium"]) {
      esker(folder, "build", "level.toml", "--for", tiles, "--levels", "0-0", "-o", tiles);
    }
    writeFileSync(join(folder, "grid.asc"), "ncols 2\nnrows 2\nxllcorner 7\nyllcorner 46\ncellsize 0.1\n0 0\n0 0\n");
    writeFileSync(join(folder, "bare.r16"), Buffer.alloc(1024));
    const keysFor = (name, choice) => {
      if (name === "sample_type" || name === "byte_order") return { path: "bare.r16", columns: 16 };
      if (name === "coordinates") return { path: "grid.asc" };
      if (name !== "encoding") return {};
      return { path: choice === "none" ? "grid.asc" : `${choice === "terrarium" ? choice : "terrain-rgb"}/0/0/0.png` };
    };
    for (const op of session.ops.filter(({ flat }) => flat)) {
      let text = studio.addLayer("[[layer]]\nop = 'noise'\n", at, op, flat);
      for (const { name, choices } of op.parameters.filter(({ choices, only_with }) => choices && !only_with.length)) {
        for (const choice of [...choices, ...choices.toReversed()]) {
          for (const [key, value] of Object.entries(keysFor(name, choice)))
            text = studio.changeKey(text, session, at, key, value, flat);
          text = studio.changeKey(text, session, at, name, choice, flat);
          // A file in degrees needs a world that has a place.
          const fault = await faultOf(choice === "degrees" ? `${text}[world]\ncenter = [7.1, 46.1]\n` : text);
          if (fault) faults.add(`${op.name} with ${name} ${choice}: ${fault}`);
        }
      }
    }
    assert.deepEqual([...faults], []);
  });

  await t.test("has on a planet just those defaults that a form shows there", async () => {
    const heights = async (line) => {
      const body = `[planet]\n[[layer]]\nop = "noise"\n${line}`;
      const { id } = await (await fetch(`${url}api/terrains?path=new.toml`, { method: "POST", body })).json();
      const part = "west=10&south=10&width=0.001&height=0.001&columns=3&rows=3";
      const answer = await fetch(`${url}api/terrains/${id}/samples?${part}`);
      assert.equal(answer.status, 200, line);
      return Buffer.from(await answer.arrayBuffer());
    };
    const plain = await heights("");
    const { parameters } = session.ops.find(({ name }) => name === "noise");
    const shown = parameters.filter((key) => key.default !== null && studio.applies(key, parameters, new Map()));
    const differing = [];
    for (const key of shown) {
      if (!plain.equals(await heights(`${key.name} = ${JSON.stringify(key.default)}`))) differing.push(key.name);
    }
    assert.ok(differing.includes("octaves"));
    assert.deepEqual(
      differing,
      shown.filter((key) => studio.differsOnPlanets(key, parameters)).map(({ name }) => name),
    );
  });

  await t.test("takes each op that has places as it is added to a planet", async () => {
    const planet = { extent: { origin: [-180, -90], size: [360, 180] }, planet: true, files: [], fields: [] };
    const at = { stack: "layer", index: 1 };
    for (const name of ["shape", "flatten", "path", "caldera"]) {
      const op = session.ops.find((each) => each.name === name);
      let text = studio.addLayer("[planet]\n[[layer]]\nop = 'noise'\n", at, op, planet);
      for (const choice of op.parameters.find((key) => key.name === "type")?.choices ?? [null]) {
        text = studio.changeKey(text, session, at, "type", choice, planet);
        assert.equal(await faultOf(text), undefined, text);
      }
    }
  });

  await t.test("warns of roads that do not meet as soon as they are drawn", async () => {
    const body = `layer = [{ op = "path", points = [[900, 1000, 0], [1100, 1000, 0]] },
      { op = "path", points = [[1000, 900, 50], [1000, 1100, 50]] }]`;
    const { warnings } = await (await fetch(`${url}api/terrains?path=new.toml`, { method: "POST", body })).json();
    assert.match(warnings[0], /m above layer 1/);
  });

  await t.test("takes a flat recipe as it is added to a planet", async () => {
    const planet = { extent: { origin: [-180, -90], size: [360, 180] }, planet: true, files: ["layers.toml"] };
    const op = session.ops.find(({ name }) => name === "region");
    const text = studio.addLayer("[planet]\n[[layer]]\nop = 'noise'\n", { stack: "layer", index: 1 }, op, planet);
    assert.equal(await faultOf(text), undefined);
  });

  await t.test("takes no example's mask for an error once the land sinks or rises past it", async () => {
    for (const [name, text] of examples.filter(([, text]) => /op = "height"/.test(text) && !/\[planet\]/.test(text))) {
      for (const height of [-3000, 3000]) {
        assert.equal(await faultOf(`${text}\n[[layer]]\nop = "constant"\nheight = ${height}\n`), undefined, name);
      }
    }
  });

  await t.test("takes each layer of a recipe in solo", async () => {
    const text = ["road", "detail"].map((name) => readFileSync(join(folder, `${name}.toml`), "utf8"));
    for (const recipe of text) {
      for (const index of recipe.match(/\[\[layer\]\]/g).keys()) {
        assert.equal(await faultOf(studio.solo(recipe, session, index)), undefined);
      }
    }
  });

  await t.test("solos a part that needs ground and a road to a town, which follows the town's name", async () => {
    writeFileSync(join(folder, "steps.toml"), "[[layer]]\nop = 'terrace'\n");
    const text = `[world]\nsize = 1000\nresolution = 65
[[layer]]\nop = "noise"\namplitude = 5
[[layer]]\nop = "recipe"\npath = "steps.toml"
[[layer]]\nop = "path"\npoints = [[0, 0], [100, 100]]\nto = "ham"
[[city]]\nname = "ham"\nat = [500, 500]\nradius = 120\nstreets = true\n`;
    for (const index of [0, 1, 2]) assert.equal(await faultOf(studio.solo(text, session, index)), undefined);
    const city = { stack: "city", index: 0 };
    assert.equal(studio.renameTable(text, session, city, "wick"), text.replaceAll('"ham"', '"wick"'));
    assert.equal(await faultOf(studio.remove(text, session, city)), undefined);
  });

  await t.test("takes each example without any one of its layers, fields or materials", async () => {
    const faults = [];
    for (const [name, whole] of examples.filter(([name]) => ["alps.toml", "road.toml"].includes(name))) {
      // Only the names matter here.
      const text = whole.replace(/^resolution = .*/m, "resolution = 33").replaceAll(/^bake = .*/gm, "bake = 65");
      for (const { stack, index } of studio.allTables(studio.parse(text)).filter(isListed)) {
        const edited = stack.startsWith("field.")
          ? studio.removeField(text, session, stack)
          : studio.remove(text, session, { stack, index });
        const fault = await faultOf(edited);
        if (/field|mask/.test(fault ?? "")) faults.push(`${name} without ${stack} ${index}: ${fault}`);
      }
    }
    assert.deepEqual(faults, []);
  });

  await t.test("takes what is left once a field goes that others cannot do without", async () => {
    const text = `layer = [{op = "noise"}, {op = "erode", bake = 65}, {op = "field", from = "soft"}]
      field.soft = [{op = "field", from = "sediment"}]
      material = [{name = "grass"}, {name = "sand", mask = "soft"}, {name = "rock", mask = ["wear", "slope"]}]`;
    const also = [];
    const edited = studio.remove(text, session, { stack: "layer", index: 1 }, ({ stack }) => also.push(stack));
    assert.equal(await faultOf(edited), undefined);
    assert.deepEqual(also, ["field.soft", "layer", "material"]);
    assert.match(edited, /name = "rock", mask = \["slope"\]/);
  });

  await t.test("has its ops found by what a user would type", async () => {
    const { rank } = await source("panels/search.ts");
    const best = (query) => {
      const ranked = session.ops.map((op) => [op.name, rank(op, query)]).filter(([, place]) => place !== null);
      return ranked.sort((a, b) => a[1] - b[1])[0][0];
    };
    const wanted = { steep: "slope", step: "steps", erosion: "erode", road: "path", smooth: "blur", damp: "wetness" };
    assert.deepEqual(Object.keys(wanted).map(best), Object.values(wanted));
  });

  await t.test("makes the same land once two noises have changed places", () => {
    const heights = (text) => {
      writeFileSync(join(folder, "pair.toml"), text);
      esker(folder, "build", "pair.toml", "--resolution", 33, "-o", "pair.r32");
      return readFileSync(join(folder, "pair.r32"));
    };
    const [wide, fine] = ["{ op = 'noise' }", "{ op = 'noise', wavelength = 900 }"];
    const text = `layer = [${wide}, ${fine}]`;
    assert.deepEqual(heights(studio.move(text, { stack: "layer", index: 0 }, 1)), heights(text));
    assert.notDeepEqual(heights(`layer = [${fine}, ${wide}]`), heights(text));
  });

  await t.test("has no number that its slider cannot show", () => {
    const parameters = [...session.ops.flatMap((op) => op.parameters), ...Object.values(session.keys).flat()];
    for (const parameter of parameters.filter(({ min, name }) => min !== null && name !== "version")) {
      for (const value of [0, 1, 0.003, 70, -40, 1025, 3e6, "2.5 km", "15%", parameter.min, parameter.max]) {
        const quantity = studio.readQuantity(value);
        const { low, high, position } = studio.scaleFor(parameter, quantity);
        const [start, at, end] = [low, quantity.number, high].map(position);
        assert.ok(
          start <= at && at <= end && start < end && Number.isFinite(end - start),
          `${parameter.name} ${value}`,
        );
      }
    }
  });
});
