// From a heightmap to a recipe that imports it, at a sensible scale.
import { loadTerrain, saveRecipe, startFromHeightmap, uploadHeightmap } from "../api/client.ts";
import type { Pair, RecipeFile, Terrain } from "../api/types.ts";
import { make } from "../app/dom.ts";
import { faultOf } from "../app/editor.ts";
import { action, faultNote, labelled, openDialog } from "./parts.ts";

// A new recipe has these keys only where the file does not state them, and then they are guesses.
const sizeLine = /^size = .*$/m;
const rangeLine = /^range = .*$/m;

const isSidecar = (file: File) => /\.json$/i.test(file.name);

interface Scale {
  origin?: Pair;
  size?: Pair;
  range?: Pair;
}

type Sidecar = Scale & { columns: number; rows: number };

async function readSidecar(file: File): Promise<Sidecar> {
  const json = await new Response(file).json().catch(() => null);
  const isPair = (value: unknown) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);
  if (json?.version === 1 && [json.origin, json.size, json.range].every((pair) => !pair || isPair(pair))) return json;
  throw new Error(`${file.name} is not a sidecar of esker's. Give the heightmap alone.`);
}

function withScale(text: string, { origin, size, range }: Scale): string {
  const place = origin?.some(Boolean) ? `\norigin = [${origin.join(", ")}]` : "";
  if (size) text = text.replace(sizeLine, `size = ${size[0] === size[1] ? size[0] : `[${size.join(", ")}]`}${place}`);
  return range ? text.replace(rangeLine, `range = [${range.join(", ")}]  # The metres at black and at white.`) : text;
}

class ImportDialog {
  private readonly body = make("div", { class: "sheet-body" });
  private readonly cancel = action("Cancel", () => this.dialog.close());
  private readonly footer = make("footer", { class: "toolbar" }, this.cancel);
  private readonly form = make("form");
  private readonly dialog: HTMLDialogElement;
  private readonly work = new AbortController();

  constructor(name: string) {
    this.body.append(make("progress", { "aria-label": "Reading the file" }));
    this.form.append(make("header", {}, make("h2", {}, `Open ${name}`)), this.body, this.footer);
    this.dialog = openDialog("import", `Open ${name}`, this.form);
    this.dialog.addEventListener("close", () => this.work.abort());
  }

  /** Null once the user has cancelled, or has read what went wrong. */
  run(task: (signal: AbortSignal) => Promise<RecipeFile>): Promise<RecipeFile | null> {
    return new Promise((resolve) => {
      let recipe: RecipeFile | null = null;
      this.dialog.addEventListener("close", () => resolve(recipe));
      task(this.work.signal).then(
        (made) => {
          recipe = made;
          this.dialog.close();
        },
        (error: unknown) => {
          this.body.replaceChildren(faultNote(faultOf(error)));
          this.cancel.textContent = "Close";
          this.footer.replaceChildren(this.cancel);
          this.cancel.focus();
        },
      );
    });
  }

  async start(heightmap: string, sidecar?: Sidecar): Promise<RecipeFile> {
    const recipe = await startFromHeightmap(heightmap);
    const { path, text, revision } = recipe;
    if (!sizeLine.test(text) && !rangeLine.test(text)) return recipe;
    const terrain = await loadTerrain(path, text.replace(sizeLine, ""), "import", this.work.signal);
    if (sidecar && (sidecar.columns !== terrain.columns || sidecar.rows !== terrain.rows)) {
      const sizes = [sidecar, terrain].map(({ columns, rows }) => `${columns} × ${rows}`);
      throw new Error(`The sidecar is for ${sizes[0]} samples, and the heightmap has ${sizes[1]}.`);
    }
    const [unsized, coded] = [sizeLine.test(text) && !sidecar?.size, rangeLine.test(text) && !sidecar?.range];
    const answers = unsized || coded ? await this.askScale(terrain, unsized, coded) : {};
    return saveRecipe(path, withScale(text, { ...sidecar, ...answers }), revision);
  }

  private askScale({ columns, rows }: Terrain, unsized: boolean, coded: boolean): Promise<Scale> {
    const number = (value: number) => make("input", { type: "number", step: "any", required: true, value: `${value}` });
    const [width, low, high] = [number(8000), number(0), number(1000)];
    width.min = "0.01";
    low.oninput = high.oninput = () => {
      high.setCustomValidity(high.valueAsNumber > low.valueAsNumber ? "" : "White must be higher than black.");
    };
    const lack = coded && unsized ? "how large or how high" : coded ? "how high" : "how large";
    this.body.replaceChildren(
      make("p", {}, `This file has ${columns} × ${rows} samples, but does not say ${lack} the land is.`),
      ...(unsized ? [labelled("Width (m)", width, "From west to east")] : []),
      ...(coded ? [labelled("Height of black (m)", low), labelled("Height of white (m)", high)] : []),
      make("p", { class: "aside" }, "A guess will do: these go into the recipe, where you can change them."),
    );
    const open = make("button", { class: "button primary" }, "Open");
    this.footer.append(open);
    (unsized ? width : low).select();
    return new Promise((resolve) => {
      this.form.onsubmit = (event) => {
        event.preventDefault();
        open.disabled = true;
        const depth = Number(((width.valueAsNumber * (rows - 1)) / (columns - 1)).toPrecision(10));
        resolve({
          ...(unsized && { size: [width.valueAsNumber, depth] }),
          ...(coded && { range: [low.valueAsNumber, high.valueAsNumber] }),
        });
      };
    });
  }
}

/** For a heightmap that is in the folder. Shows its own errors. */
export function importFromFolder(heightmap: string): Promise<RecipeFile | null> {
  const dialog = new ImportDialog(heightmap);
  return dialog.run(() => dialog.start(heightmap));
}

/** Copies a heightmap into the folder, and takes its scale from a sidecar among the files. Shows its own errors. */
export function importDropped(...files: File[]): Promise<RecipeFile | null> {
  const [heightmap, ...others] = files.filter((file) => !isSidecar(file));
  const dialog = new ImportDialog((heightmap ?? files[0]).name);
  return dialog.run(async (signal) => {
    if (!heightmap) throw new Error("This is a sidecar. Give it together with its heightmap.");
    if (others.length > 0) throw new Error("Give one heightmap at a time, with its .json sidecar if it has one.");
    if (/\.toml$/i.test(heightmap.name)) throw new Error("To edit a recipe, run esker studio with its name.");
    const path = await uploadHeightmap(heightmap.name, heightmap, signal);
    const sidecar = files.find(isSidecar);
    return dialog.start(path, sidecar && (await readSidecar(sidecar)));
  });
}
