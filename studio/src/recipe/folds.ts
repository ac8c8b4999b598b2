// Long runs of rows of numbers, such as thousands of strokes. The TOML parser would take seconds over them, and a
// text area as long to lay them out, so both are given the text without them.

/** Rows of a list that follow each other, with only commas and white space between. */
export interface Fold {
  from: number;
  to: number;
  rows: number;
}

const ROW = /\[[-+\d.,e \t]+\]/g;

/** The first and last rows of a run stay outside its fold, so that an edit has neighbours to go by. */
export function findFolds(text: string, fewestRows: number): Fold[] {
  const folds: Fold[] = [];
  let run: [number, number][] = [];
  const close = () => {
    if (run.length >= fewestRows + 2) folds.push({ from: run[1][0], to: run.at(-2)![1], rows: run.length - 2 });
    run = [];
  };
  for (const { index, 0: row } of text.matchAll(ROW)) {
    if (run.length > 0 && !/^[ \t\r\n]*,[ \t\r\n]*$/.test(text.slice(run.at(-1)![1], index))) close();
    run.push([index, index + row.length]);
  }
  close();
  return folds;
}

export function folded(text: string, folds: Fold[], marker: (fold: Fold, index: number) => string): string {
  const parts = folds.map((fold, i) => text.slice(folds[i - 1]?.to ?? 0, fold.from) + marker(fold, i));
  return parts.join("") + text.slice(folds.at(-1)?.to ?? 0);
}
