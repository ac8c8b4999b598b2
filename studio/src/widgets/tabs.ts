// A row of tabs, each of which shows one element.
import { button, make } from "./dom.ts";

export interface Tabs<Name> {
  element: HTMLElement;
  chosen(): Name;
  choose(name: Name): void;
}

/** The choice outlasts a reload. */
export function createTabs<Name extends string>(
  label: string,
  panels: Record<Name, HTMLElement>,
  changed: () => void,
): Tabs<Name> {
  const names = Object.keys(panels) as Name[];
  let chosen = names.find((name) => name === sessionStorage.getItem(label)) ?? names[0];
  const tabs = names.map((name) => button({ class: "tab", role: "tab" }, () => choose(name), name));
  const show = () => {
    for (const [i, name] of names.entries()) {
      Object.assign(tabs[i], { ariaSelected: String(name === chosen), tabIndex: name === chosen ? 0 : -1 });
      Object.assign(panels[name], { hidden: name !== chosen, role: "tabpanel", ariaLabel: name });
    }
  };
  const choose = (name: Name) => {
    chosen = name;
    sessionStorage.setItem(label, name);
    show();
    changed();
  };
  const element = make("div", { class: "tabs", role: "tablist", "aria-label": label }, ...tabs);
  element.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const index = (names.indexOf(chosen) + step + names.length) % names.length;
    choose(names[index]);
    tabs[index].focus();
  });
  show();
  return { element, chosen: () => chosen, choose };
}
