// The pictures of one version of the land: fetched for what is in view, coarse and then fine.
import { boundsOf } from "../../api/bounds.ts";
import type { Extent, Pair, Samples, Terrain } from "../../api/types.ts";
import { sameScale } from "../ramp.ts";
import { contains, type Frame } from "./frame.ts";
import { type Look, lookOf, paintRelief, sameLook } from "./relief.ts";
import { fetchSamples, gridFor, pause } from "./samples.ts";

interface Picture {
  samples: Samples;
  canvas: HTMLCanvasElement;
  paintedWith: Look | null;
  /** It is there to pan over: all of a world with edges, or what lies round the view of an endless one. */
  whole: boolean;
}

/** What a picture is of. */
interface Subject {
  terrain: Terrain;
  /** An overlay's name. */
  field: string | undefined;
}

const coarseCells = 128;
const spacingOf = ({ samples }: Picture) => samples.extent.size[1] / (samples.rows - 1);
const surroundingsOf = ({ origin, size }: Extent): Extent => ({
  origin: [origin[0] - size[0] / 2, origin[1] - size[1] / 2],
  size: [2 * size[0], 2 * size[1]],
});

export class Sheet {
  state: "waiting" | "coarse" | "final" = "final";
  /** What the pictures are of, which lags behind what was asked for. */
  drawn: (Subject & { look: Look }) | null = null;
  /** Coarse to fine. */
  private pictures: Picture[] = [];
  private newest: Picture | null = null;
  private asked = "";
  private work = new AbortController();

  constructor(
    private readonly frame: Frame,
    private readonly changed: () => void,
    private readonly failed: (terrain: Terrain, error: unknown) => void,
  ) {}

  /** Does nothing if neither these nor the frame have changed. */
  ask(terrain: Terrain, overlay: string | null): void {
    const field = overlay ?? undefined;
    const subject = { terrain, field };
    const extent = this.frame.visible(boundsOf(terrain));
    const asked = JSON.stringify([terrain.id, field, extent, this.frame.pixel, devicePixelRatio]);
    if (asked === this.asked) return;
    this.work.abort();
    this.asked = asked;
    this.state = !extent ? "final" : this.has(subject) ? "coarse" : "waiting";
    if (!extent) return;
    const { signal } = (this.work = new AbortController());
    this.refine(subject, extent, signal).catch((error: unknown) => {
      if (signal.aborted) return;
      this.state = "final";
      this.changed();
      this.failed(terrain, error);
    });
  }

  stop(): void {
    this.work.abort();
    if (this.state !== "final") this.asked = "";
  }

  clear(): void {
    this.work.abort();
    [this.pictures, this.newest, this.drawn, this.asked, this.state] = [[], null, null, "", "final"];
  }

  /** The finest that hold `place`. */
  samplesAt(place: Pair): Samples | undefined {
    return this.pictures.findLast(({ samples }) => contains(samples.extent, place))?.samples;
  }

  draw(context: CanvasRenderingContext2D, shared: Look): void {
    if (!this.drawn) return;
    // The other version's overlay may have arrived or gone before this one's.
    const look = { ...shared, scale: this.drawn.field ? (shared.scale ?? this.drawn.look.scale) : null };
    for (const picture of this.pictures) {
      const { samples, canvas } = picture;
      const { paintedWith: old } = picture;
      // Older pictures show only round the edges, where their shading may lag but their colours must fit the legend.
      if (!old || (picture === this.newest ? !sameLook(old, look) : !sameScale(old.scale, look.scale))) {
        canvas.getContext("2d")!.putImageData(paintRelief(this.drawn.terrain, samples, look), 0, 0);
        picture.paintedWith = look;
      }
      // The outer samples lie on the extent's edges, so half of each of their pixels is outside it.
      context.drawImage(
        canvas,
        0.5,
        0.5,
        samples.columns - 1,
        samples.rows - 1,
        ...this.frame.rectangle(samples.extent),
      );
    }
  }

  private has({ terrain, field }: Subject): boolean {
    return this.drawn?.terrain.id === terrain.id && this.drawn.field === field;
  }

  private async refine(subject: Subject, extent: Extent, signal: AbortSignal) {
    const { terrain, field } = subject;
    const [, , ...sides] = this.frame.rectangle(extent);
    const finest = Math.max(...sides) * devicePixelRatio;
    const fetchPicture = async (part: Extent, shape: Pair, cells: number): Promise<Picture> => {
      const request = { extent: part, ...gridFor(shape, cells), colors: !field, water: !field, field };
      const samples = await fetchSamples(terrain, request, signal);
      const canvas = Object.assign(document.createElement("canvas"), { width: request.columns, height: request.rows });
      const whole = terrain.horizon ? part !== extent : String(part.size) === String(terrain.extent.size);
      return { samples, canvas, paintedWith: null, whole };
    };
    const isWhole = ({ whole }: Picture) => whole;

    if (this.has(subject)) await pause(80, signal); // The view may still be moving.
    const levels = [coarseCells, 4 * coarseCells].filter((cells) => cells * 1.5 < finest);
    for (const cells of [...levels, finest]) {
      const picture = await fetchPicture(extent, sides, cells);
      // Earlier pictures of the same land stay: the whole world, to pan over, and the sharpest until it is bettered.
      const earlier = this.has(subject) ? this.pictures : [];
      const whole = isWhole(picture) && cells === finest ? undefined : earlier.findLast(isWhole);
      const kept = new Set([whole, cells === finest ? undefined : earlier.at(-1), picture]);
      this.pictures = [...kept].filter((each) => each !== undefined).sort((a, b) => spacingOf(b) - spacingOf(a));
      if (cells === finest) this.pictures = this.pictures.filter((each) => spacingOf(each) >= spacingOf(picture));
      this.newest = picture;
      this.drawn = { ...subject, look: lookOf(terrain, picture.samples, field) };
      this.state = cells === finest ? "final" : "coarse";
      this.changed();
      if (cells !== finest) await pause(60, signal); // A newer edit may be on its way.
    }
    if (terrain.horizon) {
      const around = surroundingsOf(extent);
      const picture = await fetchPicture(around, around.size, 2 * coarseCells);
      this.pictures = [picture, ...this.pictures.filter((each) => !each.whole)];
      this.changed();
    } else if (!this.pictures.some(isWhole)) {
      this.pictures.unshift(await fetchPicture(terrain.extent, terrain.extent.size, 2 * coarseCells));
      this.changed();
    }
  }
}
