// One half of a comparison, or the whole view: the land in sight, and the newer one that is to take its place.
import type { Terrain } from "../../api/types.ts";
import { Land, type LandEvents } from "./land.ts";
import { Swell } from "./swell.ts";

// Near the ground a land's first levels look like nothing, so the old one stays a little longer.
const LEVELS_SHORT = 3;
const PATIENCE_MILLISECONDS = 1000;

export class Pane {
  shown: Land | null = null;
  next: Land | null = null;
  swell: Swell | undefined;
  private readonly events: LandEvents;

  constructor(events: LandEvents) {
    this.events = {
      changed: events.changed,
      failed: (land, error) => {
        if (land === this.next) this.dropNext();
        events.failed(land, error);
      },
    };
  }

  want(terrain: Terrain | null, overlay: string | null): void {
    const field = overlay !== null && terrain?.fields.includes(overlay) ? overlay : null;
    const matches = (land: Land | null) => land !== null && land.terrain.id === terrain?.id && land.field === field;
    if (matches(this.next)) return;
    this.dropNext();
    if (!terrain) return this.replace(null);
    if (matches(this.shown)) return;
    this.shown?.rest();
    this.next = new Land(terrain, field, this.events);
  }

  /** Puts the newer land in sight if it is fit to be seen, and says whether it did. */
  promote(): boolean {
    const { next, shown } = this;
    if (!next?.survey) return false;
    const rough = shown?.world.equals(next.world) && !next.refined && next.deepest < shown.deepest - LEVELS_SHORT;
    if (rough && performance.now() - next.born < PATIENCE_MILLISECONDS) return false;
    this.next = null;
    this.replace(next);
    return true;
  }

  play(seconds: number, failed: LandEvents["failed"]): void {
    const land = this.shown;
    if (!land?.terrain.loop || !land.refined || land.world.planet || this.next) return;
    this.swell ??= new Swell(land, (error) => failed(land, error));
    this.swell.advance(seconds);
  }

  private dropNext(): void {
    this.next?.dispose();
    this.next = null;
  }

  private replace(land: Land | null): void {
    this.shown?.dispose();
    this.swell?.dispose();
    this.shown = land;
    this.swell = undefined;
  }
}
