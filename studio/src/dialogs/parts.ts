// What the dialogs are made of.
import { ApiError } from "../api/client.ts";
import type { Fault } from "../api/types.ts";
import { element } from "../element.ts";
import "./dialogs.css";

/** Opens at once, and leaves the page when it closes. The page's shortcuts do not hear its keys. */
export function openDialog(className: string, label: string, ...children: Node[]): HTMLDialogElement {
  const dialog = element("dialog", { className: `sheet ${className}`, ariaLabel: label }, ...children);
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

export function button(text: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", className: "button", onclick }, text);
}

let helps = 0;

export function labelled(label: string, control: HTMLElement, help = ""): HTMLElement {
  const note = element("small", { id: `dialog-help-${++helps}` }, help);
  control.setAttribute("aria-describedby", note.id);
  return element("div", { className: "entry" }, element("label", {}, element("span", {}, label), control), note);
}

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function faultOf(error: unknown): Fault {
  if (error instanceof ApiError) return error.fault;
  return { cause: error instanceof Error ? error.message : String(error), mend: "", line: null, column: null };
}

export function faultNote({ cause, mend }: Fault, ...mends: Node[]): HTMLElement {
  const advice = mends.length > 0 ? element("div", { className: "toolbar" }, ...mends) : element("p", {}, mend);
  return element("div", { className: "fault-note", role: "alert" }, element("p", {}, cause), advice);
}
