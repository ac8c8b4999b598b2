// Turns the editor's text into a terrain, as fast as the server and the view can follow.
import { getCities, isCancelled, loadTerrain, Status } from "../api/client.ts";
import type { Terrain } from "../api/types.ts";
import { holdsLayers, locate, tryParse, VARIABLES } from "../recipe/document.ts";
import { solo } from "../recipe/stack.ts";
import { hasStatus } from "./disk.ts";
import { faultOf, type Editor } from "./editor.ts";

/** Half-typed numbers are not worth drawing. */
const TYPING_PAUSE_MS = 350;
/** How long a drag waits for a view to draw one terrain before it asks for the next. */
const DRAWING_MS = 2500;

interface Request {
  path: string;
  text: string;
}

const same = (a: Request | null, b: Request | null) => a?.path === b?.path && a?.text === b?.text;

export class Preview {
  private readonly editor: Editor;
  private wanted: Request | null = null;
  private sent: Request | null = null;
  private shown: Request | null = null;
  private soloed = { text: "", index: -1, result: "" };
  private loading: AbortController | null = null;
  private drawing: number | null = null;
  private pause: number | null = null;

  constructor(editor: Editor) {
    this.editor = editor;
    editor.subscribe(() => this.follow());
  }

  /** The editor's terrain is not yet that of its text. */
  get isBehind(): boolean {
    return this.loading !== null || !same(this.wanted, this.sent);
  }

  /** What the editor's terrain was made from. */
  get shownText(): string {
    return this.shown?.text ?? "";
  }

  /** A view has drawn something of the newest terrain. */
  drawn(): void {
    if (this.drawing === null) return;
    clearTimeout(this.drawing);
    this.drawing = null;
    this.follow();
    if (!this.loading) void this.checkCities();
  }

  /** A view could not get what it needs of a terrain. */
  failed(terrain: Terrain, error: unknown): void {
    if (terrain.id !== this.editor.terrain?.id) return;
    if (!this.isBehind && same(this.shown, this.sent)) {
      if (hasStatus(error, Status.gone)) this.sent = null;
      else this.report(error, this.shown!.text);
    }
    this.drawn();
    this.follow();
  }

  /** A city's file is opened only once the ground is in sight. Its faults show whichever view is open. */
  private async checkCities(): Promise<void> {
    const { terrain } = this.editor;
    if (!terrain?.has_cities) return;
    let cityWarnings: string[] = [];
    try {
      cityWarnings = (await getCities(terrain.id)).warnings;
    } catch (error) {
      if (isCancelled(error)) return;
      this.failed(terrain, error);
    }
    if (terrain === this.editor.terrain) this.editor.update({ cityWarnings });
  }

  private textToShow(): string {
    const { text, selection, session, isToml } = this.editor;
    if (!this.editor.solo || !isToml) return text;
    const { index } = selection;
    if (this.soloed.text !== text || this.soloed.index !== index) {
      this.soloed = { text, index, result: solo(text, session, index) };
    }
    return this.soloed.result;
  }

  private follow(): void {
    const { file, gesture, offline, terrain, problem } = this.editor;
    if (!file) return;
    const before = this.wanted;
    this.wanted = { path: file.path, text: this.textToShow() };
    // A server that comes back has forgotten its terrains, and a recipe that is opened again starts with none.
    if (offline || (!terrain && !problem && !this.loading)) this.sent = null;
    if (offline || same(this.wanted, this.sent)) return;

    if (gesture?.kind === "typing") {
      if (same(before, this.wanted) && this.pause !== null) return;
      clearTimeout(this.pause ?? undefined);
      this.pause = window.setTimeout(() => void this.load(), TYPING_PAUSE_MS);
    } else if (gesture?.kind !== "drag" || (!this.loading && this.drawing === null)) {
      // If each move of a drag cancelled the one before, none would ever be seen.
      void this.load();
    }
  }

  private async load(): Promise<void> {
    clearTimeout(this.pause ?? undefined);
    clearTimeout(this.drawing ?? undefined);
    [this.pause, this.drawing] = [null, null];
    this.loading?.abort();
    const loading = (this.loading = new AbortController());
    const request = (this.sent = this.wanted!);
    try {
      const terrain = await loadTerrain(request.path, request.text, "edit", loading.signal);
      if (loading !== this.loading) return;
      [this.loading, this.shown] = [null, request];
      if (terrain.id !== this.editor.terrain?.id) this.drawing = window.setTimeout(() => this.drawn(), DRAWING_MS);
      this.editor.update({ terrain, problem: null, cityWarnings: terrain.has_cities ? this.editor.cityWarnings : [] });
    } catch (error) {
      if (loading !== this.loading) return;
      this.loading = null;
      // Only another page can have cancelled the newest edit of this one.
      if (isCancelled(error)) this.sent = null;
      this.report(error, request.text);
    }
  }

  private report(error: unknown, text: string): void {
    if (isCancelled(error)) return this.editor.update();
    if (hasStatus(error, Status.unreachable)) return this.editor.update({ offline: true });
    const fault = faultOf(error);
    const recipe = tryParse(text);
    const found = recipe && fault.line !== null ? locate(recipe, fault.line, fault.column ?? 1) : null;
    const hasForm =
      found &&
      (holdsLayers(found.stack) ||
        found.stack === VARIABLES.stack ||
        Object.hasOwn(this.editor.session.keys, found.stack));
    const at = hasForm ? this.editor.shownAs(found, recipe!) : null;
    this.editor.update({ problem: { fault, at } });
  }
}
