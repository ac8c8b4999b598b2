// What lies over a view while the user draws: the selected layer's handles, the brush, and work in progress.
import type { Pair } from "../../api/types.ts";
import type { Handles } from "../../recipe/places.ts";
import { make } from "../../widgets/dom.ts";
import { freshContext, themeColor } from "../surface.ts";
import type { ViewHost } from "../view.ts";
import { Hand } from "./hand.ts";
import { HandleLayer } from "./handles.ts";
import { colorOf, Marks } from "./marks.ts";
import type { Projection } from "./projection.ts";
import "./sketch.css";

export class Sketch {
  /** The view lays it over the current version's pane. */
  readonly element = make("div", { class: "sketch" });
  readonly hand: Hand;
  private readonly canvas = make("canvas", { hidden: true, "aria-hidden": true });
  private readonly handles: HandleLayer[] = [];
  private drawing = 0;

  /** `picture` is the view's own canvas, which takes the pointer. */
  constructor(
    private readonly picture: HTMLCanvasElement,
    private readonly projection: Projection,
    private readonly host: ViewHost,
  ) {
    this.element.append(this.canvas);
    this.hand = new Hand(picture, this.element, projection, host.toolbox, {
      moved: () => this.redraw(),
      anchors: () => this.handles.flatMap(({ line }) => line),
    });
    host.toolbox.subscribe(() => this.redraw());
  }

  show(all: Handles[]): void {
    for (const layer of this.handles.splice(all.length)) layer.element.remove();
    while (this.handles.length < all.length) {
      const layer = new HandleLayer(this.projection, (handles, done) => {
        this.redraw();
        this.host.moveHandles(handles, done);
      });
      this.handles.push(layer);
      this.element.append(layer.element);
    }
    this.handles.forEach((layer, index) => layer.show(all[index]));
  }

  /** The metres that a pixel spans in the middle of the picture. */
  get scale(): number | null {
    const place = this.projection.toWorld([this.element.clientWidth / 2, this.element.clientHeight / 2]);
    return place && this.projection.pixelAt(place) * this.host.toolbox.metric(place[1])[1];
  }

  /** The view calls it whenever it has drawn. */
  draw(): void {
    const { toolbox } = this.host;
    const { tool, pending, metric } = toolbox;
    this.element.dataset.tool = this.picture.dataset.tool = tool;
    for (const layer of this.handles) layer.place();
    const lines = this.handles.map(({ line }) => line).filter((line) => line.length > 0);
    this.canvas.hidden = tool === "select" && pending.length === 0 && lines.length === 0;
    if (this.canvas.hidden) return;

    const marks = new Marks(freshContext(this.canvas), this.projection, metric);
    if (!toolbox.brush) for (const line of lines) marks.line(line, themeColor("accent"), 2);
    // A draft may be too coarse to show a stroke, so a trace of it stays until the land is refined.
    for (const stroke of pending) marks.stroke(stroke, this.host.isWaiting() ? 1 : 0.35);
    if (toolbox.brush) this.drawBrush(marks);
    else if (toolbox.kind) this.drawCorners(marks);
  }

  private redraw(): void {
    this.drawing ||= requestAnimationFrame(() => {
      this.drawing = 0;
      if (this.element.clientWidth > 0) this.draw();
    });
  }

  private drawBrush(marks: Marks): void {
    const { stroke, spot, inverted } = this.hand;
    if (stroke) marks.stroke(stroke, 1);
    const place = spot && this.projection.toWorld(spot);
    if (!place) return;
    const next = stroke ?? this.host.toolbox.strokeAlong([place], inverted);
    marks.ring(place, next.radius, colorOf(next));
  }

  private drawCorners(marks: Marks): void {
    const { corners, tool } = this.host.toolbox;
    const { corner } = this.hand;
    const ahead: Pair[] = corner ? [corner] : [];
    const closing = tool === "polygon" ? corners.slice(0, 1) : [];
    if (tool === "polygon") marks.area([...corners, ...ahead, ...closing], `${themeColor("accent")}40`);
    marks.line([...corners.slice(-1), ...ahead, ...closing], "#fff", 1.5, [5, 6]);
    marks.line(corners, "#fff", 2);
    for (const each of corners) marks.dot(each, "#fff", 4);
    if (corner) marks.dot(corner, themeColor("accent"), 4);
  }
}
