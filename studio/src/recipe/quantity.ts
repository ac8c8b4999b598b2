// Numbers as a recipe writes them: bare, or as text with a unit.
import type { Value } from "../api/types.ts";

const METRES: Record<string, number> = { mm: 0.001, cm: 0.01, m: 1, km: 1000, ft: 0.3048, mi: 1609.344 };
const UNCONVERTED = ["", "°", "deg", "degrees"];
const RELATIVE = ["%", "cell", "cells"];

export interface Quantity {
  number: number;
  /** All that follows the number, as it was written. */
  suffix: string;
  /** What one of its unit is in the parameter's own; null if that depends on the terrain. */
  factor: number | null;
}

export const bare = (number: number): Quantity => ({ number, suffix: "", factor: 1 });

export function readQuantity(value: Value | null | undefined): Quantity | null {
  if (typeof value === "number") return Number.isFinite(value) ? bare(value) : null;
  const parts = typeof value === "string" && /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(.*)$/i.exec(value.trim());
  if (!parts || !Number.isFinite(Number(parts[1]))) return null;
  const [number, suffix] = [Number(parts[1]), parts[2]];
  const unit = suffix.trim().toLowerCase();
  if (RELATIVE.includes(unit)) return { number, suffix, factor: null };
  if (UNCONVERTED.includes(unit)) return { number, suffix, factor: 1 };
  return Object.hasOwn(METRES, unit) ? { number, suffix, factor: METRES[unit] } : null;
}

/** `number` in the unit of `like`. */
export const inUnitOf = (like: Quantity, number: number): Value => (like.suffix ? `${number}${like.suffix}` : number);

/** What is typed into a number's field. Anything else stays text, for the engine to explain. */
export function typedValue(typed: string): Value {
  const quantity = readQuantity(typed);
  return quantity && !quantity.suffix ? quantity.number : typed.trim();
}

export function inMetres(value: Value | undefined): number | null {
  const quantity = readQuantity(value);
  return quantity?.factor ? quantity.number * quantity.factor : null;
}

/** Rounds to a multiple of the largest power of ten within `step`. */
export function roundTo(number: number, step: number): number {
  const power = 10 ** Math.floor(Math.log10(step));
  return Number((Math.round(number / power) * power).toPrecision(12));
}
