// How a slider's length is shared out among a parameter's values.
import type { Parameter } from "../api/types.ts";
import { roundTo, type Quantity } from "../recipe/quantity.ts";

export interface Scale {
  low: number;
  high: number;
  /** The slider moves in whole positions. */
  stepped: boolean;
  position(number: number): number;
  number(position: number): number;
}

/** The least of 1, 2, 5, 10, 20... that is no less than `number`. */
function roundUp(number: number): number {
  const power = 10 ** Math.floor(Math.log10(number));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= number) ?? 10);
}

function linear(low: number, high: number, stepped = false): Scale {
  const number = (position: number) => (stepped ? Math.round(position) : roundTo(position, (high - low) / 100));
  return { low, high, stepped, position: Number, number };
}

function logarithmic(low: number, high: number): Scale {
  const number = (position: number) => Number((10 ** position).toPrecision(3));
  return { low, high, stepped: false, position: Math.log10, number };
}

const doublingsOf = (samples: number) => Math.log2(samples - 1);

/** 2^n + 1 samples, which is what bakes and most engines want. */
function doubling(low: number, high: number): Scale {
  const number = (position: number) => 2 ** Math.round(position) + 1;
  return { low, high, stepped: true, position: doublingsOf, number };
}

/** The limits of a parameter, in the unit of `like`. */
export function limitsOf({ min, max }: Parameter, { factor }: Quantity): [number, number] {
  return factor === null ? [-Infinity, Infinity] : [(min ?? -Infinity) / factor, (max ?? Infinity) / factor];
}

/** A scale with `value` on it. `span` is the stretch of the world that a place ranges over. */
export function scaleFor(parameter: Parameter, value: Quantity, span?: [number, number]): Scale {
  const { type } = parameter;
  const { number, factor } = value;
  const [min, max] = limitsOf(parameter, value);
  const within = (low: number, high: number): [number, number] => [
    Math.min(Math.max(low, min), number),
    Math.max(Math.min(high, max), number),
  ];
  const reach = (least: number) => roundUp(Math.max(2 * Math.abs(number), least));

  const usual = Number([parameter.default].flat()[0]);
  if (type === "integer" && usual > 16 && Number.isInteger(Math.log2(usual - 1)) && number > 1 && !value.suffix) {
    return doubling(...within(65, 8193));
  }
  if (span && factor) return linear(...within(span[0] / factor, span[1] / factor));
  if (type === "level" && factor === null) return linear(...within(0, 100));
  if (type === "length" && min >= 0 && number > 0) return logarithmic(...within(number / 10, number * 10));
  if (type === "angle") return linear(...(Math.abs(number) < 180 ? within(-180, 180) : within(-360, 360)));
  if (max - min <= 4) return linear(...within(min, max), type === "integer");
  const isMetres = type !== "number" && type !== "integer" && factor !== null;
  const extent = reach(isMetres && (number === 0 || type !== "rise") ? 100 / factor : number === 0 || min < 0 ? 1 : 0);
  const isSigned = number < 0 || (type !== "rise" && factor !== null);
  const [low, high] = within(isSigned ? -extent : 0, extent);
  return linear(low, high > low ? high : low + 1, type === "integer");
}
