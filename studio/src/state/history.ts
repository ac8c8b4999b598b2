// The steps of undo or of redo. Each keeps only how its text differs from the next, as a recipe may be megabytes.
import type { Address } from "../recipe/document.ts";

const MOST_STEPS = 500;

export interface Step {
  text: string;
  selection: Address;
}

/** A text, as the characters that it shares with either end of another, and those between. */
interface Difference {
  head: number;
  middle: string;
  tail: number;
  selection: Address;
}

/** The most characters, up to `most`, for which `matches`. Comparing whole slices is far quicker than a loop. */
function longest(most: number, matches: (from: number, to: number) => boolean): number {
  let count = 0;
  for (let stride = 1 << 16; stride >= 1; stride >>= 4) {
    while (count + stride <= most && matches(count, count + stride)) count += stride;
  }
  return count;
}

export class History {
  private steps: Difference[] = [];

  get isEmpty(): boolean {
    return this.steps.length === 0;
  }

  clear(): void {
    this.steps = [];
  }

  /** `next` is the text that takes the step's place, and that `pop` must be given. */
  push({ text, selection }: Step, next: string): void {
    const most = Math.min(text.length, next.length);
    const head = longest(most, (from, to) => text.slice(from, to) === next.slice(from, to));
    const back = (whole: string, from: number, to: number) => whole.slice(whole.length - to, whole.length - from);
    const tail = longest(most - head, (from, to) => back(text, from, to) === back(next, from, to));
    // A slice would keep all of its text alive.
    const middle = structuredClone(text.slice(head, text.length - tail));
    this.steps = [...this.steps, { head, middle, tail, selection }].slice(-MOST_STEPS);
  }

  pop(next: string): Step | undefined {
    const step = this.steps.pop();
    if (!step) return undefined;
    const { head, middle, tail, selection } = step;
    return { text: next.slice(0, head) + middle + next.slice(next.length - tail), selection };
  }
}
