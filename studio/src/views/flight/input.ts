// Turns the pointer and the keys into moves of the camera.
import type { Pair, Triple } from "../../api/types.ts";
import type { Floor, Rig } from "./rig.ts";

/** Right, onward and up, by the key's place on the keyboard. */
const FLIGHT_KEYS: Record<string, Triple | undefined> = {
  KeyW: [0, 1, 0],
  KeyS: [0, -1, 0],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyQ: [0, 0, -1],
  KeyE: [0, 0, 1],
  ArrowUp: [0, 1, 0],
  ArrowDown: [0, -1, 0],
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
};
const HEIGHTS_A_SECOND = 1.2;
const TURN_PIXELS = 25; // The drag that Shift and an arrow stand for.

export interface InputEvents {
  rig(): Rig | null;
  moved(): void;
  /** The pointer has moved over the picture, or left it. */
  hovered(): void;
  /** The ground that a pane shows. */
  floorIn(pane: number): Floor;
  /** The drag that has begun is a brush's. */
  isBrushing(): boolean;
}

export class Input {
  private readonly events: InputEvents;
  private readonly held = new Set<string>();
  private flownUntil = 0;
  private spot: Pair | null = null; // The pointer, in pixels from the canvas's top left corner.

  constructor(canvas: HTMLCanvasElement, events: InputEvents) {
    this.events = events;
    let drag: { last: Pair; pans: boolean } | null = null;

    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary) return;
      canvas.setPointerCapture(event.pointerId);
      if (events.isBrushing()) return;
      drag = { last: [event.clientX, event.clientY], pans: event.button !== 0 || event.shiftKey };
      events.rig()?.grip();
    });
    canvas.addEventListener("lostpointercapture", () => (drag = null));
    canvas.addEventListener("pointerleave", () => this.leave());
    canvas.addEventListener("pointermove", (event) => {
      const rig = events.rig();
      if (!rig || !event.isPrimary) return;
      this.spot = [event.offsetX, event.offsetY];
      if (!drag) return events.hovered();
      rig[drag.pans ? "pan" : "orbit"](event.clientX - drag.last[0], drag.last[1] - event.clientY);
      drag.last = [event.clientX, event.clientY];
      events.moved();
    });
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      this.spot = [event.offsetX, event.offsetY];
      const { pointer } = this;
      if (!pointer) return;
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
      const factor = 2 ** (Math.max(-1200, Math.min(pixels, 1200)) / 400);
      events.rig()?.zoom(...pointer.point, factor, events.floorIn(pointer.pane));
      events.moved();
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });

    canvas.addEventListener("keydown", (event) => {
      const way = FLIGHT_KEYS[event.code];
      if (!way || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.fly();
      if (event.shiftKey && event.code.startsWith("Arrow")) {
        events.rig()?.grip();
        events.rig()?.orbit(-TURN_PIXELS * way[0], -TURN_PIXELS * way[1]);
      } else {
        this.held.add(event.code);
      }
      events.moved();
    });
    canvas.addEventListener("keyup", (event) => {
      this.fly();
      this.held.delete(event.code);
    });
    canvas.addEventListener("blur", () => this.held.clear());
  }

  /** The pane that the pointer is in, counted from the left, and its point from that pane's middle. */
  get pointer(): { pane: number; point: Pair } | null {
    const rig = this.events.rig();
    if (!rig || !this.spot) return null;
    const [left, top] = this.spot;
    const pane = Math.max(Math.floor(left / rig.width), 0);
    return { pane, point: [left - (pane + 0.5) * rig.width, rig.height / 2 - top] };
  }

  leave(): void {
    this.spot = null;
    this.events.hovered();
  }

  /** Moves the camera for the keys that have been down since the last call. */
  fly(): void {
    const now = performance.now();
    const share = HEIGHTS_A_SECOND * Math.min((now - this.flownUntil) / 1000, 0.25);
    this.flownUntil = now;
    if (this.held.size === 0) return;
    const along = (axis: number) =>
      share * Math.sign([...this.held].reduce((sum, key) => sum + FLIGHT_KEYS[key]![axis], 0));
    this.events.rig()?.fly(along(0), along(1), along(2));
    this.events.moved();
  }
}
