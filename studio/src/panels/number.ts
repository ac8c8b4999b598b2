// A slider and a field that show one number. Neither holds it: both are drawn from the recipe.
import type { Parameter, Value } from "../api/types.ts";
import { bare, inUnitOf, readQuantity, typedValue, type Quantity } from "../recipe/quantity.ts";
import { variableIn } from "../recipe/references.ts";
import type { Gesture } from "../state/editor.ts";
import { make } from "../widgets/dom.ts";
import { limitsOf, scaleFor, type Scale } from "./scale.ts";

export interface NumberBinding {
  parameter: Parameter;
  label: string;
  /** Null where the engine works it out. */
  value(): Value | null;
  /** What the slider is laid round while there is no number. */
  guess(): Value | null;
  span?: () => [number, number];
  /** Null goes back to the default. */
  set(value: Value | null, kind?: Gesture["kind"]): void;
  finish(): void;
}

export interface NumberControl {
  slider: HTMLInputElement;
  box: HTMLElement;
  refresh(): void;
}

const SHORT_UNITS: Record<string, string> = { degrees: "°", wavelengths: "" };

export function createNumber(binding: NumberBinding): NumberControl {
  const { parameter, label } = binding;
  const slider = make("input", { type: "range", "aria-label": label });
  const field = make("input", { type: "text", "aria-label": label, placeholder: "auto", spellcheck: "false" });
  const unit = make("span", { class: "unit" }, SHORT_UNITS[parameter.unit ?? ""] ?? parameter.unit ?? "");
  const box = make("span", { class: "number" }, field, unit);
  let characters = 0;
  let scale: Scale | null = null;
  let like: Quantity = bare(0);
  let shown: Value | null | undefined;
  let isDragging = false;

  const fitScale = (quantity: Quantity) => {
    const fresh = scaleFor(parameter, quantity, binding.span?.());
    const { number } = quantity;
    // A scale stays while it can, and grows when the value reaches an end that is not a limit.
    const fits =
      scale?.position === fresh.position &&
      quantity.suffix === like.suffix &&
      (number > scale.low || (number === scale.low && fresh.low >= number)) &&
      (number < scale.high || (number === scale.high && fresh.high <= number));
    like = quantity;
    return (scale = fits ? scale! : fresh);
  };

  // The box takes its room from the slider, so it never shrinks under a drag.
  const fitBox = () => {
    characters = Math.max(field.value.length, isDragging ? characters : 0);
    box.style.setProperty("--characters", String(characters));
  };

  const refresh = () => {
    const value = binding.value();
    const quantity = readQuantity(value);
    const text = value === null ? "" : String(value);
    if (value !== shown && typedValue(field.value) !== value) field.value = text;
    shown = value;
    fitBox();
    unit.hidden = typeof value !== "number";
    slider.classList.toggle("unset", !quantity);
    slider.disabled = variableIn(value) !== null;
    slider.ariaValueText = value === null ? "automatic" : `${text} ${unit.hidden ? "" : (parameter.unit ?? "")}`.trim();
    if (!isDragging) {
      const { low, high, stepped, position } = fitScale(quantity ?? readQuantity(binding.guess()) ?? bare(1));
      const [min, max, at] = [low, high, like.number].map(position);
      const step = stepped && [min, at].every(Number.isInteger) ? 1 : "any";
      Object.assign(slider, { min, max, step, value: at });
    }
    const share = (slider.valueAsNumber - Number(slider.min)) / (Number(slider.max) - Number(slider.min));
    slider.style.setProperty("--share", String(quantity ? share : 0));
  };

  slider.addEventListener("input", () => {
    isDragging = true;
    const [min, max] = limitsOf(parameter, like);
    binding.set(inUnitOf(like, Math.min(Math.max(scale!.number(slider.valueAsNumber), min), max)), "drag");
  });
  const release = () => {
    if (!isDragging) return;
    isDragging = false;
    binding.finish();
    refresh();
  };
  for (const event of ["change", "pointerup", "pointercancel", "blur"]) slider.addEventListener(event, release);

  field.addEventListener("input", () => {
    fitBox();
    if (readQuantity(field.value)) binding.set(typedValue(field.value), "typing");
  });
  field.addEventListener("change", () => {
    binding.set(field.value.trim() === "" ? null : typedValue(field.value), "typing");
    binding.finish();
    [scale, shown, field.value] = [null, undefined, ""];
    refresh();
  });
  // Typing that ends where it began is no change to the browser.
  field.addEventListener("blur", () => binding.finish());
  field.addEventListener("focus", () => field.select());
  return { slider, box, refresh };
}
