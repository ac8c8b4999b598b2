// Puts the page together, and gives it its menu, shortcuts and dropped files.
import { readRecipe } from "../api/client.ts";
import type { RecipeFile, Session } from "../api/types.ts";
import { openExport } from "../dialogs/export.ts";
import { chooseRecipe, importDropped } from "../dialogs/gallery.ts";
import { rollSeed } from "../panels/controls.ts";
import { createInspector } from "../panels/inspector.ts";
import { createOutline } from "../panels/outline.ts";
import { createSource } from "../panels/source.ts";
import { TOP } from "../recipe/document.ts";
import { setThrough } from "../recipe/variables.ts";
import { Disk } from "../state/disk.ts";
import { describe, Editor, faultOf } from "../state/editor.ts";
import { Preview } from "../state/preview.ts";
import { button, icon, iconButton, make } from "../widgets/dom.ts";
import { createTabs } from "../widgets/tabs.ts";
import { createBanner } from "./banner.ts";
import { Stage } from "./stage.ts";

const isDialogOpen = () => document.querySelector("dialog[open]") !== null;

/** Makes a field that is being typed in hand over its text. */
function commitTyping(): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  field.blur();
  field.focus();
}

function createCommands(editor: Editor, disk: Disk, stage: () => Stage) {
  const open = async (choose: () => Promise<RecipeFile | null>) => {
    try {
      const file = (await disk.mayClose()) && (await choose());
      if (file) disk.open(file);
    } catch (error) {
      editor.update({ notice: describe(faultOf(error)) });
    }
  };
  return {
    open: () => open(() => chooseRecipe(editor.session, { canCancel: editor.file !== null })),
    drop: (files: File[]) => open(() => importDropped(editor.session, files)),
    save: () => disk.save(),
    undo: () => stage().tools.takeBack() || editor.undo(),
    redo: () => editor.redo(),
    shuffle: () => editor.edit((text) => setThrough(text, TOP, "seed", rollSeed())),
    export: () => {
      const { session, file, terrain } = editor;
      if (file && terrain)
        void openExport(session, { path: file.path, terrain, middle: stage().middle(), save: () => disk.save() });
    },
  };
}

type Commands = ReturnType<typeof createCommands>;

function createHeader(editor: Editor, commands: Commands): HTMLElement {
  const name = make("span", { class: "file-name" });
  const unsaved = make("span", { class: "unsaved" }, "Unsaved");
  const undo = iconButton("undo", "Undo", commands.undo, { title: "Undo (Ctrl+Z)" });
  const redo = iconButton("redo", "Redo", commands.redo, { title: "Redo (Ctrl+Shift+Z)" });
  const exporter = button({ class: "button primary", title: "Ctrl+E" }, commands.export, "Export…");
  const header = make(
    "header",
    { class: "toolbar header" },
    make("h1", {}, "esker"),
    button({ title: "An example, a recipe or a heightmap (Ctrl+O)" }, commands.open, "Open…"),
    make("div", { class: "file" }, name, unsaved),
    undo,
    redo,
    button({ title: "Another land of the same kind" }, commands.shuffle, icon("dice"), "New seed"),
    button({ title: "Ctrl+S" }, commands.save, "Save"),
    exporter,
  );
  editor.subscribe(() => {
    const { file, isDirty, session } = editor;
    if (!file) return;
    Object.assign(name, { textContent: file.path, title: `In ${session.folder}` });
    unsaved.hidden = !isDirty;
    header.dataset.dirty = String(isDirty);
    document.title = `${isDirty ? "• " : ""}${file.path} – esker studio`;
    [undo.disabled, redo.disabled, exporter.disabled] = [!editor.canUndo, !editor.canRedo, !editor.terrain];
  });
  return header;
}

function listenForShortcuts(commands: Commands): void {
  addEventListener("keydown", (event) => {
    const { save, open, undo, redo } = commands;
    const shortcuts: Record<string, () => unknown> = { s: save, o: open, e: commands.export, y: redo };
    shortcuts.z = event.shiftKey ? redo : undo;
    const command = (event.ctrlKey || event.metaKey) && !event.altKey && shortcuts[event.key.toLowerCase()];
    if (!command || isDialogOpen()) return;
    event.preventDefault();
    commitTyping();
    command();
  });
}

function listenForDrops(page: HTMLElement, commands: Commands): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    page.classList.toggle("dropping", !isDialogOpen());
  });
  addEventListener("dragleave", (event) => event.relatedTarget ?? page.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    const isTaken = event.defaultPrevented || isDialogOpen();
    event.preventDefault();
    page.classList.remove("dropping");
    const files = [...event.dataTransfer!.files];
    if (files.length > 0 && !isTaken) void commands.drop(files);
  });
}

export async function start(session: Session): Promise<void> {
  const editor = new Editor(session);
  const disk = new Disk(editor);
  const preview = new Preview(editor);
  const commands = createCommands(editor, disk, () => stage);

  const panels = { Settings: createInspector(editor, () => stage.showMap()), Text: createSource(editor) };
  const tabs = createTabs("Editor", panels, () => editor.update());
  const stage: Stage = new Stage(
    editor,
    preview,
    createBanner(editor, disk, () => tabs.chosen() === "Settings"),
  );
  const side = make(
    "aside",
    { class: "side" },
    stage.tools.settings,
    make("div", { class: "toolbar bar" }, tabs.element),
  );
  side.append(panels.Settings, panels.Text);
  const page = make("div", { class: "studio", hidden: true }, createHeader(editor, commands), createOutline(editor));
  page.append(stage.element, side, stage.status);
  document.body.append(page);
  listenForShortcuts(commands);
  listenForDrops(page, commands);

  let file: RecipeFile | null = null;
  for (const path of [decodeURIComponent(location.hash.slice(1)), session.recipe]) {
    if (path) file ??= await readRecipe(path).catch(() => null);
  }
  while (!file) file = await chooseRecipe(session, { canCancel: false });
  page.hidden = false;
  disk.open(file);
}
