// The controls and labels that float over the 3D view.
import "./flight.css";

import { boundsOf } from "../../api/bounds.ts";
import type { Sight } from "../../api/types.ts";
import { button, make } from "../../widgets/dom.ts";
import { createLegend } from "../ramp.ts";
import { levelColor } from "./painter.ts";
import type { Bearing, World } from "./world.ts";

export interface HudEvents {
  changed(): void;
  reset(): void;
  goTo(x: number, y: number, height: number | null): void;
  visit(sight: Sight): void;
}

const tool = (text: string, title: string, action: () => void) => button({ title }, action, text);

function formatLength(metres: number): string {
  const [value, unit] = metres < 10_000 ? [metres, "m"] : [metres / 1000, "km"];
  return `${value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 })} ${unit}`;
}

export class Hud {
  readonly legend = createLegend();
  private readonly heading = make("input", { type: "range", min: "0", max: "360", value: "245" });
  private readonly pitch = make("input", { type: "range", min: "1", max: "89", value: "28" });
  private readonly places = [0, 1].map(() => make("input", { type: "number", step: "any", required: true }));
  private readonly placeNames = [0, 1].map(() => make("span"));
  private readonly wireButton: HTMLButtonElement;
  private readonly playButton: HTMLButtonElement;
  private readonly altitude = make("span");
  private readonly levels = make("span", { class: "flight-levels" });
  private readonly hint = make(
    "div",
    { class: "hud flight-hint" },
    "Drag to orbit · Right-drag to pan · Scroll to zoom · W A S D Q E to fly",
  );
  private readonly panes = make(
    "div",
    { class: "flight-panes", hidden: true },
    ...["Pinned", "Current"].map((name) => make("div", {}, make("span", { class: "hud" }, name))),
  );
  private readonly sights = make("div", {
    class: "flight-sights",
    role: "group",
    "aria-label": "Cities",
    hidden: true,
  });
  private readonly credits = make("div", { class: "hud flight-credits" });
  private readonly events: HudEvents;
  private listed: Sight[] | undefined;
  private isPlaying = false;

  constructor(element: HTMLElement, events: HudEvents) {
    this.events = events;
    const height = make("input", { type: "number", step: "any", min: "0", placeholder: "optional" });
    const labelled = (name: Node | string, input: HTMLElement) => make("label", {}, name, input);
    const sunPanel = make("form");
    sunPanel.oninput = events.changed;
    sunPanel.append(labelled("Sun direction", this.heading), labelled("Sun height", this.pitch));
    const goPanel = make(
      "form",
      {},
      this.sights,
      ...this.places.map((input, index) => labelled(this.placeNames[index], input)),
      labelled("Metres above ground", height),
      make("button", { class: "button primary" }, "Go"),
    );
    goPanel.onsubmit = (event) => {
      event.preventDefault();
      events.goTo(
        this.places[0].valueAsNumber,
        this.places[1].valueAsNumber,
        height.value ? height.valueAsNumber : null,
      );
    };

    const panels = [goPanel, sunPanel];
    const open = (chosen: HTMLElement | null) =>
      panels.forEach((panel, index) => {
        panel.hidden = panel !== chosen;
        openers[index].ariaExpanded = String(panel === chosen);
        if (panel === chosen) panel.querySelector<HTMLElement>("button, input")!.focus();
      });
    const openers = [
      tool("Go to", "Go to a city or a place", () => open(goPanel.hidden ? goPanel : null)),
      tool("Sun", "Move the sun", () => open(sunPanel.hidden ? sunPanel : null)),
    ];
    panels.forEach((panel, index) => {
      panel.className = "hud flight-panel";
      panel.onkeydown = (event) => {
        if (event.key !== "Escape") return;
        open(null);
        openers[index].focus();
      };
    });
    open(null);

    this.wireButton = tool("Wireframe", "Show the levels of detail", () => {
      this.wireButton.ariaPressed = String(!this.wireframe);
      events.changed();
    });
    this.wireButton.ariaPressed = "false";
    this.playButton = tool("Play water", "Play or pause the water", () => {
      this.playing = !this.playing;
      events.changed();
    });
    const reset = tool("Reset view", "Show the whole world", events.reset);
    const tools = make(
      "div",
      { class: "hud toolbar flight-tools" },
      this.playButton,
      this.wireButton,
      ...openers,
      reset,
    );
    element.append(
      this.panes,
      make("div", { class: "flight-top" }, tools, ...panels),
      make(
        "div",
        { class: "flight-corner" },
        this.credits,
        make("div", { class: "hud flight-status" }, this.altitude, this.levels),
      ),
      this.hint,
      this.legend.element,
    );
  }

  get sun(): Bearing {
    return { heading: this.heading.valueAsNumber, pitch: this.pitch.valueAsNumber };
  }

  get wireframe(): boolean {
    return this.wireButton.ariaPressed === "true";
  }

  get playing(): boolean {
    return this.isPlaying;
  }

  set playing(playing: boolean) {
    this.isPlaying = playing;
    this.playButton.textContent = playing ? "Pause water" : "Play water";
  }

  setWorld(world: World): void {
    const { planet, extent } = world;
    const bounds = boundsOf(world);
    this.places.forEach((input, axis) => {
      const [low, size] = [bounds.origin[axis], bounds.size[axis]];
      this.placeNames[axis].textContent = (planet ? ["Longitude", "Latitude"] : ["x, metres east", "y, metres north"])[
        axis
      ];
      Object.assign(input, { min: low, max: low + size, value: extent.origin[axis] + extent.size[axis] / 2 });
    });
  }

  showCities(sights: Sight[] | undefined, credits: string[]): void {
    const text = [...new Set(credits)].join(" · ");
    if (text !== this.credits.textContent) this.credits.textContent = text;
    if (sights === this.listed) return;
    this.listed = sights;
    this.sights.hidden = !sights?.length;
    const entries = (sights ?? []).map((sight) => {
      const name = /^\d+$/.test(sight.name) ? `City ${sight.name}` : sight.name;
      return tool(name, `Go to ${name}`, () => this.events.visit(sight));
    });
    this.sights.replaceChildren(...entries);
  }

  show(state: { clearance: number; levels: number[]; water: boolean; panes: number }): void {
    this.altitude.textContent = `${formatLength(state.clearance)} above ground`;
    this.playButton.hidden = !state.water;
    this.panes.hidden = state.panes < 2;
    const levels = this.wireframe ? [...new Set(state.levels)].sort((a, b) => a - b) : [];
    const chips = levels.map((level) => {
      const chip = make("b", {}, String(level));
      chip.style.background = levelColor(level);
      return chip;
    });
    this.levels.replaceChildren(...(chips.length > 0 ? ["Levels", ...chips] : []));
  }
}
