// Makes elements. Strings become text nodes, so nothing that a user wrote is read as markup.

type Child = Node | string | null | false;
type Attributes = Record<string, string | number | boolean | null | undefined>;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else element.setAttribute(name, String(value));
  }
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

// Strokes on a square of 16.
const EYE = "M1.5 8C3 5 5.3 3.5 8 3.5S13 5 14.5 8C13 11 10.7 12.5 8 12.5S3 11 1.5 8z";
const ICONS = {
  add: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  dice: `M2 2h12v12H2z${[5, 8, 11].map((at) => `M${at - 0.3} ${at - 0.3}h.6v.6h-.6z`).join("")}`,
  down: "M8 3v10M4 9l4 4 4-4",
  eye: `${EYE}M6.3 8a1.7 1.7 0 1 0 3.4 0a1.7 1.7 0 1 0-3.4 0`,
  hidden: `${EYE}M2.5 13.5l11-11`,
  line: "M2.8 11.8l3-6M7 5.6l2.6 4.3M11 10l2.2-5.4M1.2 13a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0M5.2 4.6a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0M9.2 11a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0M12.4 3.4a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0",
  lower: "M1.5 8.5C5 8.5 5 14 8 14s3-5.5 6.5-5.5M8 1.5v6.5M5.5 5.5L8 8l2.5-2.5",
  paint: "M14 2L7 7.5l1.5 1.5zM6 9c-3 0-1.5 4-4 4.5 3 1 6 0 5.5-3z",
  polygon: "M2 6.5L7.5 2 14 5l-2 8.5H4.5z",
  raise: "M1.5 14C5 14 5 9.5 8 9.5s3 4.5 6.5 4.5M8 7V1.5M5.5 4L8 1.5 10.5 4",
  select: "M3.5 2v10.5l3-2.5 2 4 2-1-2-4h4z",
  smooth: "M1.5 5.5l2.2-3 2.2 3.5L8 3l2.2 3 2.1-3.5 2.2 3M1.5 12c4-3.5 9 2.5 13-1",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  reset: "M3 2.5v3h3M3.3 5.5A5.2 5.2 0 1 1 2.9 9",
  solo: "M2.5 8a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0M7 8a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  split: "M3.5 2.5v10h10M1.5 4.5l2-2 2 2M11.5 10.5l2 2-2 2",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9",
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  up: "M8 13V3M4 7l4-4 4 4",
};

export function icon(name: keyof typeof ICONS): SVGElement {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function button(attributes: Attributes, action: () => unknown, ...children: Child[]): HTMLButtonElement {
  const element = make("button", { type: "button", class: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

export function iconButton(
  name: keyof typeof ICONS,
  label: string,
  action: () => unknown,
  attributes: Attributes = {},
) {
  return button({ class: "icon-button", "aria-label": label, title: label, ...attributes }, action, icon(name));
}

export const option = (value: string, label = value): HTMLOptionElement => make("option", { value }, label);

/** "sea_level" as "Sea level". */
export const titleOf = (key: string): string => key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");

const controlsIn = (parent: HTMLElement) => [
  ...parent.querySelectorAll<HTMLElement>(":is(button, input, select, textarea):enabled"),
];

/**
 * Gives a function that fills `parent` from `build` whenever `state` differs from the last time. The focus passes to
 * the new element that has the same label, and so does a click that has begun.
 */
export function rebuilder(parent: HTMLElement): (state: unknown, build: () => Child[]) => void {
  let built: string | undefined;
  let pressed: HTMLElement | null = null;

  // A press takes the focus from a text field, whose change may replace the button. The browser then sends no click.
  parent.addEventListener("mousedown", (down) => {
    const first = (pressed = down.button === 0 ? (down.target as Element).closest("button") : null);
    if (!first) return;
    const { left, top, right, bottom } = first.getBoundingClientRect();
    const release = ({ clientX: x, clientY: y }: MouseEvent) => {
      const heir = pressed;
      pressed = null;
      if (heir === first || !heir?.isConnected || x < left || x > right || y < top || y > bottom) return;
      heir.focus();
      heir.click();
    };
    const press = new AbortController();
    const options = { capture: true, signal: press.signal };
    addEventListener("mouseup", release, options);
    // A drag ends with no mouseup.
    for (const end of ["mouseup", "dragstart"]) addEventListener(end, () => press.abort(), options);
  });

  return (state, build) => {
    if (built === JSON.stringify(state)) return;
    built = JSON.stringify(state);
    const focused = parent.contains(document.activeElement) ? document.activeElement! : null;
    const old = controlsIn(parent);
    parent.replaceChildren(...build().filter((child) => child !== null && child !== false));
    const controls = controlsIn(parent);
    const label = (element: Element) => element.getAttribute("aria-label") ?? element.textContent;
    const namesake = (element: Element) => controls.find((control) => label(control) === label(element));
    // A new name changes labels, but moves no control.
    if (pressed)
      pressed = (controls.length === old.length ? controls[old.indexOf(pressed)] : namesake(pressed)) ?? null;
    if (focused) (namesake(focused) ?? controls[0])?.focus();
  };
}

/** Shows a dialog until it closes, and gives what it was closed with: "" for Escape. */
export function showDialog(dialog: HTMLDialogElement): Promise<string> {
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/** Gives the key of the answer. The first is the one that does nothing, and takes the focus. */
export function ask(title: string, question: string, answers: Record<string, string>): Promise<string> {
  const buttons = Object.entries(answers).map(([key, label]) => button({}, () => dialog.close(key), label));
  const dialog: HTMLDialogElement = make(
    "dialog",
    { class: "question", "aria-label": title },
    make("h2", {}, title),
    make("p", {}, question),
    make("div", { class: "toolbar" }, ...buttons),
  );
  return showDialog(dialog);
}
