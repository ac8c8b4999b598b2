// The frames of a surface that moves in a loop. They are fetched just ahead of the clock, and kept for the next lap.
import type { DataTexture } from "three";

import { getSamples, isCancelled } from "../../api/client.ts";
import type { Samples } from "../../api/types.ts";
import { paintField } from "../ramp.ts";
import type { Land } from "./land.ts";
import { gridOver } from "./survey.ts";
import { textureOf, toHalf } from "./tile.ts";

export const SWELL_CELLS = 256;
const SECONDS_APART = 0.25;
const MOST_KEPT = 160; // At 0.5 MB each. A longer loop is fetched anew on each lap.
const AHEAD = 3;

export class Swell {
  readonly land: Land;
  private readonly count: number;
  private readonly frames = new Map<number, DataTexture>(); // Colours, and heights above the survey's floor.
  private readonly work = new AbortController();
  private readonly failed: (error: unknown) => void;
  private clock = 0; // In frames.
  private fetching = false;

  /** `land` has its survey, and its terrain a loop. */
  constructor(land: Land, failed: (error: unknown) => void) {
    this.land = land;
    this.failed = failed;
    this.count = Math.max(8, Math.ceil(land.terrain.loop! / SECONDS_APART));
  }

  /** The two frames to mix, once they have arrived. */
  get moment() {
    const index = Math.floor(this.clock);
    const [from, to] = [this.frame(index), this.frame(index + 1)];
    return from && to ? { from, to, share: this.clock - index } : null;
  }

  /** Time stands still while a frame is late. */
  advance(seconds: number): void {
    const index = Math.floor(this.clock);
    const last = index + (this.frame(index + 2) ? 1.999 : 0.999);
    if (this.moment) this.clock = Math.min(this.clock + (seconds / this.land.terrain.loop!) * this.count, last);
    if (!this.fetching) void this.fetchAhead();
  }

  dispose(): void {
    this.work.abort();
    for (const frame of this.frames.values()) frame.dispose();
  }

  private frame(index: number): DataTexture | undefined {
    return this.frames.get(index % this.count);
  }

  private async fetchAhead(): Promise<void> {
    let index = Math.floor(this.clock);
    while (this.frame(index)) if (++index > this.clock + AHEAD) return;
    index %= this.count;
    const { terrain, field } = this.land;
    const request = { ...gridOver(terrain, SWELL_CELLS), colors: !field, field: field ?? undefined };
    this.fetching = true;
    try {
      this.keep(index, await getSamples(terrain.id, { ...request, phase: index / this.count }, this.work.signal));
    } catch (error) {
      if (!isCancelled(error)) this.failed(error);
    }
    this.fetching = false;
  }

  private keep(index: number, { heights, columns, field, colors }: Samples): void {
    const { floor, scale } = this.land.survey!;
    const bytes = field && scale ? paintField(field, scale) : colors!;
    const texels = Uint16Array.from({ length: 4 * heights.length }, (_, at) =>
      toHalf(at % 4 === 3 ? heights[at >> 2] - floor || 0 : bytes[at - (at >> 2)] / 255),
    );
    this.frames.set(index, textureOf(texels, columns));
    for (const [oldest, frame] of this.frames) {
      if (this.frames.size <= MOST_KEPT) break;
      frame.dispose();
      this.frames.delete(oldest);
    }
  }
}
