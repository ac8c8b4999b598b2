// Khronos's validator reads the .glb files.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import validator from "gltf-validator";

import { esker, root, tempFolder } from "./support.js";

const cases = {
  "a grid of 65535 vertices, the most for 16-bit indices": ["--resolution", "255x257"],
  "a grid of 65536 vertices": ["--resolution", "256x256"],
  "the smallest mesh": ["--window", "0,0,2,2"],
  "refined tiles at three levels": ["--resolution", 130, "--max-error", 5, "--tile", 65, "--lods", 2],
  "grid tiles at two levels": ["--resolution", 100, "--tile", 65, "--lods", 1],
};

for (const [name, options] of Object.entries(cases)) {
  test(`gltf-validator has no error or warning for ${name}`, async (t) => {
    const folder = tempFolder(t);
    esker(folder, "build", join(root, "examples/layers.toml"), "-o", 'a "b" <c>\n.glb', ...options);
    const files = readdirSync(folder).filter((file) => file.endsWith(".glb"));
    assert.ok(files.length > 0);
    for (const file of files) {
      const { issues, info } = await validator.validateBytes(new Uint8Array(readFileSync(join(folder, file))));
      const faults = issues.messages.filter(({ severity }) => severity < 2);
      assert.deepEqual(faults, [], file);
      assert.ok(info.hasTextures && info.totalTriangleCount > 0);
    }
  });
}
