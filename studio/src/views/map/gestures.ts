// Panning and zooming by mouse, touchpad, fingers and keyboard.
import { between } from "../../api/measures.ts";
import type { Pair } from "../../api/types.ts";
import { arrows, pointIn } from "../input.ts";
import type { Frame } from "./frame.ts";

const zoomKeys: Record<string, number | undefined> = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

/** `claim` may take a drag for something else, by giving a function that is told where it goes. */
export function followGestures(
  canvas: HTMLCanvasElement,
  frame: Frame,
  moved: () => void,
  claim: (event: PointerEvent) => ((to: Pair) => void) | null,
): void {
  const pointers = new Map<number, Pair>();
  let claimed: ((to: Pair) => void) | null = null;
  const move = (from: Pair, to: Pair, factor?: number) => {
    frame.move(from, to, factor);
    moved();
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointIn(canvas, event));
    claimed = pointers.size === 1 ? claim(event) : null;
  });
  canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), pointIn(canvas, event)];
    if (!from) return;
    pointers.set(event.pointerId, to);
    if (claimed) return claimed(to);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) return move(from, to);
    const span = ([left, top]: Pair) => Math.hypot(left - other[0], top - other[1]) || 1;
    move(between(from, other, 0.5), between(to, other, 0.5), span(to) / span(from));
  });
  canvas.addEventListener("dblclick", (event) => move(pointIn(canvas, event), pointIn(canvas, event), 2));

  // On the pane, so that it works over a handle too. A touchpad's pinch is a wheel with Ctrl, in small steps.
  const turn = (event: WheelEvent) => {
    event.preventDefault();
    const at = pointIn(canvas, event);
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    const doublings = -pixels / (event.ctrlKey && Math.abs(pixels) < 50 ? 70 : 300);
    move(at, at, 2 ** doublings);
  };
  canvas.parentElement!.addEventListener("wheel", turn, { passive: false });

  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, factor, { middle }] = [arrows[event.key], zoomKeys[event.key], frame];
    if (arrow) move([middle[0] + arrow[0] * 60, middle[1] + arrow[1] * 60], middle);
    else if (factor) move(middle, middle, factor);
    else if (event.key === "Home" || event.key === "0") {
      frame.fit();
      moved();
    } else return;
    event.preventDefault();
  });
}
