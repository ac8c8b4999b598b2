// The middle of the page: the views, what is laid over them, and the status line.
import type { Pair, Terrain } from "../api/types.ts";
import { Tools } from "../panels/tools.ts";
import { holdsLayers, isPlanet, nameOf, opName, tableAt, VARIABLES } from "../recipe/document.ts";
import { parametersOf } from "../recipe/parameters.ts";
import { type Handles, handlesOf, withHandles } from "../recipe/places.ts";
import { resolvedValues } from "../recipe/references.ts";
import { setThrough, variableParameters } from "../recipe/variables.ts";
import { describe, faultOf, type Editor } from "../state/editor.ts";
import { Pin } from "../state/pin.ts";
import type { Preview } from "../state/preview.ts";
import { Toolbox } from "../state/toolbox.ts";
import { createFlightView } from "../views/flight/index.ts";
import { createMapView } from "../views/map/index.ts";
import type { Scene, View, ViewHost } from "../views/view.ts";
import { button, icon, make } from "../widgets/dom.ts";
import { createTabs } from "../widgets/tabs.ts";
import { OverlayMenu } from "./overlays.ts";

const VIEWS = { "3D": createFlightView, Map: createMapView };
type ViewName = keyof typeof VIEWS;

const STATES = { waiting: "Computing…", coarse: "Refining…", final: "Up to date", error: "Not up to date" };

/** A view is made when it is first looked at. */
interface Pane {
  element: HTMLElement;
  view?: View;
  scene?: Scene;
  progress: "waiting" | "coarse" | "final";
}

function summaryOf({ planet, horizon, extent, columns, rows }: Terrain): string {
  const length = (metres: number) =>
    metres < 1000 ? `${+metres.toPrecision(4)} m` : `${+(metres / 1000).toPrecision(4)} km`;
  if (planet) return `A planet of radius ${length(planet[0])}`;
  const kind = horizon ? "Endless; default window " : "";
  return `${kind}${extent.size.map(length).join(" × ")}, ${columns} × ${rows} samples`;
}

export class Stage {
  readonly element: HTMLElement;
  readonly status: HTMLElement;
  readonly tools: Tools;
  private readonly toolbox: Toolbox;
  private readonly editor: Editor;
  private readonly preview: Preview;
  private readonly panes: Record<ViewName, Pane>;
  private readonly tabs;
  private readonly pin: Pin;

  private readonly overlays: OverlayMenu;
  private readonly pinButton = button({ title: "Keep this version beside the next ones" }, () => this.togglePin());
  private readonly soloName = make("span");
  private readonly solo = button(
    { class: "button solo", "aria-pressed": true, title: "Show all the layers again" },
    () => this.editor.update({ solo: false }),
    this.soloName,
    icon("close"),
  );
  private readonly state = make("span", { class: "state", role: "status" });
  private readonly readout = make("span", { class: "readout" });
  private readonly summary = make("span", { class: "extent" });

  constructor(editor: Editor, preview: Preview, banner: HTMLElement) {
    [this.editor, this.preview] = [editor, preview];
    const pane = (): Pane => ({ element: make("div", { class: "pane" }), progress: "waiting" });
    this.panes = { "3D": pane(), Map: pane() };
    this.tabs = createTabs("View", { "3D": this.panes["3D"].element, Map: this.panes.Map.element }, () => {
      for (const [name, { view }] of Object.entries(this.panes)) view?.setVisible(name === this.tabs.chosen());
      this.readout.textContent = "";
      this.refresh();
    });
    this.toolbox = new Toolbox(editor);
    this.tools = new Tools(editor, this.toolbox, () => this.panes[this.tabs.chosen()].view?.scale() ?? null);
    this.pin = new Pin(editor);
    this.overlays = new OverlayMenu(editor, () => this.refresh());
    const overlay = make("label", { class: "toolbar overlay" }, "Overlay", this.overlays.element);
    this.element = make(
      "main",
      { class: "stage" },
      make("div", { class: "toolbar bar" }, this.tabs.element, this.solo, overlay, this.pinButton),
      make("div", { class: "panes" }, this.panes["3D"].element, this.panes.Map.element, this.tools.bar, banner),
    );
    this.status = make("footer", { class: "status" }, this.state, this.readout, this.summary);
    editor.subscribe(() => this.refresh());
  }

  showMap(): void {
    this.tabs.choose("Map");
  }

  /** The place in the middle of the view that is shown. */
  middle(): Pair | null {
    return this.panes[this.tabs.chosen()].view?.middle() ?? null;
  }

