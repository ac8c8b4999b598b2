// node serve.js RECIPE [SECONDS] [CLIENTS] asks `esker serve` for random tiles, and fails on an error or if memory
// passes its budget. It reads /proc, so it needs Linux.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { createInterface } from "node:readline";

import { program } from "../tests/clients/support.js";

const [recipe, seconds = 60, clients = 8] = process.argv.slice(2);
const MiB = 2 ** 20;
const server = spawn(program, ["serve", recipe, "--port", "0", "--json"], { stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => server.kill());
const { url, cache_bytes: cache } = JSON.parse((await once(createInterface(server.stdout), "line"))[0]);

const proc = (name) => readFileSync(`/proc/${server.pid}/${name}`, "utf8");
const memory = (key) => proc("status").match(new RegExp(`${key}:\\s*(\\d+)`))[1] * 1024;
const below = (limit) => Math.floor(Math.random() * limit);

function randomPath() {
  const z = below(23);
  const format = ["terrain-rgb", "terrarium"][below(4)];
  const y = below(2 ** z);
  return format ? `${format}/${z}/${below(2 ** z)}/${y}.png` : `${z}/${below(2 * 2 ** z)}/${y}.terrain`;
}

const atStart = memory("VmRSS");
const end = performance.now() + seconds * 1000;
const waits = [];
let [bytes, errors] = [0, 0];

async function client() {
  while (performance.now() < end) {
    const [path, start] = [randomPath(), performance.now()];
    try {
      const response = await fetch(url + path);
      const body = await response.arrayBuffer();
      if (!response.ok || body.byteLength === 0) throw new Error(`status ${response.status}`);
      bytes += body.byteLength;
      waits.push(performance.now() - start);
    } catch (error) {
      console.error(`${path}: ${error.cause ?? error}`);
      errors++;
    }
  }
}

await Promise.all(Array.from({ length: clients }, client));
waits.sort((a, b) => a - b);
const [user, system] = proc("stat").split(" ").slice(13, 15).map(Number);
const growth = memory("VmHWM") - atStart;
const budget = 2 * cache + 16 * MiB * availableParallelism();
const mib = (count) => `${(count / MiB).toFixed(0)} MiB`;
const wait = (share) => `${waits[Math.floor(share * waits.length)]?.toFixed(0)} ms`;
console.log(`${clients} clients for ${seconds} s: ${waits.length} tiles, ${mib(bytes)}, ${errors} errors`);
console.log(`wait: median ${wait(0.5)}, 99th percentile ${wait(0.99)}`);
console.log(`processor time: ${(((user + system) * 10) / waits.length).toFixed(1)} ms a tile`);
console.log(`memory: ${mib(atStart)} at the start, and at most ${mib(growth)} more, of a budget of ${mib(budget)}`);
process.exit(errors > 0 || growth > budget ? 1 : 0);
