// What a view needs of the tool in hand.
import type { Pair } from "../api/types.ts";
import type { Metric, Stroke } from "../recipe/strokes.ts";

export interface ToolInHand {
  /** "select" is none. */
  readonly tool: string;
  /** Null unless the tool is a brush. */
  readonly brush: string | null;
  /** What a line or a polygon will be; null for other tools. */
  readonly kind: string | null;
  readonly corners: Pair[];
  /** Strokes that the land does not show in full yet. */
  readonly pending: Stroke[];
  readonly isOnPlanet: boolean;
  readonly metric: Metric;
  subscribe(listener: () => void): void;
  update(state: { corners: Pair[] }): void;
  strokeAlong(points: Pair[], inverted?: boolean, pressure?: number): Stroke;
  addStroke(stroke: Stroke): void;
  /** Writes the line or polygon, if it has enough corners. */
  finish(): void;
}
