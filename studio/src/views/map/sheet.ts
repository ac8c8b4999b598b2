// The pictures of one version of the land: fetched for what is in view, coarse and then fine.
import type { Extent, Pair, Samples, Terrain } from "../../api/types.ts";
import { contains, type Frame } from "./frame.ts";
import { type Look, lookOf, paintRelief } from "./relief.ts";
import { fetchSamples, gridFor, pause } from "./samples.ts";

interface Picture {
  samples: Samples;
  canvas: HTMLCanvasElement;
  paintedWith: Look | null;
}

const coarseCells = 128;
const spacingOf = ({ samples }: Picture) => samples.extent.size[1] / (samples.rows - 1);

export class Sheet {
  state: "waiting" | "coarse" | "final" = "final";
  /** What the pictures are of, which lags behind what was asked for. */
  drawn: { terrain: Terrain; field: string | undefined; look: Look } | null = null;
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
    const field = terrain.fields.find((name) => name === overlay);
    const extent = this.frame.visible(terrain.extent);
    const asked = JSON.stringify([terrain.id, field, extent, this.frame.pixel, devicePixelRatio]);
    if (asked === this.asked) return;
    this.work.abort();
    this.asked = asked;
    this.state = !extent ? "final" : this.has(terrain, field) ? "coarse" : "waiting";
    if (!extent) return;
    const { signal } = (this.work = new AbortController());
    this.refine(terrain, field, extent, signal).catch((error: unknown) => {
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

  draw(context: CanvasRenderingContext2D, look: Look): void {
    if (!this.drawn) return;
    for (const picture of this.pictures) {
      const { samples, canvas } = picture;
      if (!picture.paintedWith || (picture === this.newest && picture.paintedWith !== look)) {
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

  private has(terrain: Terrain, field: string | undefined): boolean {
    return this.drawn?.terrain.id === terrain.id && this.drawn.field === field;
  }

  private async refine(terrain: Terrain, field: string | undefined, extent: Extent, signal: AbortSignal) {
    const [, , ...sides] = this.frame.rectangle(extent);
    const finest = Math.max(...sides) * devicePixelRatio;
    const fetchPicture = async (part: Extent, shape: Pair, cells: number): Promise<Picture> => {
      const request = { extent: part, ...gridFor(shape, cells), colors: !field, water: !field, field };
      const samples = await fetchSamples(terrain, request, signal);
      const canvas = Object.assign(document.createElement("canvas"), { width: request.columns, height: request.rows });
      return { samples, canvas, paintedWith: null };
    };
    const isWhole = ({ samples }: Picture) => String(samples.extent.size) === String(terrain.extent.size);

    if (this.has(terrain, field)) await pause(80, signal); // The view may still be moving.
    const ladder = [coarseCells, 4 * coarseCells].filter((cells) => cells * 1.5 < finest);
    for (const cells of [...ladder, finest]) {
      const picture = await fetchPicture(extent, sides, cells);
      // Earlier pictures of the same land stay: the whole world, to pan over, and the sharpest until it is bettered.
      const earlier = this.has(terrain, field) ? this.pictures : [];
      const whole = isWhole(picture) && cells === finest ? undefined : earlier.findLast(isWhole);
      const kept = new Set([whole, cells === finest ? undefined : earlier.at(-1), picture]);
      this.pictures = [...kept].filter((each) => each !== undefined).sort((a, b) => spacingOf(b) - spacingOf(a));
      if (cells === finest) this.pictures = this.pictures.filter((each) => spacingOf(each) >= spacingOf(picture));
      this.newest = picture;
      this.drawn = { terrain, field, look: lookOf(terrain, picture.samples) };
      this.state = cells === finest ? "final" : "coarse";
      this.changed();
      if (cells !== finest) await pause(60, signal); // A newer edit may be on its way.
    }
    if (!this.pictures.some(isWhole)) {
      this.pictures.unshift(await fetchPicture(terrain.extent, terrain.extent.size, 2 * coarseCells));
      this.changed();
    }
  }
}
