// The open recipe and its history, and all else that the parts of the page share.
import { plainFault } from "../api/client.ts";
import type { Fault, Listing, RecipeFile, Session, Terrain, Value } from "../api/types.ts";
import { changeTable, coverName, editedBy, isCovers, listOf, writtenAt } from "../recipe/cover.ts";
import {
  CLIMATE,
  fieldNames,
  fieldOf,
  hasCover,
  isPlanet,
  parse,
  tableAt,
  tablesOf,
  tryParse,
  type Address,
  type Recipe,
  type Table,
} from "../recipe/document.ts";
import type { Surroundings } from "../recipe/parameters.ts";
import { History, type Step } from "./history.ts";

/** Changes that go on under one name are one step of undo. */
export interface Gesture {
  name: string;
  kind: "drag" | "typing";
}

export interface Problem {
  fault: Fault;
  at: (Address & { key: string | null }) | null;
}

export const faultOf = (error: unknown): Fault =>
  (error as { fault?: Fault }).fault ?? plainFault((error as Error).message);

export function describe({ cause, hint }: Fault): string {
  const sentence = (words: string) => words.charAt(0).toUpperCase() + words.slice(1) + (/[.?]$/.test(words) ? "" : ".");
  return [cause, hint].filter(Boolean).map(sentence).join(" ");
}

function relativePath(fromFile: string, to: string): string {
  const [from, parts] = [fromFile.split("/").slice(0, -1), to.split("/")];
  while (from.length > 0 && from[0] === parts[0]) [from, parts].forEach((list) => list.shift());
  return [...from.map(() => ".."), ...parts].join("/");
}

export class Editor {
  readonly session: Session;
  /** As it was last read or written; null until a recipe is open. */
  file: RecipeFile | null = null;
  /** The file has since been deleted. */
  missing = false;
  text = "";
  /** Of the last text that was TOML. */
  recipe: Recipe = parse("");
  selection: Address = { stack: "layer", index: 0 };
  /** Only the selected layer is previewed. */
  solo = false;
  gesture: Gesture | null = null;
  listing: Listing = { recipes: [], heightmaps: [], footprints: [] };

  /** The last good terrain. */
  terrain: Terrain | null = null;
  /** They come later than the terrain's own. */
  cityWarnings: string[] = [];
  problem: Problem | null = null;
  /** A failure that is not the recipe's. */
  notice: string | null = null;
  /** Something that went well, and that the user should know of. */
  news: string | null = null;
  offline = false;

  private readonly past = new History();
  private readonly future = new History();
  private readonly listeners: (() => void)[] = [];

  constructor(session: Session) {
    this.session = session;
  }

