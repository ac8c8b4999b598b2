// The bar of tools over the views, the settings of the one in hand, and their keys.
import { formatLength } from "../api/measures.ts";
import { fieldNames, fieldStack, hasCover, opName, tablesOf } from "../recipe/document.ts";
import { type Canvas, isEroded, useOf } from "../recipe/drawing.ts";
import { freeName, takenNames } from "../recipe/names.ts";
import { inMetres, readQuantity } from "../recipe/quantity.ts";
import { plainParameter } from "../recipe/variables.ts";
import type { Editor } from "../state/editor.ts";
import { type Kind, KINDS, RADII, type Tool, type Toolbox } from "../state/toolbox.ts";
import { button, iconButton, make, rebuilder, titleOf } from "../widgets/dom.ts";
import { createNumber, type NumberBinding } from "./number.ts";
import { type Choice, pick } from "./picker.ts";

const CORNERS = "Click each point. Enter or a double click finishes, Backspace takes one back, and Escape cancels.";
const BRUSHING = "[ and ] set the size, and { and } the strength. Hold Space to move the view.";

/** The 3D view flies by W, A, S, D, Q and E. */
const TOOLS: Record<Tool, { label: string; key: string; hint: string }> = {
  select: { label: "Move the view and points", key: "V", hint: "" },
  line: { label: "Draw a line", key: "L", hint: CORNERS },
  polygon: { label: "Draw a polygon", key: "P", hint: CORNERS },
  raise: { label: "Raise the ground", key: "R", hint: `Drag over the land; Alt lowers. ${BRUSHING}` },
  lower: { label: "Lower the ground", key: "F", hint: `Drag over the land; Alt raises. ${BRUSHING}` },
  smooth: { label: "Smooth the ground", key: "M", hint: `Drag over the land. ${BRUSHING}` },
  paint: { label: "Paint a mask", key: "B", hint: `Drag over the land; Alt erases. ${BRUSHING}` },
};

const FIRST_RADIUS_PIXELS = 32;

function canvasChoices({ recipe }: Editor): Choice<Canvas>[] {
  const isDrawn = (field: string) =>
    tablesOf(recipe, fieldStack(field)).some((step) => opName(step) === "strokes" || step.values.has("points"));
  const old = (group: string, fields: string[], summary: string) =>
    fields.map((field) => ({ group, name: field, summary, value: { field, use: useOf(recipe, field) } }));
  const fresh = (name: string, use: Canvas["use"], summary: string) => {
    const field = freeName(takenNames(recipe, "layer"), use ?? "painted");
    return { group: "Start a new one", name, summary, value: { field, use } };
  };
  const fields = fieldNames(recipe);
  return [
    ...old("Go on with", fields.filter(isDrawn), "A painted field"),
    fresh("Forest", "forest", "Trees grow where you paint"),
    ...(hasCover(recipe) ? [fresh("Clearing", "clearing", "Ground cover's forest keeps off where you paint")] : []),
    fresh("Mask", null, "A field for any layer, material or scatter to use"),
    ...old(
      "Paint over",
      fields.filter((field) => !isDrawn(field)),
      "A field",
    ),
  ];
}

export class Tools {
  readonly bar = make("div", {
    class: "hud tool-bar",
    role: "toolbar",
    "aria-label": "Tools",
    "aria-orientation": "vertical",
  });
  readonly settings = make("section", { class: "inspector tool-settings", "aria-label": "Tool", hidden: true });
  private readonly fill = rebuilder(this.settings);
  private readonly buttons = new Map<Tool, HTMLButtonElement>();
  private refreshers: (() => void)[] = [];

  /** `scale` gives the metres in a pixel of the view. */
  constructor(
    private readonly editor: Editor,
    private readonly toolbox: Toolbox,
    private readonly scale: () => number | null,
  ) {
    for (const tool of Object.keys(TOOLS) as Tool[]) {
      const { label, key } = TOOLS[tool];
      const element = iconButton(tool, label, () => this.take(tool), { "aria-keyshortcuts": key });
      this.buttons.set(tool, this.bar.appendChild(element));
    }
    toolbox.subscribe(() => this.refresh());
    addEventListener("keydown", (event) => this.press(event));
  }

