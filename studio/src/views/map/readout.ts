// Words for what lies under the cursor.
import { formatHeight, formatPlace } from "../../api/measures.ts";
import type { Pair, Samples } from "../../api/types.ts";
import { holdsColors, overlayReading } from "../overlay.ts";
import type { Frame } from "./frame.ts";
import { cellAt, fetchSamples, pause, valueAt } from "./samples.ts";
import type { Sheet } from "./sheet.ts";

export class Readout {
  private asked = "";
  private work = new AbortController();

  constructor(
    private readonly frame: Frame,
    private readonly say: (text: string) => void,
  ) {}

  /** Reads the picture at once. When the cursor rests on a flat world, reads that world's own grid. */
  show(sheet: Sheet, spot: Pair): void {
    const place = this.frame.toWorld(spot);
    const pictured = sheet.samplesAt(place);
    if (!pictured || !sheet.drawn) return this.clear();
    const { terrain, field } = sheet.drawn;
    const asked = JSON.stringify([terrain.id, field, place, terrain.planet && pictured.columns]);
    if (asked === this.asked) return;
    this.asked = asked;

    const describe = (samples: Samples) => {
      const parts = [
        formatPlace(terrain, place, this.frame.pixel[1]),
        `height ${formatHeight(terrain, valueAt(samples, samples.heights, place))}`,
      ];
      if (field && !holdsColors(terrain, field))
        parts.push(overlayReading(terrain, field, valueAt(samples, samples.field!, place)));
      this.say(parts.join(" · "));
    };
    describe(pictured);
    this.work.abort();
    if (terrain.planet) return;
    const { signal } = (this.work = new AbortController());
    pause(120, signal)
      .then(() => fetchSamples(terrain, { ...cellAt(terrain, place), field }, signal))
      .then(describe, () => {}); // The map reports a terrain that fails.
  }

  clear(): void {
    this.work.abort();
    if (this.asked) this.say("");
    this.asked = "";
  }
}
