// The 3D view: flat worlds and planets, at the library's level of detail. It draws only when something has changed.
import { isCancelled } from "../../api/client.ts";
import type { Pair, Sight } from "../../api/types.ts";
import { make } from "../../widgets/dom.ts";
import { Sketch } from "../sketch/index.ts";
import type { Scene, View, ViewHost } from "../view.ts";
import { Hud } from "./hud.ts";
import { Input } from "./input.ts";
import type { Land } from "./land.ts";
import { Painter } from "./painter.ts";
import { Pane } from "./pane.ts";
import { projectionOf } from "./projection.ts";
import { type Drawn, readoutOf, surfaceAt } from "./readout.ts";
import { EYE_HEIGHT, type Floor, Rig } from "./rig.ts";
import { getGround } from "./routes.ts";
import { sharedPalette } from "./survey.ts";
import { type Place, type Pose, World } from "./world.ts";

const RIPPLES_SEEN_FROM = 30_000; // Metres.
const CALM_MILLISECONDS = 250; // After which a slow renderer replaces its draft.

type Progress = Parameters<ViewHost["showProgress"]>[0];

class FlightView implements View {
  private readonly host: ViewHost;
  private readonly canvas: HTMLCanvasElement;
  private readonly painter: Painter;
  private readonly hud: Hud;
  private readonly input: Input;
  private readonly sketch: Sketch;
  private readonly pinned: Pane;
  private readonly current: Pane;
  private rig: Rig | null = null;
  private framed = false; // The rig has been told the land's heights.
  private visible = true;
  private scheduled = false;
  private stale = false; // The picture is.
  private urgent = false; // And not only because more tiles have arrived.
  private drafted = false;
  private changedAt = 0;
  private tickedAt = 0;
  private seconds = 0; // Of play.
  private progress: Progress | null = null;

  constructor(root: HTMLElement, host: ViewHost) {
    this.host = host;
    this.canvas = make("canvas", {
      tabindex: 0,
      role: "application",
      "aria-label": "3D view. W, A, S, D or the arrows fly, Q and E go down and up, and Shift with an arrow turns.",
    });
    this.painter = new Painter(this.canvas);
    const projection = projectionOf(
      () => (this.current.shown ? this.rig : null),
      () => this.floorIn(-1),
    );
    this.sketch = new Sketch(this.canvas, projection, host);
    root.append(this.canvas, this.sketch.element);
    const { changed, failed } = this;
    this.pinned = new Pane({ changed: this.refined, failed }, this.painter.budget);
    this.current = new Pane({ changed: this.refined, failed }, this.painter.budget);
    this.input = new Input(this.canvas, {
      rig: () => this.rig,
      moved: changed,
      hovered: () => this.read(),
      floorIn: (pane) => this.floorIn(pane),
      isBrushing: () => this.sketch.hand.isBrushing,
    });
    this.hud = new Hud(root, {
      changed,
      reset: () => this.reset(),
      goTo: (...place) => void this.goTo(...place),
      visit: (sight) => this.visit(sight),
    });
    this.hud.playing = !this.painter.slow && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    new ResizeObserver(changed).observe(this.canvas);
    this.canvas.addEventListener("webglcontextrestored", changed);
  }

  show({ terrain, pinned, overlay, pinnedOverlay, handles }: Scene): void {
    const world = new World(terrain);
    if (!this.rig?.world.equals(world)) {
      this.rig = new Rig(world, (place) => this.floor(place));
      this.framed = false;
      this.hud.setWorld(world);
    }
    this.current.want(terrain, overlay);
    this.pinned.want(pinned, pinnedOverlay);
    this.sketch.show(handles);
    this.progress = null;
    this.changed();
  }

  setVisible(visible: boolean): void {
    this.visible = visible;
    this.progress = null;
    if (visible) return this.changed();
    this.input.leave();
    for (const pane of [this.pinned, this.current]) pane.rest();
  }

  middle(): Pair | null {
    const place = this.rig && (this.rig.pick(0, 0) ?? this.rig.eye);
    return place && [place.x, place.y];
  }