  /** Takes back the last corner of a line that is being drawn, and says whether there was one. */
  takeBack(): boolean {
    const { corners } = this.toolbox;
    if (corners.length > 0) this.toolbox.update({ corners: corners.slice(0, -1) });
    return corners.length > 0;
  }

  private async take(tool: Tool): Promise<void> {
    const { toolbox, editor } = this;
    if (toolbox.hindrance) return;
    const isAnother = tool !== toolbox.tool;
    toolbox.update({ tool, corners: isAnother ? [] : toolbox.corners });
    if (toolbox.brush && toolbox.radius === 0) {
      const { extent, planet } = editor.terrain!;
      const pixel = this.scale() ?? (planet?.[0] ?? extent.size[0]) / 800;
      toolbox.setRadius(Number((FIRST_RADIUS_PIXELS * pixel).toPrecision(1)));
    }
    await this.ensureCanvas();
  }

  private async ensureCanvas(): Promise<void> {
    const { toolbox } = this;
    if (toolbox.needsCanvas && !toolbox.canvas) await this.chooseCanvas();
    if (toolbox.needsCanvas && !toolbox.canvas)
      toolbox.update({ tool: "select", kinds: { ...toolbox.kinds, polygon: "hill" } });
  }

  private async chooseCanvas(): Promise<void> {
    const canvas = await pick("What will you paint?", canvasChoices(this.editor));
    if (canvas) this.toolbox.update({ canvas });
  }

  private press(event: KeyboardEvent): void {
    const { toolbox } = this;
    const { key } = event;
    const target = event.target as Element;
    const isTyping = target.matches("textarea, select, input:not([type=range], [type=checkbox])");
    // Some keyboards need Alt, or Ctrl and Alt, for brackets.
    const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !"[]{}".includes(key);
    if (event.defaultPrevented || isChord || isTyping || document.querySelector("dialog[open]")) return;
    const tool = (Object.keys(TOOLS) as Tool[]).find((each) => TOOLS[each].key === key.toUpperCase());
    const step = { "[": -1, "]": 1, "{": -1, "}": 1 }[key];
    const isDrawing = toolbox.corners.length > 0;
    if (tool) void this.take(tool);
    else if (key === "Escape" && toolbox.tool !== "select")
      toolbox.update(isDrawing ? { corners: [] } : { tool: "select" });
    else if (key === "Enter" && isDrawing && !this.settings.contains(target)) toolbox.finish();
    else if ((key === "Backspace" || key === "Delete") && isDrawing) this.takeBack();
    else if (!step || !toolbox.brush || event.metaKey) return;
    else if ("[]".includes(key)) toolbox.setRadius(toolbox.radius * 1.25 ** step);
    else toolbox.setStrength(toolbox.strengths[toolbox.brush] + 0.05 * step);
    event.preventDefault();
  }

  private refresh(): void {
    const { tool, kind, canvas, hindrance } = this.toolbox;
    for (const [each, element] of this.buttons) {
      const { label, key } = TOOLS[each];
      Object.assign(element, { ariaPressed: String(each === tool), title: hindrance ?? `${label} (${key})` });
      element.disabled = hindrance !== null;
    }
    this.settings.hidden = tool === "select";
    this.fill([tool, kind, canvas, isEroded(this.editor.recipe)], () => this.build());
    for (const refresh of this.refreshers) refresh();
  }

