// What the pointer and the arrow keys mean in any view.
import type { Pair } from "../api/types.ts";

export const arrows: Record<string, Pair | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function pointIn(element: Element, event: MouseEvent): Pair {
  const { left, top } = element.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}
