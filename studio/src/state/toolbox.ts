// The tool in hand, its settings, and what it has drawn that the land does not show yet.
import { boundsOf } from "../api/bounds.ts";
import { MOST_RECIPE_BYTES } from "../api/client.ts";
import { clamp, metresPerUnit } from "../api/measures.ts";
import type { Pair } from "../api/types.ts";
import { fieldNames, isPlanet } from "../recipe/document.ts";
import { addFigure, type Canvas, type Drawn, type Figure, fillPolygon, paint, sculpt } from "../recipe/drawing.ts";
import { roundTo } from "../recipe/quantity.ts";
import { type Metric, rowOf, type Stroke } from "../recipe/strokes.ts";
import type { Editor } from "./editor.ts";

export type Brush = "raise" | "lower" | "smooth" | "paint";
export type Tool = "select" | "line" | "polygon" | Brush;
export type Kind = Figure | "mask";

export const KINDS: Record<"line" | "polygon", Kind[]> = {
  line: ["ridge", "valley", "road", "routed_road", "river"],
  polygon: ["hill", "pad", "lake", "mask"],
};

/** Metres. */
export const RADII: Pair = [0.01, 2e6];

const FULL = "The recipe is full, at 4 MiB. Export its heightmap, open that, and go on drawing there.";

export class Toolbox {
  tool: Tool = "select";
  kinds: Record<"line" | "polygon", Kind> = { line: "ridge", polygon: "hill" };
  /** Metres. It is chosen to suit the view when a brush is first taken up in a world. */
  radius = 0;
  /** From 0 to 1. At 1, raising and lowering move the ground by the radius. */
  strengths: Record<Brush, number> = { raise: 0.25, lower: 0.25, smooth: 1, paint: 1 };
  /** Erosion would carve again what was smoothed beneath it, so smoothing alone starts on top. */
  underErosion = { shaping: true, smoothing: false };
  canvas: Canvas | null = null;
  erasing = false;

  /** Of the line or polygon that is being drawn. */
  corners: Pair[] = [];
  /** They are in the text, and the view has yet to show them in full. */
  pending: Stroke[] = [];

  private readonly editor: Editor;
  private readonly listeners: (() => void)[] = [];
  private written = "";
  private world = "";
  private fields: string[] = [];

  constructor(editor: Editor) {
    this.editor = editor;
    editor.subscribe(() => this.follow());
  }

  subscribe(listener: () => void): void {
    this.listeners.push(listener);
  }

  update(state: Partial<Toolbox> = {}): void {
    Object.assign(this, state);
    for (const listener of this.listeners) listener();
  }

  get brush(): Brush | null {
    return this.tool === "select" || this.tool === "line" || this.tool === "polygon" ? null : this.tool;
  }
  get kind(): Kind | null {
    return this.tool === "line" || this.tool === "polygon" ? this.kinds[this.tool] : null;
  }
  get needsCanvas(): boolean {
    return this.tool === "paint" || this.kind === "mask";
  }
  get isOnPlanet(): boolean {
    return !!this.editor.terrain?.planet;
  }
  get canFinish(): boolean {
    return this.corners.length >= (this.tool === "polygon" ? 3 : 2);
  }

  /** Which of `underErosion` holds for the tool; null for what always lies on top, or is no ground. */
  get work(): keyof Toolbox["underErosion"] | null {
    if (this.tool === "smooth") return "smoothing";
    return ["raise", "lower", "ridge", "valley", "hill"].includes(this.kind ?? this.tool) ? "shaping" : null;
  }

  /** Why no tool can be used, if none can. */
  get hindrance(): string | null {
    const { terrain, recipe, isToml } = this.editor;
    if (!terrain) return "There is no land to draw on yet";
    if (!isToml) return "Mend the recipe's text first";
    return isPlanet(recipe) && !terrain.planet
      ? "A piece is in metres, and its places in degrees: draw on its planet"
      : null;
  }

  readonly metric: Metric = (y) => (this.editor.terrain ? metresPerUnit(this.editor.terrain, y) : [1, 1]);

  setRadius(radius: number): void {
    this.update({ radius: clamp(Number(radius.toPrecision(3)), ...RADII) });
  }

