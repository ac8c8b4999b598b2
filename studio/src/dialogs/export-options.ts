// An export as a command: its default name, its command line, and the options that fix its faults.
import type { ExportKind, ExportRequest, Fault } from "../api/types.ts";

export function defaultOutput(recipe: string, kind: ExportKind): string {
  const stem = recipe.replace(/\.toml$/i, "");
  if (!kind.extension) return `${stem}-${kind.target}`;
  // Never the bare stem, which is the name of the heightmap that the recipe may import.
  return `${stem}-export${kind.extension}`;
}

/** The name as it writes this kind: the extension picks the format, so that of another kind gives way. */
export function withExtension(name: string, { extension }: ExportKind, kinds: ExportKind[]): string {
  if (!extension || name === "") return name;
  const lower = name.toLowerCase().replace(/\.tiff$/, ".tif");
  const known = kinds.flatMap((kind) => (kind.extension && lower.endsWith(kind.extension) ? [kind.extension] : []));
  const [typed = ""] = known.toSorted((a, b) => b.length - a.length);
  return typed === extension ? name : name.slice(0, lower.length - typed.length).replace(/\.$/, "") + extension;
}

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** For a POSIX shell, in the studio's folder. */
export function commandLine({ path, output, options }: ExportRequest): string {
  const file = (name: string) => quoted(name.startsWith("-") ? `./${name}` : name);
  const words = Object.entries(options).map(
    ([name, value]) => `--${name}${value.startsWith("-") ? "=" : " "}${quoted(value)}`,
  );
  return ["esker build", file(path), ...words, "-o", file(output)].join(" ");
}

/** Each way out that a hint such as "use --resolution 2049 or --resolution 4097 --tile 1025" gives. */
export function choicesOf({ hint }: Fault, kind: ExportKind): Record<string, string>[] {
  const runs = hint.match(/(--[a-z-]+ -?\d[\d.,x-]*\b ?)+/g) ?? [];
  return runs
    .map((run) => Object.fromEntries([...run.matchAll(/--(\S+) (\S+)/g)].map(([, name, value]) => [name, value])))
    .filter((options) => Object.keys(options).every((name) => kind.options.some((option) => option.name === name)));
}
