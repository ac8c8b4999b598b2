// Runs the real program for tests of real clients.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
export const program = resolve(process.env.ESKER ?? join(root, "build/release/bin/esker"));

// An empty folder that goes when the test ends.
export function tempFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "esker-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

// The report of a command that must succeed.
export function esker(folder, ...options) {
  return JSON.parse(execFileSync(program, [...options.map(String), "--json"], { cwd: folder }));
}
