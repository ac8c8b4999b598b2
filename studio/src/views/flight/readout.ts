// Words for what lies under the pointer.
import { formatHeight } from "../../api/measures.ts";
import { holdsColors, overlayReading } from "../overlay.ts";
import type { Land } from "./land.ts";
import type { Swell } from "./swell.ts";
import type { Place } from "./world.ts";

/** What a pane draws. */
export interface Drawn {
  land: Land;
  swell: Swell | undefined;
}

/** Of the land, or of the sea above it. */
export const surfaceAt = ({ land, swell }: Drawn, place: Place): number | undefined =>
  swell?.valueAt("heights", place) ?? land.heightAt(place);

function readingOf({ land, swell }: Drawn, place: Place): string {
  const { terrain, field } = land;
  const { x, y } = place;
  const tile = land.patchAt(place)?.tile;
  if (!tile) return "no land";
  const depth = terrain.sea_level === null ? 0 : Math.max(-tile.aboveSea(x, y), 0);
  const height = `height ${formatHeight(terrain, swell?.valueAt("heights", place) ?? tile.heightAt(x, y) - depth)}`;
  if (!field || holdsColors(terrain, field)) return height;
  return `${height}, ${overlayReading(terrain, field, swell?.valueAt("field", place) ?? tile.fieldAt(x, y)!)}`;
}

/** `panes` are the pinned version, if there is one, and the current one. That at `index` comes first. */
export function readoutOf(panes: Drawn[], index: number, place: Place): string {
  const names = panes.length > 1 ? ["pinned ", "current "] : [""];
  const readings = panes.map((pane, i) => names[i] + readingOf(pane, place));
  return [panes[index].land.world.describe(place), readings[index], ...readings.toSpliced(index, 1)].join(" · ");
}
