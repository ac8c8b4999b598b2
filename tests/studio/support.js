// The studio's source, its server and its page, for tests.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { runnerImport } from "vite";

import { program, root } from "../clients/support.js";

// The exports of some of the studio's TypeScript modules, together.
export async function source(...paths) {
  const modules = [];
  for (const path of paths) modules.push((await runnerImport(join(root, "studio/src", path))).module);
  return Object.assign({}, ...modules);
}

export const examples = readdirSync(join(root, "examples"))
  .filter((name) => name.endsWith(".toml"))
  .map((name) => [name, readFileSync(join(root, "examples", name), "utf8")]);

// Gives whole numbers below its argument, the same ones for the same seed.
export function dice(seed) {
  let state = seed;
  return (count) => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * 1e6) % count;
}

// Runs `esker studio` in `folder` until the test ends, or until `stop`.
export async function runStudio(test, folder, ...options) {
  const port = options.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(program, ["studio", "--no-open", "--json", ...port, ...options], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exit = once(child, "exit");
  const stop = () => (child.kill("SIGINT"), exit);
  test.after(stop);
  for await (const line of createInterface(child.stdout)) return { url: JSON.parse(line).url, stop };
  throw new Error("esker studio did not start");
}
