// The land from above: one pane, or two under the same pan and zoom.
import { boundsOf } from "../../api/bounds.ts";
import type { Extent, Pair } from "../../api/types.ts";
import { button, make } from "../../widgets/dom.ts";
import { pointIn } from "../input.ts";
import { createLegend } from "../ramp.ts";
import { HandleLayer } from "../sketch/handles.ts";
import { Sketch } from "../sketch/index.ts";
import type { Scene, View, ViewHost } from "../view.ts";
import { Frame, nearestIn } from "./frame.ts";
import { followGestures } from "./gestures.ts";
import "./map.css";
import { between, formatLength, metresPerUnit, roundStep } from "../../api/measures.ts";
import { Profile } from "./profile.ts";
import { Readout } from "./readout.ts";
import { sharedLook } from "./relief.ts";
import { Sheet } from "./sheet.ts";
import { freshContext, themeColor } from "../surface.ts";

interface Pane {
  element: HTMLElement;
  canvas: HTMLCanvasElement;
  sheet: Sheet;
}

const tool = (text: string, label: string, act: () => void) => button({ "aria-label": label, title: label }, act, text);

class MapView implements View {
  private scene: Scene | null = null;
  private visible = true;
  private drawing = 0;
  private progress = "";
  private readonly frame = new Frame();
  private readonly current = this.createPane("Current", "Map");
  private readonly pinned = this.createPane("Pinned", "Map of the pinned version");
  private readonly legend = createLegend();
  private readonly scaleBar = make("div");
  private readonly sketch: Sketch;
  private readonly readout = new Readout(this.frame, (text) => this.host.showReadout(text));
  private cursor: { sheet: Sheet; spot: Pair } | null = null;

  /** The ends of the profile. */
  private section: Pair[] | null = null;
  private readonly sectionEnds = new HandleLayer(this.frame, ({ points }) => this.setSection(points));
  private readonly profile = new Profile(
    () => this.toggleProfile(),
    () => this.redraw(),
  );
  private readonly profileButton = tool("Profile", "Profile along a line", () => this.toggleProfile());
  private readonly root = make("div", { class: "map" });

  constructor(
    parent: HTMLElement,
    private readonly host: ViewHost,
  ) {
    const { frame } = this;
    const reframe = (change: () => void) => () => {
      change();
      this.update();
    };
    const zoom = (factor: number) => reframe(() => frame.move(frame.middle, frame.middle, factor));
    const tools = make(
      "div",
      { class: "hud toolbar map-tools", role: "group", "aria-label": "Map tools" },
      this.profileButton,
      tool("−", "Zoom out", zoom(0.5)),
      tool("+", "Zoom in", zoom(2)),
      tool(
        "Fit",
        "Fit the whole world",
        reframe(() => frame.fit()),
      ),
    );
    const scale = make("div", { class: "hud map-scale" }, this.scaleBar);
    const footer = make("div", { class: "map-footer" }, scale, this.legend.element, this.profile.element);
    this.sectionEnds.element.classList.add("map-section");
    this.sketch = new Sketch(this.current.canvas, frame, host);
    this.current.element.append(this.sketch.element, this.sectionEnds.element);
    this.root.append(this.pinned.element, this.current.element, tools, footer);
    this.root.onkeydown = (event) => {
      if (event.key === "Escape" && this.section) this.toggleProfile();
    };
    this.pinned.element.hidden = true;
    parent.append(this.root);
    this.setSection(null);

    // The device's pixels change with the browser's zoom or the screen, and the CSS size need not.
    new ResizeObserver(() => {
      this.update();
      this.draw();
    }).observe(this.current.canvas);
    addEventListener("resize", () => this.update());
  }

  show(scene: Scene): void {
    if (JSON.stringify(scene.terrain.extent) !== JSON.stringify(this.scene?.terrain.extent)) this.setSection(null);
    if (scene.terrain !== this.scene?.terrain) this.progress = "";
    this.scene = scene;
    this.frame.setWorld(scene.terrain);
    this.pinned.element.hidden = !scene.pinned;
    if (!scene.pinned) this.pinned.sheet.clear();

    this.sketch.show(scene.handles);
    this.update();
  }

  middle(): Pair | null {
    return this.scene ? this.frame.toWorld(this.frame.middle) : null;
  }

  scale(): number | null {
    return this.sketch.scale;
  }

  setVisible(visible: boolean): void {
    [this.visible, this.progress] = [visible, ""];
    if (visible) return this.update();
    this.cursor = null;
    this.readout.clear();
    this.profile.hide();
    for (const { sheet } of [this.current, this.pinned]) sheet.stop();
  }

  private createPane(caption: string, label: string): Pane {
    const help = `${label}. Arrow keys pan, plus and minus zoom, and Home fits the world.`;
    const canvas = make("canvas", { tabindex: 0, role: "application", "aria-label": help });
    const pane = make("div", { class: "map-pane" }, canvas, make("span", { class: "hud" }, caption));
    const sheet = new Sheet(
      this.frame,
      () => this.redraw(),
      (terrain, error) => this.host.showFailure(terrain, error),
    );
    followGestures(
      canvas,
      this.frame,
      () => this.update(),
      (event) => {
        if (this.sketch.hand.isBrushing) return () => {};
        if (event.button !== 0 || !(this.section || event.shiftKey)) return null;
        const start = this.placeInWorld(pointIn(canvas, event));
        return (to) => this.setSection([start, this.placeInWorld(to)]);
      },
    );
    // A fitted map makes room for a profile only once its line is drawn.
    canvas.addEventListener("lostpointercapture", () => this.update());
    pane.onpointermove = pane.onpointerleave = (event) => {
      this.cursor = event.type === "pointerleave" ? null : { sheet, spot: pointIn(canvas, event) };
      this.read();
    };
    return { element: pane, canvas, sheet };
  }

