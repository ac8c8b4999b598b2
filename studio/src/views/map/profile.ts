// Heights along a line, plotted.
import { boundsOf } from "../../api/bounds.ts";
import { between, clamp, fixed, formatHeight, formatLength, metresPerUnit, roundStep } from "../../api/measures.ts";
import type { Pair, Samples, Terrain } from "../../api/types.ts";
import { iconButton, make } from "../../widgets/dom.ts";
import { pointIn } from "../input.ts";
import { freshContext, themeColor } from "../surface.ts";
import { contains, nearestIn } from "./frame.ts";
import { extremesOf } from "./relief.ts";
import { fetchSamples, gridFor, pause, valueAt } from "./samples.ts";

/** A version of the land, and the samples of it that are at hand. */
export interface Source {
  terrain: Terrain;
  samplesAt(place: Pair): Samples | undefined;
}

const steps = 512;
const leastLeftInset = 58;

export class Profile {
  readonly element: HTMLElement;
  /** The place that the pointer is over, on the plot. */
  marked: Pair | null = null;
  private readonly summary = make("span");
  private readonly canvas = make("canvas", { role: "img", "aria-label": "Height against distance" });
  private readonly inset = { left: leastLeftInset, right: 22, top: 8, bottom: 20 };
  private places: Pair[] = [];
  private distances: number[] = [];
  private terrain: Terrain | null = null;
  /** The current version's heights, and then the pinned one's. */
  private curves: number[][] = [];
  private asked = "";
  private work = new AbortController();

  constructor(close: () => void, markMoved: () => void) {
    const closer = iconButton("close", "Close the profile", close);
    const header = make("header", { class: "toolbar" }, make("b", {}, "Profile"), this.summary, closer);
    const properties = { class: "hud map-profile", "aria-label": "Profile", hidden: true };
    this.element = make("section", properties, header, this.canvas);
    this.canvas.onpointermove = this.canvas.onpointerleave = (event) => {
      const { inset } = this;
      const share =
        (pointIn(this.canvas, event)[0] - inset.left) / (this.canvas.clientWidth - inset.left - inset.right);
      const index = this.distances.findIndex((distance) => distance >= clamp(share, 0, 1) * this.distances[steps]);
      this.marked = event.type === "pointerleave" ? null : this.places[index];
      markMoved();
    };
  }

  /** Plots what the map has at once, and then samples that are fetched for the line. */
  show([from, to]: Pair[], sources: Source[]): void {
    this.element.hidden = false;
    const asked = JSON.stringify([from, to, sources.map(({ terrain }) => terrain.id)]);
    if (asked === this.asked) return;
    this.asked = asked;
    const terrain = (this.terrain = sources[0].terrain);
    this.places = Array.from({ length: steps + 1 }, (_, index) => between(from, to, index / steps));
    let distance = 0;
    this.distances = this.places.map(([, y], index) => {
      const [east, north] = metresPerUnit(terrain, y - (to[1] - from[1]) / steps / 2);
      return (distance += index && Math.hypot((to[0] - from[0]) * east, (to[1] - from[1]) * north) / steps);
    });
    this.curves = sources.map((source) => this.heightsOf(source));

    this.work.abort();
    const { signal } = (this.work = new AbortController());
    sources.forEach(({ terrain }, index) => {
      // The map reports a terrain that fails, and the plot keeps the map's heights.
      this.sharpen(terrain, index, signal).catch(() => {});
    });
  }

  hide(): void {
    this.work.abort();
    [this.element.hidden, this.asked, this.marked] = [true, "", null];
  }

  private heightsOf(source: Source): number[] {
    return this.places.map((place) => {
      const samples = contains(boundsOf(source.terrain), place) ? source.samplesAt(place) : undefined;
      return samples ? valueAt(samples, samples.heights, place) : NaN;
    });
  }

