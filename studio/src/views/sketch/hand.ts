// What a mouse, a pen or a finger does with the tool in hand.
import type { Pair } from "../../api/types.ts";
import type { Stroke } from "../../recipe/strokes.ts";
import { pointIn } from "../input.ts";
import type { ToolInHand } from "../tool.ts";
import { pixelsBetween, type Projection, rounded } from "./projection.ts";

/** Pixels that a click may wander, and that draw it to a point that is there. */
const CLICK = 5;
const SNAP = 9;
const ERASER = 5; // The `button` of a pen's other end.

interface Press {
  id: number;
  start: Pair;
  /** The brush's track; null for a press that may be a click. */
  points: Pair[] | null;
  inverted: boolean;
  /** A pen's greatest. */
  pressure: number;
}

export interface HandEvents {
  moved(): void;
  /** The points that a new corner is drawn to. */
  anchors(): Pair[];
}

export class Hand {
  /** Where the pointer is, if it is over the picture. */
  spot: Pair | null = null;
  inverted = false;
  private press: Press | null = null;
  private isSpaceDown = false;

  /** It listens on `canvas`, and hears each event before the view does. Spots are measured in `pane`. */
  constructor(
    canvas: HTMLCanvasElement,
    private readonly pane: HTMLElement,
    private readonly projection: Projection,
    private readonly toolbox: ToolInHand,
    private readonly events: HandEvents,
  ) {
    const listen = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      hear: (event: HTMLElementEventMap[Type]) => void,
    ) =>
      canvas.addEventListener(
        type,
        (event) => {
          if (toolbox.tool === "select") return void (this.press = this.spot = null);
          hear(event);
          events.moved();
        },
        { capture: true },
      );
    listen("pointerdown", (event) => this.down(event));
    listen("pointermove", (event) => this.move(event));
    listen("pointerup", (event) => this.up(event));
    listen("pointercancel", () => (this.press = null));
    listen("pointerleave", () => (this.spot = null));
    listen("dblclick", (event) => event.stopImmediatePropagation());
    listen("keydown", (event) => {
      if (event.key !== "Escape" || !this.press?.points) return;
      this.press = null;
      event.preventDefault();
    });
    for (const type of ["keydown", "keyup"] as const) {
      addEventListener(type, (event) => {
        if (event.key !== " ") return;
        this.isSpaceDown = type === "keydown";
        // Or it would press the tool's button again.
        if (this.spot && !(event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement))
          event.preventDefault();
      });
    }
    addEventListener("blur", () => (this.isSpaceDown = false));
  }

  /** The one that is being drawn. */
  get stroke(): Stroke | null {
    const { press, toolbox } = this;
    if (!press?.points?.length || !toolbox.brush) return null;
    return toolbox.strokeAlong(press.points, press.inverted, press.pressure);
  }

  /** The drag that has just begun is the brush's, and not the view's. */
  get isBrushing(): boolean {
    return !!this.press?.points;
  }

  /** Where a click would put a corner. */
  get corner(): Pair | null {
    const { spot, projection, toolbox } = this;
    if (!spot) return null;
    const own = [toolbox.corners.at(-1), toolbox.corners[0]].filter((corner) => corner !== undefined);
    const anchor = [...own, ...this.events.anchors()].find(
      (each) => pixelsBetween(projection.toScreen(each), spot) <= SNAP,
    );
    const place = this.placeAt(spot);
    return anchor ?? (place && rounded(projection, place));
  }

  /** A planet has no place beyond the edges of its map, and a track that crosses 180° goes on from `last`. */
  private placeAt(spot: Pair, last?: Pair): Pair | null {
    const place = this.projection.toWorld(spot);
    if (!place || !this.toolbox.isOnPlanet) return place;
    const [x, y] = place;
    if (Math.abs(x) > 180 || Math.abs(y) > 90) return null;
    return [(x - 360 * Math.round((x - (last?.[0] ?? x)) / 360)) % 360, y];
  }

  private down(event: PointerEvent): void {
    // A second finger turns a stroke into a pinch, but a palm does not stop a pen.
    if (this.press && this.press.id !== event.pointerId) {
      if (!event.isPrimary) this.press = null;
      else event.stopImmediatePropagation();
      return;
    }
    this.move(event);
    const { spot, toolbox } = this;
    if (!spot || !event.isPrimary || ![0, ERASER].includes(event.button) || this.isSpaceDown || event.shiftKey) return;
    const points = toolbox.brush ? [] : null;
    const inverted = event.altKey || event.button === ERASER;
    this.press = {
      id: event.pointerId,
      start: spot,
      points,
      inverted,
      pressure: event.pointerType === "pen" ? 0.05 : 1,
    };
    this.move(event);
  }

  private move(event: PointerEvent): void {
    const { press } = this;
    if (press && press.id !== event.pointerId) return;
    const spot = pointIn(this.pane, event);
    [this.spot, this.inverted] = [spot[0] >= 0 ? spot : null, event.altKey];
    if (!press) return;
    if (!press.points) return void (pixelsBetween(press.start, spot) > CLICK && (this.press = null));
    const samples = event.getCoalescedEvents?.() ?? [];
    for (const sample of samples.length > 0 ? samples : [event]) {
      const place = this.placeAt(pointIn(this.pane, sample), press.points.at(-1));
      if (place) press.points.push(place);
      press.pressure = Math.max(press.pressure, sample.pressure);
    }
  }

  private up(event: PointerEvent): void {
    const { press, stroke, corner, toolbox } = this;
    if (press?.id !== event.pointerId) return;
    this.press = null;
    if (stroke) toolbox.addStroke(stroke);
    if (!toolbox.kind || !corner) return;
    // The second click of a double one falls on the last corner, and so finishes too.
    const { corners } = toolbox;
    if (corner === corners.at(-1) || (corner === corners[0] && toolbox.tool === "polygon")) toolbox.finish();
    else toolbox.update({ corners: [...corners, corner] });
  }
}