  private togglePin(): void {
    if (this.pin.isSet) this.pin.clear();
    else this.pin.set(this.editor.terrain!, this.preview.shownText);
  }

  private handles(): Handles[] {
    const { recipe, selection, session, terrain } = this.editor;
    if (isPlanet(recipe) && !terrain?.planet) return []; // A piece is in metres, and its places in degrees.
    const table = tableAt(recipe, selection);
    if (table?.stack === VARIABLES.stack) return handlesOf(variableParameters(recipe, session), table.values);
    if (!table || !(holdsLayers(table.stack) || table.stack === "city")) return [];
    return handlesOf(parametersOf(session, selection, table), resolvedValues(recipe, table.values));
  }

  private moveHandles(handles: Handles, done: boolean): void {
    const { editor } = this;
    const { recipe, selection, surroundings } = editor;
    const { key } = handles;
    const old = resolvedValues(recipe, tableAt(recipe, selection)?.values ?? []).get(key);
    if (old === undefined) return;
    const value = withHandles(old, handles, surroundings.extent, surroundings.planet);
    editor.edit((text) => setThrough(text, selection, key, value), {
      gesture: { name: `handles ${key}`, kind: "drag" },
    });
    if (done) editor.endGesture();
  }

  private hostFor(pane: Pane): ViewHost {
    // A view may answer from within show(), while the page is being refreshed.
    const soon = queueMicrotask.bind(window);
    return {
      toolbox: this.toolbox,
      moveHandles: (handles, done) => this.moveHandles(handles, done),
      isWaiting: () => this.element.dataset.state === "waiting",
      showReadout: (text) => (this.readout.textContent = text),
      showProgress: (progress) => {
        pane.progress = progress;
        this.showState();
        if (progress !== "waiting") soon(() => this.preview.drawn());
      },
      showFailure: (terrain, error) => {
        soon(() => this.pin.failed(terrain, error));
        soon(() => this.preview.failed(terrain, error));
      },
    };
  }

  private showScene(terrain: Terrain): void {
    const name = this.tabs.chosen();
    const pane = this.panes[name];
    // A flat world and a planet cannot be seen from one place.
    const pinned = !terrain.planet === !this.pin.terrain?.planet ? this.pin.terrain : null;
    const [overlay, pinnedOverlay] = [terrain, pinned].map((each) => this.overlays.overlayOf(each));
    const scene = { terrain, pinned, overlay, pinnedOverlay, handles: this.handles() };
    const old = pane.scene;
    if (old?.terrain === terrain && JSON.stringify(old) === JSON.stringify(scene)) return;
    if (old?.terrain.id !== terrain.id) pane.progress = "waiting";
    pane.scene = scene;
    try {
      if (!pane.view) {
        pane.view = VIEWS[name](pane.element, this.hostFor(pane));
        pane.view.setVisible(true);
      }
    } catch (error) {
      const words = `This view cannot start in this browser. ${describe(faultOf(error))}`;
      pane.element.replaceChildren(make("p", { class: "empty" }, words));
      pane.progress = "final";
    }
    pane.view?.show(scene);
  }

  private showState(): void {
    const { problem, offline, terrain } = this.editor;
    const { progress } = this.panes[this.tabs.chosen()];
    const state = offline ? "error" : this.preview.isBehind ? "waiting" : problem ? "error" : progress;
    if (this.status.dataset.state !== state) this.state.textContent = STATES[state];
    Object.assign(this.status.dataset, { state, terrain: terrain?.id ?? "" });
    const isNew = this.element.dataset.state !== state;
    this.element.dataset.state = state;
    const { pending } = this.toolbox;
    if (isNew && pending.length > 0)
      this.toolbox.update({ pending: state === "final" || state === "error" ? [] : pending });
  }

  private refresh(): void {
    const { file, terrain, recipe, selection, solo } = this.editor;
    if (!file) return;
    this.overlays.refresh();
    this.pinButton.textContent = this.pin.isSet ? "Unpin" : "Pin to compare";
    this.pinButton.ariaPressed = String(this.pin.isSet);
    this.pinButton.disabled = !terrain && !this.pin.isSet;
    const layer = tableAt(recipe, selection);
    this.solo.hidden = !solo;
    if (solo && layer) this.soloName.textContent = `Solo: ${nameOf(layer) || opName(layer)}`;
    this.summary.textContent = terrain && summaryOf(terrain);
    if (terrain) this.showScene(terrain);
    this.showState();
  }
}