  private build(): HTMLElement[] {
    const { toolbox } = this;
    const { tool, brush, work, canvas } = toolbox;
    this.refreshers = [];
    if (tool === "select") return [];
    const close = iconButton("close", "Put the tool down", () => this.take("select"), {
      title: "Put the tool down (Escape)",
    });
    const rows: HTMLElement[] = [];
    if (tool === "line" || tool === "polygon") rows.push(this.kindsRow(tool));
    if (toolbox.needsCanvas && canvas) {
      const attributes = {
        class: "button small",

        title: "Paint another",
      };
      rows.push(
        line(
          "Field",
          make("span", { class: "link" }, canvas.field),
          button(attributes, () => this.chooseCanvas(), "Change…"),
        ),
      );
    }
    if (brush) rows.push(...this.brushRows());
    if (tool === "paint")
      rows.push(
        this.tickRow(
          "Erase",
          () => toolbox.erasing,
          (erasing) => toolbox.update({ erasing }),
        ),
      );
    if (work && isEroded(this.editor.recipe)) {
      const set = (under: boolean) => toolbox.update({ underErosion: { ...toolbox.underErosion, [work]: under } });
      rows.push(this.tickRow("Under erosion", () => toolbox.underErosion[work], set, "which then carves it"));
    }
    if (!brush) rows.push(this.finishRow());
    return [
      make("div", { class: "toolbar" }, make("h2", {}, TOOLS[tool].label), close),
      make("div", { class: "row given" }, ...rows),
      make("p", { class: "summary" }, TOOLS[tool].hint),
    ];
  }

  private kindsRow(tool: "line" | "polygon"): HTMLElement {
    const { toolbox } = this;
    const choose = (kind: Kind) => {
      toolbox.update({ kinds: { ...toolbox.kinds, [tool]: kind } });
      return this.ensureCanvas();
    };
    const kinds = KINDS[tool].map((kind) =>
      button({ class: "button small", "aria-pressed": kind === toolbox.kind }, () => choose(kind), titleOf(kind)),
    );
    return make("div", { class: "line kinds", role: "group", "aria-label": "Kind" }, ...kinds);
  }

  /** For a pen or a finger, which have no Enter or Escape. */
  private finishRow(): HTMLElement {
    const { toolbox } = this;
    const finish = button({ class: "button small" }, () => toolbox.finish(), "Finish");
    const cancel = button({ class: "button small" }, () => toolbox.update({ corners: [] }), "Start again");
    this.refreshers.push(
      () => ([finish.disabled, cancel.disabled] = [!toolbox.canFinish, toolbox.corners.length === 0]),
    );
    return make("div", { class: "line" }, finish, cancel);
  }

  private brushRows(): HTMLElement[] {
    const { toolbox } = this;
    const number = (label: string, binding: Pick<NumberBinding, "parameter" | "value" | "set" | "span">) => {
      const { slider, box, refresh } = createNumber({
        ...binding,
        label: `Brush ${label}`,
        guess: () => null,
        finish: () => {},
      });
      this.refreshers.push(refresh);
      return line(titleOf(label), slider, box);
    };
    const radius = number("radius", {
      parameter: plainParameter("radius", { type: "length", unit: "m", min: RADII[0], max: RADII[1] }),
      value: () => toolbox.radius,
      set: (value) => toolbox.setRadius(inMetres(value ?? undefined) || toolbox.radius),
    });
    const strength = number("strength", {
      parameter: plainParameter("strength", { unit: "%", min: 1, max: 100 }),
      value: () => Math.round(100 * toolbox.strengths[toolbox.brush!]),
      span: () => [1, 100],
      set: (value) =>
        toolbox.setStrength((readQuantity(value)?.number ?? 100 * toolbox.strengths[toolbox.brush!]) / 100),
    });
    if (toolbox.tool !== "raise" && toolbox.tool !== "lower") return [radius, strength];
    const effect = make("span", { class: "note" });
    this.refreshers.push(() => {
      const metres = Number(Math.abs(toolbox.strokeAlong([]).amount).toPrecision(2));
      effect.textContent = `${formatLength(metres)} a stroke`;
    });
    return [radius, strength, line(toolbox.tool === "raise" ? "Height" : "Depth", effect)];
  }

  private tickRow(label: string, value: () => boolean, set: (value: boolean) => void, note = ""): HTMLElement {
    const box = make("input", { type: "checkbox", "aria-label": label });
    box.addEventListener("change", () => set(box.checked));
    this.refreshers.push(() => (box.checked = value()));
    return line(label, box, make("span", { class: "note" }, note));
  }
}

const line = (label: string, ...controls: HTMLElement[]) =>
  make("div", { class: "line" }, make("span", { class: "label" }, label), ...controls);