  setStrength(strength: number): void {
    if (this.brush) this.strengths[this.brush] = clamp(roundTo(strength, 0.01), 0.01, 1);
    this.update();
  }

  /** What the brush would draw. `inverted` swaps raising with lowering, and painting with erasing. */
  strokeAlong(points: Pair[], inverted = false, pressure = 1): Stroke {
    const { radius } = this;
    const brush = this.brush!;
    const strength = this.strengths[brush] * pressure;
    if (brush === "smooth") return { tool: brush, radius, amount: strength, points };
    const sign = (brush === "lower" || (brush === "paint" && this.erasing)) === inverted ? 1 : -1;
    if (brush === "paint") return { tool: brush, radius, amount: sign * strength, points };
    // A planet's mountains are no higher for being wide.
    const highest = (this.editor.terrain?.planet?.[0] ?? Infinity) / 1000;
    return { tool: "raise", radius, amount: sign * strength * Math.min(radius, highest), points };
  }

  addStroke(stroke: Stroke): void {
    const { canvas, metric, editor, isUnderErosion } = this;
    const { origin, size } = boundsOf(editor.terrain!);
    const isBeside = (axis: number) =>
      stroke.points.every((point) => point[axis] < origin[axis] - stroke.radius) ||
      stroke.points.every((point) => point[axis] > origin[axis] + size[axis] + stroke.radius);
    if (isBeside(0) || isBeside(1)) return; // A click in the margin.
    const row = rowOf(stroke, metric);
    this.write([...this.pending, stroke], (text) =>
      stroke.tool === "paint"
        ? paint(text, editor.session, canvas!, row, metric)
        : sculpt(text, stroke.tool, row, metric, isUnderErosion),
    );
  }

  /** Puts the line or polygon in the recipe, if it has corners enough. */
  finish(): void {
    const { corners, kind, canvas, editor, isUnderErosion: underErosion } = this;
    if (!kind || !this.canFinish) return;
    this.corners = [];
    this.write(this.pending, (text) =>
      kind === "mask"
        ? fillPolygon(text, editor.session, canvas!, corners, this.featherFor(corners))
        : addFigure(text, editor.session, kind, corners, { selected: editor.selection, underErosion }),
    );
  }

  private get isUnderErosion(): boolean {
    return this.work !== null && this.underErosion[this.work];
  }

  /** A twentieth of the polygon's width. */
  private featherFor(corners: Pair[]): number {
    const sides = this.metric(corners[0][1]).map((metres, axis) => {
      const along = corners.map((corner) => corner[axis]);
      return metres * (Math.max(...along) - Math.min(...along));
    });
    return Number((Math.min(...sides) / 20).toPrecision(1));
  }

  /** As one step of undo. */
  private write(pending: Stroke[], draw: (text: string) => Drawn): void {
    const options: { select?: Drawn["select"] } = {};
    let isFull = false;
    this.editor.edit((text) => {
      const drawn = draw(text);
      // It could be neither shown nor saved.
      isFull = new Blob([drawn.text]).size > MOST_RECIPE_BYTES;
      if (isFull) return text;
      [this.written, this.pending, options.select] = [drawn.text, pending, drawn.select];
      return drawn.text;
    }, options);
    if (isFull) this.editor.update({ notice: FULL });
    this.update();
  }

  private follow(): void {
    const { file, terrain, text, recipe } = this.editor;
    const world = terrain ? JSON.stringify([file?.path, terrain.extent, terrain.planet]) : this.world;
    if (world !== this.world) {
      this.world = world;
      return this.update({ tool: "select", radius: 0, canvas: null, corners: [], pending: [] });
    }
    // After an undo, they are no longer on their way.
    if (this.pending.length > 0 && text !== this.written) this.pending = [];
    if (this.hindrance && this.tool !== "select") Object.assign(this, { tool: "select", corners: [] });
    this.followRenaming(fieldNames(recipe));
    this.update();
  }

  /** The brush goes on painting a field under its new name. */
  private followRenaming(fields: string[]): void {
    const index = this.fields.indexOf(this.canvas?.field ?? "");
    if (index >= 0 && fields.length === this.fields.length && !fields.includes(this.canvas!.field))
      this.canvas = { ...this.canvas!, field: fields[index] };
    this.fields = fields;
  }
}