  scale(): number | null {
    return this.sketch.scale;
  }

  private get panes(): Pane[] {
    return [this.pinned, this.current].filter((pane) => pane.shown);
  }

  /** A wireframe is of the tiles, which do not move. */
  private get drawn(): Drawn[] {
    return this.panes.map(({ shown, swell }) => ({ land: shown!, swell: this.hud.wireframe ? undefined : swell }));
  }

  private readonly changed = (): void => {
    this.urgent = true;
    this.changedAt = performance.now();
    this.refined();
  };

  private readonly refined = (): void => {
    this.stale = true;
    this.canvas.ariaBusy = "true";
    this.schedule();
  };

  private readonly failed = (land: Land, error: unknown): void => {
    if (land.terrain.loop) this.hud.playing = false;
    this.host.showFailure(land.terrain, error);
    this.changed();
  };

  private schedule(): void {
    if (this.scheduled || !this.visible) return;
    this.scheduled = true;
    requestAnimationFrame((now) => {
      this.scheduled = false;
      if (this.visible && this.rig && this.canvas.clientWidth > 0 && this.canvas.clientHeight > 0)
        this.tick(this.rig, now);
    });
  }

  /** The highest ground of those in sight. */
  private floor(place: Place, heightOf = (land: Land) => land.heightAt(place)): number | undefined {
    const heights = this.panes.flatMap(({ shown, swell }) => {
      const height = heightOf(shown!);
      return height === undefined ? [] : swell?.moment ? shown!.survey!.high : height;
    });
    return heights.length > 0 ? Math.max(...heights) : undefined;
  }

  private floorIn(pane: number): Floor {
    const drawn = this.drawn.at(pane);
    return (place) => drawn && surfaceAt(drawn, place);
  }

  private tick(rig: Rig, now: number): void {
    const seconds = Math.min((now - this.tickedAt) / 1000, 0.25);
    this.tickedAt = now;
    this.input.fly();
    this.follow(rig);
    const { current, hud, painter } = this;
    if (!current.shown?.world.equals(rig.world)) return this.report("waiting");

    const lands = this.panes.map((pane) => pane.shown!);
    const water = lands.some((land) => land.terrain.loop || land.patches.some((patch) => patch.tile.wet));
    if (hud.playing && water && rig.clearance < RIPPLES_SEEN_FROM) {
      this.seconds += seconds;
      for (const pane of this.panes) pane.play(seconds, this.failed);
      this.stale = this.urgent = true;
      this.changedAt = now;
      this.schedule();
    }

    const settled = !current.next && !this.pinned.next && lands.every((land) => land.settled);
    const planted = this.panes.every(({ scatter }) => scatter?.settled ?? true);
    const draft = painter.slow && (!settled || !planted || now - this.changedAt < CALM_MILLISECONDS);
    const complete = settled && this.panes.every((pane) => pane.furnished);
    if (painter.isBusy() || (this.stale && !this.urgent && !complete && painter.tired)) return this.schedule();
    if (this.stale || (this.drafted && !draft)) this.draw(rig, draft, water);
    if (settled && (this.drafted || painter.isBusy())) this.schedule();
    else if (complete) this.canvas.ariaBusy = "false";
    this.report(current.next ? "waiting" : complete ? "final" : "coarse");
  }

  /** Brings newer lands into sight, and tells each land where the camera is. */
  private follow(rig: Rig): void {
    const panes = [this.pinned, this.current];
    for (const pane of panes) this.urgent = pane.promote() || this.urgent;
    const width = this.canvas.clientWidth / (this.pinned.shown ? 2 : 1);
    const resized = width !== rig.width || this.canvas.clientHeight !== rig.height;
    Object.assign(rig, { width, height: this.canvas.clientHeight });
    if (resized && rig.atHome) this.framed = false;
    if (!this.current.next && !this.framed) this.reset();
    for (const { shown, next } of panes) {
      if (next) next.aim(rig.lens(rig.above((place) => next.heightAt(place))));
      else shown?.aim(rig.lens(rig.eye));
    }
    for (const pane of panes) if (!pane.next) pane.furnish(rig.lens(rig.eye));
  }

