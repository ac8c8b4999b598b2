// It is here because the other tests can do without Node.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../clients/support.js";

test("./dev test --studio fails on a skip", () => {
  execFileSync("/usr/bin/python3", ["-B", join(root, "tests/dev/test_skips.py"), "Studio"], { stdio: "pipe" });
});