  subscribe(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Sets some of the state, and tells every part. */
  update(state: Partial<Editor> = {}): void {
    Object.assign(this, state);
    for (const listener of this.listeners) listener();
  }

  get isDirty(): boolean {
    return this.file !== null && (this.missing || this.text !== this.file.text);
  }
  get isToml(): boolean {
    return this.recipe.text === this.text;
  }
  get canUndo(): boolean {
    return !this.past.isEmpty;
  }
  get canRedo(): boolean {
    return !this.future.isEmpty;
  }
  get home(): Address {
    return { stack: isPlanet(this.recipe) ? "planet" : "world", index: 0 };
  }

  get surroundings(): Surroundings {
    const path = this.file?.path ?? "";
    const { recipes, heightmaps, footprints } = this.listing;
    const list = listOf(this.selection.stack);
    const files =
      list === "city"
        ? footprints
        : list === "scatter"
          ? []
          : [...heightmaps, ...recipes, ...footprints.filter((file) => /\.geojson$/i.test(file))];
    return {
      extent: isPlanet(this.recipe)
        ? { origin: [-180, -90], size: [360, 180] }
        : (this.terrain?.extent ?? { origin: [0, 0], size: [8000, 8000] }),
      planet: isPlanet(this.recipe),
      files: files.filter((file) => file !== path).map((file) => relativePath(path, file)),
      fields: [...new Set([...fieldNames(this.recipe), "height", ...(this.terrain?.fields ?? [])])].filter(
        // Materials are painted last, so only a scatter can be masked by one.
        (name) => name !== fieldOf(this.selection.stack) && (list === "scatter" || !name.startsWith("material.")),
      ),
    };
  }

  /** The table at an address, or that which edits the one of cover's there. */
  written(at: Address): Table | undefined {
    return writtenAt(this.recipe, this.session.cover, at);
  }

  /** The keys that ground cover gives one of its own; undefined for any other, or one that this world lacks. */
  inherited(at: Address): Record<string, Value> | undefined {
    if (!isCovers(at)) return undefined;
    return this.terrain?.cover?.[listOf(at.stack)].find(({ name }) => name === coverName(this.session.cover, at));
  }

  /** A table that edits one of cover's goes by that one's address. */
  shownAs<T extends Address>(at: T, recipe = this.recipe): T {
    const table = tableAt(recipe, at);
    return { ...at, ...(table && editedBy(recipe, this.session.cover, table)) };
  }

  /** Gives an edit of the keys at an address, which may be that of one of cover's. */
  atTable(text: string, at: Address, change: (text: string, at: Address) => string): string {
    return changeTable(text, this.session.cover, at, change);
  }

  open(file: RecipeFile): void {
    Object.assign(this, { file, missing: false, solo: false, gesture: null, terrain: null, problem: null });
    for (const history of [this.past, this.future]) history.clear();
    [this.recipe, this.notice] = [parse(""), null];
    [this.cityWarnings, this.news] = [[], null];
    this.restore({ text: file.text, selection: { stack: "layer", index: 0 } });
  }

  select({ stack, index }: Address): void {
    this.gesture = null;
    this.restore({ text: this.text, selection: { stack, index } });
  }

  replace(text: string, gesture: Gesture | null = null, selection = this.selection): void {
    if (text !== this.text) {
      const goesOn = gesture && gesture.name === this.gesture?.name;
      this.past.push((goesOn && this.past.pop(this.text)) || this.step, text);
      this.future.clear();
      this.gesture = gesture;
    }
    this.restore({ text, selection });
  }

  /** Applies an edit that needs the text to be TOML. */
  edit(change: (text: string) => string, options: { gesture?: Gesture; select?: Address } = {}): void {
    if (!this.isToml) return;
    let text;
    try {
      text = parse(change(this.text)).text;
    } catch (error) {
      return this.update({ notice: `That change does not fit this file (${faultOf(error).cause}). Make it in Text.` });
    }
    this.replace(text, options.gesture, options.select);
  }

  endGesture(): void {
    if (this.gesture) this.update({ gesture: null });
  }

  undo(): void {
    this.travel(this.past, this.future);
  }

  redo(): void {
    this.travel(this.future, this.past);
  }

  private get step(): Step {
    return { text: this.text, selection: this.selection };
  }

  private travel(from: History, to: History): void {
    const step = from.pop(this.text);
    if (!step) return;
    to.push(this.step, step.text);
    this.gesture = null;
    this.restore(step);
  }

  private restore({ text, selection: { stack, index } }: Step): void {
    if (text !== this.recipe.text) this.recipe = tryParse(text) ?? this.recipe;
    const count = tablesOf(this.recipe, stack).length;
    const listed = count > 0 && stack !== "top" ? { stack, index: Math.min(index, count - 1) } : this.home;
    // These can be selected before they are written.
    const isUnwritten = stack === CLIMATE.stack || (isCovers({ stack, index }) && hasCover(this.recipe));
    const selection = isUnwritten ? { stack, index } : this.shownAs(listed);
    this.update({ text, selection, solo: this.solo && selection.stack === "layer" });
  }
}
