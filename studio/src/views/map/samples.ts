// Asking for samples, and reading between them.
import { getSamples, isCancelled, MOST_SAMPLES_A_SIDE } from "../../api/client.ts";
import { clamp } from "../../api/measures.ts";
import type { Pair, SampleRequest, Samples, Terrain } from "../../api/types.ts";

export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** An edit cancels the server's work even if it has an error, and then this terrain stays and is asked again. */
export async function fetchSamples(terrain: Terrain, request: SampleRequest, signal: AbortSignal): Promise<Samples> {
  for (;;) {
    try {
      const samples = await getSamples(terrain.id, request, signal);
      signal.throwIfAborted();
      return samples;
    } catch (error) {
      if (signal.aborted || !isCancelled(error)) throw error;
      await pause(250, signal);
    }
  }
}

/** Square cells for a shape with these sides, and `cells` of them along the longer. */
export function gridFor([width, height]: Pair, cells: number): { columns: number; rows: number } {
  const step = Math.max(width, height) / Math.min(cells, MOST_SAMPLES_A_SIDE - 1);
  return { columns: Math.max(Math.round(width / step), 1) + 1, rows: Math.max(Math.round(height / step), 1) + 1 };
}

/** The world's own cell at `place`, whose corners are what an export holds. */
export function cellAt({ extent, horizon, columns, rows }: Terrain, place: Pair): SampleRequest {
  const cells = [columns - 1, rows - 1];
  const size = cells.map((count, axis) => extent.size[axis] / count) as Pair;
  const origin = cells.map((count, axis) => {
    const anywhere = Math.floor((place[axis] - extent.origin[axis]) / size[axis]);
    const index = horizon ? anywhere : clamp(anywhere, 0, count - 1);
    return extent.origin[axis] + extent.size[axis] * (index / count);
  }) as Pair;
  return { extent: { origin, size }, columns: 2, rows: 2 };
}

/** Bilinear. */
export function valueAt({ extent, columns, rows }: Samples, values: Float32Array, [x, y]: Pair): number {
  const across = clamp((x - extent.origin[0]) / extent.size[0], 0, 1) * (columns - 1);
  const down = clamp(1 - (y - extent.origin[1]) / extent.size[1], 0, 1) * (rows - 1);
  const [column, row] = [Math.min(Math.floor(across), columns - 2), Math.min(Math.floor(down), rows - 2)];
  const along = (at: number) => values[at] + (values[at + 1] - values[at]) * (across - column);
  const [north, south] = [along(row * columns + column), along((row + 1) * columns + column)];
  return north + (south - north) * (down - row);
}