  private placeInWorld(spot: Pair): Pair {
    const place = this.frame.toWorld(spot);
    return this.scene ? nearestIn(boundsOf(this.scene.terrain), place) : place;
  }

  /** It opens with a line across the view, so that the keyboard has ends to move. */
  private toggleProfile(): void {
    const { width, height } = this.frame;
    const [west, east] = [0, width].map((left) => this.placeInWorld([left, height * 0.42]));
    if (this.profile.element.contains(document.activeElement)) this.profileButton.focus();
    this.setSection(this.section ? null : [between(west, east, 0.1), between(west, east, 0.9)]);
    // The first drawing gives the profile the height that a fitted map then makes room for.
    this.draw();
    this.update();
    this.draw();
  }

  private setSection(ends: Pair[] | null): void {
    this.section = ends;
    this.sectionEnds.show({ key: "End of the profile", points: ends ?? [], joined: false });
    this.profileButton.ariaPressed = String(ends !== null);
    this.root.classList.toggle("profiling", ends !== null);
    this.redraw();
  }

  private update(): void {
    const { clientWidth, clientHeight } = this.current.canvas;
    if (!this.scene || !this.visible || clientWidth === 0 || clientHeight === 0) return;
    this.frame.resize(clientWidth, clientHeight, this.profile.element.offsetHeight);
    const { terrain, overlay, pinned, pinnedOverlay } = this.scene;
    this.current.sheet.ask(terrain, overlay);
    if (pinned) this.pinned.sheet.ask(pinned, pinnedOverlay);
    this.report();
    this.redraw();
  }

  private report(): void {
    const { state } = this.current.sheet;
    const progress = state === "final" && this.pinned.sheet.state !== "final" ? "coarse" : state;
    if (progress !== this.progress) this.host.showProgress(progress);
    this.progress = progress;
  }

  private read(): void {
    if (this.cursor) this.readout.show(this.cursor.sheet, this.cursor.spot);
    else this.readout.clear();
  }

  private redraw(): void {
    this.drawing ||= requestAnimationFrame(() => {
      this.drawing = 0;
      this.draw();
    });
  }

  private draw(): void {
    if (!this.scene || !this.visible || this.frame.width === 0) return;
    const panes = this.scene.pinned ? [this.current, this.pinned] : [this.current];
    const { drawn } = this.current.sheet;
    const sources = panes.flatMap(({ sheet }) =>
      sheet.drawn ? [{ terrain: sheet.drawn.terrain, samplesAt: (place: Pair) => sheet.samplesAt(place) }] : [],
    );
    if (this.section && drawn) this.profile.show(this.section, sources);
    else this.profile.hide();
    this.profile.draw();

    const look = drawn && sharedLook(drawn.look, this.pinned.sheet.drawn?.look);
    for (const pane of panes) {
      const context = freshContext(pane.canvas);
      if (look) pane.sheet.draw(context, look);
      if (this.scene.terrain.horizon) this.drawWindow(context, this.scene.terrain.extent);
      if (this.section) this.drawLine(context, this.section, "text", 1.5);
      if (this.profile.marked) this.drawLine(context, [this.profile.marked], "accent", 9);
    }
    this.sectionEnds.place();
    this.sketch.draw();
    if (drawn?.field && look?.scale) this.legend.show(drawn.terrain, drawn.field, look.scale);
    else this.legend.hide();

    const pixel = this.frame.pixel[0] * metresPerUnit(this.scene.terrain, this.frame.toWorld(this.frame.middle)[1])[0];
    const length = roundStep(pixel * 130);
    this.scaleBar.style.width = `${length / pixel}px`;
    this.scaleBar.textContent = formatLength(length);
    this.read();
    this.report();
  }

  /** An endless world's default window, which is what an export holds unless it is given another. */
  private drawWindow(context: CanvasRenderingContext2D, extent: Extent): void {
    Object.assign(context, { strokeStyle: "#0006", lineWidth: 3 }).strokeRect(...this.frame.rectangle(extent));
    Object.assign(context, { strokeStyle: "#fffc", lineWidth: 1 }).strokeRect(...this.frame.rectangle(extent));
  }

  /** With a dark edge, so that it shows on snow. One place is a dot. */
  private drawLine(context: CanvasRenderingContext2D, places: Pair[], color: string, width: number): void {
    context.beginPath();
    for (const place of places) context.lineTo(...this.frame.toScreen(place));
    if (places.length === 1) context.rect(...this.frame.toScreen(places[0]), 0.01, 0.01);
    Object.assign(context, { strokeStyle: "#000a", lineWidth: width + 2 }).stroke();
    Object.assign(context, { strokeStyle: themeColor(color), lineWidth: width }).stroke();
  }
}

export function createMapView(parent: HTMLElement, host: ViewHost): View {
  return new MapView(parent, host);
}
