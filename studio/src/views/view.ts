// What the studio asks of a view of the land, and what a view may ask back.
import type { Pair, Terrain } from "../api/types.ts";
import type { Handles } from "../recipe/places.ts";
import type { ToolInHand } from "./tool.ts";

export interface Scene {
  terrain: Terrain;
  /** A second version to show beside the first, from the same place. */
  pinned: Terrain | null;
  /** The names of the overlays to lay over each. */
  overlay: string | null;
  pinnedOverlay: string | null;
  handles: Handles[];
}

export interface ViewHost {
  toolbox: ToolInHand;
  /** `done` is false while the drag goes on. */
  moveHandles(handles: Handles, done: boolean): void;
  /** Nothing of the newest edit is drawn yet. */
  isWaiting(): boolean;
  /** What lies under the cursor; empty for nothing. */
  showReadout(text: string): void;
  /** `coarse` once something of the newest terrain is drawn, and `final` once there is no more to fetch. */
  showProgress(state: "waiting" | "coarse" | "final"): void;
  /** A request for this terrain failed. The view keeps what it last drew. */
  showFailure(terrain: Terrain, error: unknown): void;
}

/** Fills the element that it is made with, its own controls included, and follows that element's size. */
export interface View {
  /** Keeps the old land in sight until the new has arrived, and keeps its place unless the world is another. */
  show(scene: Scene): void;
  /** A hidden view fetches and draws nothing. */
  setVisible(visible: boolean): void;
  /** The place in the middle of the picture, if there is one. */
  middle(): Pair | null;
  /** The metres in a pixel there. */
  scale(): number | null;
}