  private draw(rig: Rig, draft: boolean, water: boolean): void {
    const { hud, painter, panes } = this;
    // Triangles that are still morphing, or that a draft skips, may stand above the ground that the rig knows.
    const { eye: wanted } = rig;
    const drawn = this.floor(wanted, (land) => {
      const patch = land.patchAt(wanted);
      return patch?.tile.heightAt(wanted.x, wanted.y, painter.stride(land, draft), patch.morphs[4]);
    });
    const eye: Pose = { ...wanted, height: Math.max(wanted.height, (drawn ?? -Infinity) + EYE_HEIGHT / 2) };
    const { sun, wireframe } = hud;
    const pictured = panes.map(({ shown, swell, city, scatter }) => ({ land: shown!, swell, city, scatter }));
    const palette = sharedPalette(pictured.map(({ land }) => land.survey!));
    painter.draw({ panes: pictured, palette, eye, lens: rig.lens(eye), sun, wireframe, seconds: this.seconds, draft });
    this.stale = this.urgent = false;
    this.drafted = draft;

    const levels = this.current.shown!.patches.map((patch) => patch.level);
    hud.show({ clearance: rig.clearance, levels, water, panes: panes.length });
    const credits = panes.flatMap(({ city }) => city?.about?.credits ?? []);
    hud.showCities(this.current.city?.about?.sights, credits);
    const { terrain, field } = this.current.shown!;
    if (field && palette.scale && !wireframe) hud.legend.show(terrain, field, palette.scale);
    else hud.legend.hide();
    this.read();
    const { offsetLeft, offsetTop, clientWidth } = this.canvas;
    const box = { left: offsetLeft + clientWidth - rig.width, top: offsetTop, width: rig.width, height: rig.height };
    for (const [side, pixels] of Object.entries(box)) this.sketch.element.style.setProperty(side, `${pixels}px`);
    this.sketch.draw();
    this.canvas.dataset.eye = [eye.x, eye.y, eye.height].join();
    this.canvas.dataset.level = String(this.current.shown!.deepest);
    this.canvas.dataset.buildings = String(this.current.city?.buildings ?? 0);
    this.canvas.dataset.instances = String(wireframe ? 0 : (this.current.scatter?.drawn ?? 0));
  }

  private report(progress: Progress): void {
    if (progress !== this.progress) this.host.showProgress((this.progress = progress));
  }

  private reset(): void {
    const survey = this.current.shown?.survey;
    if (!survey) return;
    this.rig?.reset(...survey.framed);
    this.framed = true;
    this.changed();
  }

  private async goTo(x: number, y: number, height: number | null): Promise<void> {
    const terrain = (this.current.next ?? this.current.shown)?.terrain;
    if (!terrain) return;
    const { rig } = this;
    try {
      rig?.goTo({ x, y, height: await getGround(terrain.id, x, y) }, height);
      this.changed();
    } catch (error) {
      if (!isCancelled(error)) this.host.showFailure(terrain, error);
    }
  }

  private visit({ x, y, height, radius }: Sight): void {
    this.rig?.visit({ x, y, height }, radius);
    this.changed();
  }

  private read(): void {
    const { pointer } = this.input;
    const place = pointer && this.rig!.pick(...pointer.point, this.floorIn(pointer.pane));
    const isOnLand = place && pointer.pane < this.panes.length;
    this.host.showReadout(isOnLand ? readoutOf(this.drawn, pointer.pane, place) : "");
  }
}

export function createFlightView(element: HTMLElement, host: ViewHost): View {
  const root = element.appendChild(make("div", { class: "flight" }));
  if (make("canvas").getContext("webgl2")) return new FlightView(root, host);
  root.append(make("p", {}, "The 3D view needs WebGL 2, which this browser does not offer. The map works without it."));
  return { show: () => host.showProgress("final"), setVisible: () => {}, middle: () => null, scale: () => null };
}
