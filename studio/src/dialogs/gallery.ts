// Where to start: an example, a recipe of the folder, or a heightmap.
import { addRecipe, listFiles, readRecipe, startFromExample, thumbnailUrl } from "../api/client.ts";
import type { Example, Listing, RecipeFile, Session } from "../api/types.ts";
import { faultOf } from "../state/editor.ts";
import { button, make, titleOf } from "../widgets/dom.ts";
import { importDropped, importFromFolder } from "./import.ts";
import { action, faultNote, holdOpen, openDialog } from "./parts.ts";

export { importDropped };

type Choose = (open: () => Promise<RecipeFile | null>) => void;

/** Finished scenes. The other examples each show one method. */
const scenes = [
  "alps",
  "canyon",
  "volcanic_island",
  "fjords",
  "planet",
  "badlands",
  "hills",
  "desert",
  "sea_coast",
  "lowland_river",
  "moon",
  "island",
  "road",
  "earth",
];

const BLANK = `version = 1

[world]
size = "4 km"
resolution = 1025

[[layer]]
name = "ground"
op = "constant"
height = 100

# Grass, rock and snow. Forests are yours to paint.
[cover]
without = ["forest", "broadleaf", "conifer", "shrub"]
`;

const startBlank = async () => readRecipe(await addRecipe("untitled.toml", BLANK));

/** A small bake uses one core. A browser opens six connections to a server, and a choice must not wait for one. */
const PICTURES_AT_ONCE = Math.min(navigator.hardwareConcurrency, 4);

/** Loads pictures as they come into sight: the server has to build each example to draw it. */
class Thumbnails {
  private readonly addresses = new Map<HTMLImageElement, string>();
  private readonly inSight = new Set<Element>();
  private readonly loading = new Set<HTMLImageElement>();
  private readonly observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) this.inSight[isIntersecting ? "add" : "delete"](target);
    this.loadNext();
  });

  add(address: string): HTMLImageElement {
    const image = make("img", { alt: "" });
    image.onload = image.onerror = () => {
      image.className = image.naturalWidth > 0 ? "loaded" : "missing";
      this.loading.delete(image);
      this.loadNext();
    };
    this.addresses.set(image, address);
    this.observer.observe(image);
    return image;
  }

  stop(): void {
    this.observer.disconnect();
    this.addresses.clear();
    for (const image of this.loading) image.removeAttribute("src");
  }

  private loadNext(): void {
    for (const [image, src] of this.addresses) {
      if (this.loading.size >= PICTURES_AT_ONCE || !this.inSight.has(image)) continue;
      this.addresses.delete(image);
      this.loading.add(Object.assign(image, { className: "loading", src }));
    }
  }
}

function cardsOf(title: string, examples: Example[], thumbnails: Thumbnails, choose: Choose): HTMLElement {
  const cards = examples.map(({ name, summary }) =>
    button(
      { class: "example", title: summary },
      () => choose(() => startFromExample(name)),
      make("span", { class: "thumbnail" }, thumbnails.add(thumbnailUrl(name))),
      make("b", {}, titleOf(name)),
      make("small", {}, summary),
    ),
  );
  const grid = make("div", { class: "examples" }, ...cards);
  return make("section", { hidden: cards.length === 0 }, make("h3", {}, title), grid);
}

function filesOf({ recipes, heightmaps }: Listing, choose: Choose): Node[] {
  const list = (title: string, paths: string[], open: (path: string) => Promise<RecipeFile | null>) => {
    const entries = paths.map((path) =>
      button({ class: "folder-file", title: path }, () => choose(() => open(path)), path),
    );
    return make("section", { hidden: paths.length === 0 }, make("h3", {}, title), ...entries);
  };
  return [list("Your recipes", recipes, readRecipe), list("Your heightmaps", heightmaps, importFromFolder)];
}

/** Null if the user cancels. */
export function chooseRecipe(session: Session, { canCancel }: { canCancel: boolean }): Promise<RecipeFile | null> {
  let chosen: RecipeFile | null = null;
  const trouble = make("div");
  const complain = (error: unknown) => trouble.replaceChildren(faultNote(faultOf(error)));
  const choose: Choose = async (open) => {
    if (dialog.ariaBusy) return;
    dialog.ariaBusy = "true";
    trouble.replaceChildren();
    chosen = (await open().catch(complain)) ?? null;
    dialog.ariaBusy = null;
    if (chosen) dialog.close();
  };
  const take = (given: FileList | null | undefined) => {
    const files = [...(given ?? [])];
    if (files.length > 0) choose(() => importDropped(session, files));
  };

  const picker = make("input", { type: "file", multiple: true, hidden: true, "aria-label": "Heightmap" });
  picker.onchange = () => {
    take(picker.files);
    picker.value = "";
  };
  const own = make(
    "aside",
    {},
    make(
      "div",
      { class: "blank-start" },
      button({ class: "button primary" }, () => choose(startBlank), "Start blank"),
      make("small", {}, "Level ground to draw on"),
    ),
    make(
      "div",
      { class: "drop-zone" },
      action("Open a heightmap…", () => picker.click()),
      make("small", {}, "or drop one here: PNG, GeoTIFF, EXR, raw and more, with any .json, .prj or header"),
      picker,
    ),
  );
  listFiles().then((listing) => own.append(...filesOf(listing, choose)), complain);

  const thumbnails = new Thumbnails();
  const featured = scenes.flatMap((name) => session.examples.filter((example) => example.name === name));
  const others = session.examples.filter((example) => !featured.includes(example));
  const examples = make(
    "div",
    { class: "sheet-body" },
    cardsOf("Landscapes", featured, thumbnails, choose),
    cardsOf("Methods", others, thumbnails, choose),
  );
  const header = make(
    "header",
    {},
    make("h2", {}, "Choose a terrain to start from"),
    make("p", { class: "aside", title: session.folder }, `An example is copied into ${session.folder}`),
    ...(canCancel ? [action("Cancel", () => dialog.close())] : []),
  );
  const columns = make("div", { class: "sheet-columns" }, own, examples);
  const dialog = openDialog("gallery", "Choose a terrain", header, trouble, columns);
  examples.querySelector("button")?.focus();
  holdOpen(dialog, () => !canCancel);

  dialog.ondragenter =
    dialog.ondragover =
    dialog.ondragleave =
    dialog.ondrop =
      (event) => {
        event.preventDefault();
        event.stopPropagation();
        dialog.classList.toggle("dropping", event.type === "dragover");
        if (event.type === "drop") take(event.dataTransfer?.files);
      };
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      thumbnails.stop();
      resolve(chosen);
    });
  });
}
