// The menu of what can be laid over the land, which follows the selection.
import type { Overlay, Terrain } from "../api/types.ts";
import { type Address, asList, fieldNames, fieldOf, locate, sameAddress, tableAt } from "../recipe/document.ts";
import { withoutNot } from "../recipe/names.ts";
import type { Editor } from "../state/editor.ts";
import { overlayTitle } from "../views/overlay.ts";
import { make, option, rebuilder } from "../widgets/dom.ts";

/** Says which of a field's overlays is meant, in terms that outlast an edit. */
interface Preference {
  field: string;
  /** Undefined for the first that reads the field, and null for the finished land. */
  layer?: string | null;
}

const preferenceFor = ({ field, layer }: Overlay): Preference => ({ field, layer: layer?.label ?? null });

function resolve(preference: Preference | null, terrain: Terrain | null): Overlay | null {
  const all = terrain?.overlays.filter(({ field }) => field === preference?.field) ?? [];
  return all.find((overlay) => preferenceFor(overlay).layer === preference?.layer) ?? all[0] ?? null;
}

export class OverlayMenu {
  readonly element = make("select", { "aria-label": "Overlay" });
  private readonly editor: Editor;
  private readonly fill = rebuilder(this.element);
  private chosen: Preference | null = null;
  /** A field is laid over the land while it is selected, until the user chooses otherwise. */
  private shown: Preference | null = null;
  private selection: Address | null = null;

  constructor(editor: Editor, changed: () => void) {
    this.editor = editor;
    this.element.addEventListener("change", () => {
      const overlay = editor.terrain?.overlays.find(({ name }) => name === this.element.value);
      this.shown = this.chosen = overlay ? preferenceFor(overlay) : null;
      changed();
    });
  }

  /** What to lay over the current land, or over one that it is compared with. */
  overlayOf(terrain: Terrain | null): string | null {
    return (resolve(this.shown, this.editor.terrain) && resolve(this.shown, terrain))?.name ?? null;
  }

  refresh(): void {
    const { recipe, selection, terrain } = this.editor;
    const field = fieldOf(selection.stack);
    if (field !== fieldOf(this.selection?.stack ?? ""))
      this.shown = field === null ? this.chosen : this.preferenceOn(field);
    this.selection = selection;

    const all = terrain?.overlays ?? [];
    const names = fieldNames(recipe);
    const own = all.filter((overlay) => overlay.layer || names.includes(overlay.field));
    const others = all.filter((overlay) => !own.includes(overlay));
    const group = (label: string, overlays: Overlay[]) =>
      overlays.length > 0 &&
      make("optgroup", { label }, ...overlays.map(({ name }) => option(name, overlayTitle(terrain!, name))));
    this.fill([own, others], () => [option("", "None"), group("Fields", own), group("From the land", others)]);
    this.element.value = this.overlayOf(terrain) ?? "";
  }

  /** As the layer or material that was selected just before reads it, if that does. */
  private preferenceOn(field: string): Preference {
    const { selection: from, editor } = this;
    const masks = from?.stack === "material" ? asList(tableAt(editor.recipe, from)?.values.get("mask")) : [];
    if (masks.map(withoutNot).includes(field)) return { field, layer: null };
    const isIts = ({ field: its, layer }: Overlay) =>
      its === field && !!layer?.place && sameAddress(locate(editor.recipe, ...layer.place), from);
    const overlay = from?.stack === "layer" ? editor.terrain?.overlays.find(isIts) : undefined;
    return overlay ? preferenceFor(overlay) : { field };
  }
}
