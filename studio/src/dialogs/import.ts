// From a heightmap to a recipe that imports it, at a sensible scale.
import { ApiError, loadTerrain, saveRecipe, startFromHeightmap, uploadHeightmap } from "../api/client.ts";
import type { Pair, RecipeFile, Terrain } from "../api/types.ts";
import { element } from "../element.ts";
import { button, faultNote, faultOf, labelled, openDialog } from "./parts.ts";

interface Scale {
  size: Pair;
  /** Null for a file whose heights are metres already. */
  range: Pair | null;
}

const isSidecar = (file: File) => /\.json$/i.test(file.name);

function recipeFor(heightmap: string, { size, range }: Partial<Scale>): string {
  const world = size ? ["[world]", `size = ${size[0] === size[1] ? size[0] : `[${size.join(", ")}]`}`, ""] : [];
  const layer = ["[[layer]]", 'name = "heightmap"', 'op = "import"', `path = ${JSON.stringify(heightmap)}`];
  if (range) layer.push(`range = [${range.join(", ")}] # The heights of black and of white.`);
  return ["version = 1", "", ...world, ...layer, ""].join("\n");
}

/** Only a file of bare integer codes takes a `range`, so trying one tells whether it has a scale. */
async function inspect(heightmap: string): Promise<{ terrain: Terrain; coded: boolean }> {
  const load = (range: Pair | null) => loadTerrain("import.toml", recipeFor(heightmap, { range }), "import");
  const terrain = await load(null);
  try {
    await load([0, 1]);
    return { terrain, coded: true };
  } catch (error) {
    if (error instanceof ApiError && error.fault.line !== null) return { terrain, coded: false };
    throw error;
  }
}

class ImportDialog {
  private readonly body = element("div", { className: "sheet-body" });
  private readonly cancel = button("Cancel", () => this.dialog.close());
  private readonly footer = element("footer", { className: "toolbar" }, this.cancel);
  private readonly form = element("form");
  private readonly dialog: HTMLDialogElement;
  private readonly work = new AbortController();

  constructor(name: string) {
    this.body.append(element("progress", { ariaLabel: "Reading the file" }));
    this.form.append(element("header", {}, element("h2", {}, `Open ${name}`)), this.body, this.footer);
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

  async start(heightmap: string, mayLackSize: boolean): Promise<RecipeFile> {
    const { terrain, coded } = await inspect(heightmap);
    const inCells = terrain.extent.size[0] === terrain.columns - 1 && String(terrain.extent.origin) === "0,0";
    const scale = coded || (mayLackSize && inCells) ? await this.askScale(terrain, coded, inCells) : null;
    this.work.signal.throwIfAborted();
    const recipe = await startFromHeightmap(heightmap);
    return scale ? saveRecipe(recipe.path, recipeFor(heightmap, scale), recipe.revision) : recipe;
  }

  private askScale({ columns, rows }: Terrain, coded: boolean, unsized: boolean): Promise<Partial<Scale>> {
    const number = (value: number) =>
      element("input", { type: "number", step: "any", required: true, value: `${value}` });
    const [width, low, high] = [number(8000), number(0), number(1000)];
    width.min = "0.01";
    low.oninput = high.oninput = () => {
      high.setCustomValidity(high.valueAsNumber > low.valueAsNumber ? "" : "White must be higher than black.");
    };
    const lack = coded && unsized ? "how large or how high" : coded ? "how high" : "how large";
    this.body.replaceChildren(
      element("p", {}, `This file has ${columns} × ${rows} samples, but does not say ${lack} the land is.`),
      ...(unsized ? [labelled("Width (m)", width, "From west to east")] : []),
      ...(coded ? [labelled("Height of black (m)", low), labelled("Height of white (m)", high)] : []),
      element("p", { className: "aside" }, "A guess will do: these go into the recipe, where you can change them."),
    );
    const open = element("button", { className: "button primary" }, "Open");
    this.footer.append(open);
    (unsized ? width : low).select();
    return new Promise((resolve) => {
      this.form.onsubmit = (event) => {
        event.preventDefault();
        open.disabled = true;
        const depth = Number(((width.valueAsNumber * (rows - 1)) / (columns - 1)).toPrecision(10));
        resolve({
          size: unsized ? [width.valueAsNumber, depth] : undefined,
          range: coded ? [low.valueAsNumber, high.valueAsNumber] : null,
        });
      };
    });
  }
}

/** For a heightmap that is in the folder. Shows its own errors. */
export function importFromFolder(heightmap: string): Promise<RecipeFile | null> {
  const dialog = new ImportDialog(heightmap);
  return dialog.run(() => dialog.start(heightmap, false));
}

/** Copies a heightmap into the folder, with its sidecar if that is among the files. Shows its own errors. */
export function importDropped(...files: File[]): Promise<RecipeFile | null> {
  const [heightmap, ...others] = files.filter((file) => !isSidecar(file));
  const dialog = new ImportDialog((heightmap ?? files[0]).name);
  return dialog.run(async (signal) => {
    if (!heightmap) throw new Error("This is a sidecar. Give it together with its heightmap.");
    if (others.length > 0) throw new Error("Give one heightmap at a time, with its .json sidecar if it has one.");
    if (/\.toml$/i.test(heightmap.name)) throw new Error("To edit a recipe, run esker studio with its name.");
    const path = await uploadHeightmap(heightmap.name, heightmap, signal);
    const sidecar = files.find(isSidecar);
    if (sidecar && (await uploadHeightmap(`${path}.json`, sidecar, signal)) !== `${path}.json`) {
      throw new Error(`The folder has another ${path}.json. Remove it, or give the heightmap another name.`);
    }
    return dialog.start(path, !sidecar && /\.(r32|exr)$/i.test(path));
  });
}