  private async sharpen(terrain: Terrain, index: number, signal: AbortSignal): Promise<void> {
    await pause(250, signal);
    const [from, to] = [this.places[0], this.places[steps]];
    const cell = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])) / steps;
    const origin = nearestIn(boundsOf(terrain), [Math.min(from[0], to[0]) - cell, Math.min(from[1], to[1]) - cell]);
    const end = nearestIn(boundsOf(terrain), [Math.max(from[0], to[0]) + cell, Math.max(from[1], to[1]) + cell]);
    const size: Pair = [end[0] - origin[0], end[1] - origin[1]];
    if (size.includes(0)) return;
    const samples = await fetchSamples(terrain, { extent: { origin, size }, ...gridFor(size, steps) }, signal);
    this.curves[index] = this.heightsOf({ terrain, samplesAt: () => samples });
    this.draw();
  }

  draw(): void {
    if (this.element.hidden || !this.terrain) return;
    const { terrain, curves, distances, canvas, inset } = this;
    const context = freshContext(canvas);
    const length = distances[steps];
    const marked = this.marked ? this.places.indexOf(this.marked) : -1;
    const [lowest, highest] = extremesOf(curves[0]);
    if (length === 0 || lowest > highest) {
      this.summary.textContent = "Drag a line across the land";
      return;
    }
    const heightAt = (curve: number[], index: number) =>
      (index ? "pinned " : "") + formatHeight(terrain, curve[marked]);
    this.summary.textContent =
      marked >= 0
        ? `${formatLength(distances[marked])} along: ${curves.map(heightAt).join(", ")}`
        : `${formatLength(length)} long, from ${formatHeight(terrain, lowest)} to ${formatHeight(terrain, highest)} high` +
          (curves.length > 1 ? "; pinned is dashed" : "");

    const [least, most] = extremesOf(curves.flat());
    const rise = roundStep((most - least) / (canvas.clientHeight > 150 ? 2.2 : 1.6) || 1);
    const low = Math.floor(least / rise) * rise;
    const high = Math.max(Math.ceil(most / rise) * rise, low + rise);
    context.font = "11px system-ui, sans-serif";
    const labelWidths = [low, high].map((height) => context.measureText(`${fixed(height, rise)} m`).width);
    inset.left = Math.max(leastLeftInset, Math.ceil(Math.max(...labelWidths)) + 10);
    const [right, bottom] = [canvas.clientWidth - inset.right, canvas.clientHeight - inset.bottom];
    const leftOf = (distance: number) => inset.left + (distance / length) * (right - inset.left);
    const topOf = (height: number) => bottom - ((height - low) / (high - low)) * (bottom - inset.top);

    context.textBaseline = "middle";
    const rule = (text: string, at: Pair, line: [number, number, number, number]) => {
      context.fillStyle = themeColor("line");
      context.fillRect(...(line.map(Math.round) as typeof line));
      context.fillStyle = themeColor("muted");
      context.fillText(text, ...at);
    };
    context.textAlign = "right";
    for (let height = low; height < high + rise / 2; height += rise) {
      const top = topOf(height);
      rule(`${fixed(height, rise)} m`, [inset.left - 6, top], [inset.left, top, right - inset.left, 1]);
    }
    context.textAlign = "center";
    const run = roundStep((length * 150) / Math.max(right - inset.left, 150));
    for (let distance = 0; distance <= length; distance += run) {
      const left = leftOf(distance);
      rule(distance ? formatLength(distance) : "0", [left, bottom + 12], [left, inset.top, 1, bottom - inset.top + 3]);
    }

    const seaLevel = terrain.sea_level ?? -Infinity;
    const column = (index: number, from: number, to: number) => {
      const [left, next] = [index, index + 1].map((each) => leftOf(distances[each]));
      context.rect(left, topOf(from), next - left, topOf(to) - topOf(from));
    };
    const fill = (color: string, each: (height: number, index: number) => void) => {
      context.beginPath();
      curves[0].slice(0, steps).forEach(each);
      context.fillStyle = color;
      context.fill();
    };
    fill(`${themeColor("accent")}30`, (height, index) => column(index, height, low));
    fill("#588fba70", (height, index) => height < seaLevel && column(index, Math.min(seaLevel, high), height));

    context.lineWidth = 1.5;
    for (const curve of curves.toReversed()) {
      context.beginPath();
      curve.forEach((height, index) => {
        context[Number.isNaN(curve[index - 1]) ? "moveTo" : "lineTo"](leftOf(distances[index]), topOf(height));
      });
      context.strokeStyle = themeColor(curve === curves[0] ? "accent" : "text");
      context.setLineDash(curve === curves[0] ? [] : [3, 4]);
      context.stroke();
    }
    context.fillStyle = themeColor("text");
    if (marked >= 0) context.fillRect(leftOf(distances[marked]), inset.top, 1, bottom - inset.top);
  }
}
