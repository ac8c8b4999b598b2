// node delatin.js FILE SIDE BOUND... meshes a square of raw floats, and prints the seconds and triangles at each bound.
import { readFileSync } from "node:fs";

import Delatin from "delatin";

const [file, side, ...bounds] = process.argv.slice(2);
const heights = new Float32Array(new Uint8Array(readFileSync(file)).buffer);

for (const bound of bounds) {
  let best = Infinity;
  let triangles = 0;
  for (let run = 0; run < 3; run++) {
    const start = process.cpuUsage();
    const mesher = new Delatin(heights, Number(side), Number(side));
    mesher.run(Number(bound));
    best = Math.min(best, process.cpuUsage(start).user / 1e6);
    triangles = mesher.triangles.length / 3;
  }
  console.log(best, triangles);
}
