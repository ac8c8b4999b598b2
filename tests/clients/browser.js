// Chromium, a page for it, and esker's server.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

import { esker, program, root, tempFolder } from "./support.js";

const types = { ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css" };

export const planet = join(root, "tests/clients/planet.toml");

// A window of the planet's map, as the library computes it with no tile between.
export function planetHeights(test, columns, window) {
  const folder = tempFolder(test);
  esker(folder, "build", planet, "--resolution", columns, "--window", window, "-o", "heights.r32");
  return new Float32Array(new Uint8Array(readFileSync(join(folder, "heights.r32"))).buffer);
}

// Runs `esker serve` until the test ends. Gives its url, and `stop`, which presses Ctrl-C and gives the exit code.
export async function serve(test, recipe, ...options) {
  const child = spawn(program, ["serve", recipe, "--port", "0", "--json", ...options], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exit = once(child, "exit");
  const stop = async () => {
    child.kill("SIGINT");
    return (await exit)[0];
  };
  test.after(stop);
  for await (const line of createInterface(child.stdout)) return { url: JSON.parse(line).url, stop };
  throw new Error("esker serve did not start");
}

// Serves `html` at /, and each of `folders` under its name, from an origin of its own.
async function host(test, html, folders) {
  const server = createServer(async (request, response) => {
    const [, name, ...rest] = new URL(request.url, "http://localhost").pathname.split("/");
    try {
      const body = name === "" ? html : await readFile(join(folders[name], ...rest));
      response.writeHead(200, { "content-type": types[extname(rest.at(-1) ?? "")] ?? "text/html" }).end(body);
    } catch {
      response.writeHead(name === "favicon.ico" ? 204 : 404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

// Opens `html`, which finds npm's packages under /npm/. `faults` gathers errors, and requests that leave this machine.
export async function openPage(test, html, folders = {}) {
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  test.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 480, height: 320 } });
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => /^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()) && faults.push(request.url()));
  await page.goto(await host(test, html, { npm: join(root, "node_modules"), ...folders }));
  return { page, faults };
}

// Keeps a picture in out/clients for a person to look at.
export async function screenshot(page, name) {
  mkdirSync(join(root, "out/clients"), { recursive: true });
  await page.screenshot({ path: join(root, "out/clients", `${name}.png`) });
}
