// Points that are dragged, or moved by the arrow keys. Each is a button over the view.
import { between } from "../../api/measures.ts";
import type { Pair } from "../../api/types.ts";
import type { Handles } from "../../recipe/places.ts";
import { make } from "../../widgets/dom.ts";
import { arrows, pointIn } from "../input.ts";
import { pixelsBetween, type Projection, rounded } from "./projection.ts";

const roomForAdding = 44; // Pixels between two points.

export class HandleLayer {
  readonly element = make("div", { class: "handles" });
  private handles: Handles = { key: "", points: [], joined: false };
  private readonly points: HTMLButtonElement[] = [];
  private readonly adders: HTMLButtonElement[] = [];
  private drag: { index: number; grip: Pair; moved: boolean } | null = null;

  constructor(
    private readonly projection: Projection,
    private readonly moved: (handles: Handles, done: boolean) => void,
  ) {
    // The layer holds the pointer, as buttons come and go during a drag.
    this.element.addEventListener("pointermove", (event) => this.dragTo(event));
    this.element.addEventListener("lostpointercapture", () => {
      const moved = this.drag?.moved;
      this.drag = null;
      if (moved) this.change(this.handles.points, true);
    });
  }

  show(handles: Handles): void {
    if (!this.drag) this.handles = handles; // The recipe lags behind a drag.
  }

  /** The corners to draw a line through. */
  get line(): Pair[] {
    const { points, joined, closed } = this.handles;
    return !joined ? [] : closed ? [...points, ...points.slice(0, 1)] : points;
  }

  place(): void {
    const { key, points, joined, line: index } = this.handles;
    const { line, projection } = this;
    const spots = points.map((point) => projection.toScreen(point));
    this.resize(this.points, spots.length, (index) => this.createPoint(index));
    this.resize(this.adders, Math.max(line.length - 1, 0), (index) => this.createAdder(index));
    const put = (button: HTMLElement, spot: Pair | null) => {
      button.hidden = !spot;
      if (spot) button.style.translate = `${spot[0]}px ${spot[1]}px`;
    };
    const name = index === undefined ? key : `${key}, line ${index + 1}`;
    this.points.forEach((button, index) => {
      put(button, spots[index]);
      button.ariaLabel = spots.length > 1 ? `${name}: ${index + 1} of ${spots.length}` : name;
      button.title = `Drag, or use the arrow keys.${joined ? " Right-click or Delete removes it; Insert adds one." : ""}`;
    });
    this.adders.forEach((button, index) => {
      const hasRoom = pixelsBetween(spots[index], spots[(index + 1) % spots.length]) >= roomForAdding;
      put(button, hasRoom ? projection.toScreen(between(line[index], line[index + 1], 0.5)) : null);
    });
  }

  private resize(buttons: HTMLButtonElement[], count: number, create: (index: number) => HTMLButtonElement): void {
    for (const button of buttons.splice(count)) button.remove();
    while (buttons.length < count) buttons.push(this.element.appendChild(create(buttons.length)));
  }

  private createPoint(index: number): HTMLButtonElement {
    const button = make("button", { type: "button", class: "handle" });
    button.onpointerdown = (event) => event.button === 0 && this.grab(index, event, false);
    button.oncontextmenu = (event) => {
      event.preventDefault();
      this.remove(index);
    };
    button.onkeydown = (event) => {
      const arrow = arrows[event.key];
      if (arrow) {
        const [left, top] = this.projection.toScreen(this.handles.points[index])!;
        const step = event.shiftKey ? 20 : 4;
        this.moveTo(index, [left + arrow[0] * step, top + arrow[1] * step], true);
      } else if (event.key === "Delete" || event.key === "Backspace") this.remove(index);
      else if (event.key === "Insert" || event.key === "Enter") this.add(Math.min(index, this.adders.length - 1), true);
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
    return button;
  }

  private createAdder(index: number): HTMLButtonElement {
    const label = "Add a point";
    const button = make("button", { type: "button", class: "handle-adder", "aria-label": label, title: label }, "+");
    button.onclick = (event) => event.detail === 0 && this.add(index, true);
    button.onpointerdown = (event) => {
      if (event.button !== 0) return;
      this.add(index, false);
      this.grab(index + 1, event, true);
    };
    return button;
  }

  private grab(index: number, event: PointerEvent, moved: boolean): void {
    const [spot, pointer] = [this.projection.toScreen(this.handles.points[index])!, pointIn(this.element, event)];
    this.drag = { index, grip: [spot[0] - pointer[0], spot[1] - pointer[1]], moved };
    this.element.setPointerCapture(event.pointerId);
    event.preventDefault();
    this.points[index].focus({ preventScroll: true });
  }

  private dragTo(event: PointerEvent): void {
    if (!this.drag) return;
    const [left, top] = pointIn(this.element, event);
    this.drag.moved = true;
    this.moveTo(this.drag.index, [left + this.drag.grip[0], top + this.drag.grip[1]], false);
  }

  private moveTo(index: number, spot: Pair, done: boolean): void {
    const place = this.projection.toWorld(spot);
    if (place) this.change(this.handles.points.with(index, rounded(this.projection, place)), done);
  }

  /** Halfway from this point to the next. */
  private add(index: number, done: boolean): void {
    const { points } = this.handles;
    if (index < 0) return;
    const place = rounded(this.projection, between(points[index], this.line[index + 1], 0.5));
    this.change(points.toSpliced(index + 1, 0, place), done);
    this.points[index + 1].focus({ preventScroll: true });
  }

  private remove(index: number): void {
    const { points, joined, closed, spare } = this.handles;
    if (!joined) return;
    if (points.length <= (closed ? 3 : 2)) return spare ? this.change([], true) : undefined;
    this.change(points.toSpliced(index, 1), true);
    this.points[Math.max(index - 1, 0)].focus({ preventScroll: true });
  }

  private change(points: Pair[], done: boolean): void {
    this.handles = { ...this.handles, points };
    this.place();
    this.moved(this.handles, done);
  }
}
