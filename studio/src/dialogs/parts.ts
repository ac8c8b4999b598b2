// What the dialogs are made of.
import type { Fault } from "../api/types.ts";
import { describe } from "../state/editor.ts";
import { button, make } from "../widgets/dom.ts";
import "./dialogs.css";

/** Opens at once, and leaves the page when it closes. The page's shortcuts do not hear its keys. */
export function openDialog(className: string, label: string, ...children: Node[]): HTMLDialogElement {
  const dialog = make("dialog", { class: `sheet ${className}`, "aria-label": label }, ...children);
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Escape does nothing while `held()`. Browsers let a second Escape past a refused `cancel`, so the key is stopped. */
export function holdOpen(dialog: HTMLDialogElement, held: () => boolean): void {
  const refuse = (event: Event) => held() && event.preventDefault();
  dialog.addEventListener("cancel", refuse);
  dialog.addEventListener("keydown", (event) => event.key === "Escape" && refuse(event));
}

export const action = (text: string, act: () => unknown) => button({}, act, text);

let helps = 0;

export function labelled(label: string, control: HTMLElement, help = ""): HTMLElement {
  const note = make("small", { id: `dialog-help-${++helps}` }, help);
  control.setAttribute("aria-describedby", note.id);
  return make("div", { class: "entry" }, make("label", {}, make("span", {}, label), control), note);
}

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function faultNote(fault: Fault, ...choices: Node[]): HTMLElement {
  const advice =
    choices.length > 0
      ? make("div", { class: "toolbar" }, ...choices)
      : make("p", {}, describe({ ...fault, cause: "" }));
  return make("div", { class: "fault-note", role: "alert" }, make("p", {}, describe({ ...fault, hint: "" })), advice);
}
