// What the page and the server say to each other. Paths are relative to the studio's folder.

export type Pair = [number, number];
export type Triple = [number, number, number];
export type Value = boolean | number | string | Value[];

/** One key of a table, as `esker ops --json` gives it. */
export interface Parameter {
  name: string;
  type:
    | "number"
    | "integer"
    | "angle"
    | "length"
    | "place"
    | "rise"
    | "level"
    | "boolean"
    | "choice"
    | "text"
    | "file"
    | "field";
  shape: "single" | "pair" | "interval" | "list" | "rows" | "lines";
  unit: string | null;
  required: boolean;
  default: Value | null;
  /** What a new layer is given, and the default on an endless world. Only the studio's server adds it. */
  preferred?: Value;
  min: number | null;
  max: number | null;
  choices: string[] | null;
  only_with: { key: string; choices: string[] }[];
  instead_of: string[];
  help: string;
}

export interface Op {
  name: string;
  summary: string;
  role: "generator" | "source" | "filter" | "measure";
  reach: "point" | "local" | "whole" | "tiled";
  flat: boolean;
  planet: boolean;
  outputs: string[];
  parameters: Parameter[];
}

/** An option of `esker build`, without its dashes. `flat` and `planet` are the worlds that it has a meaning on. */
export interface ExportOption {
  name: string;
  form: string;
  help: string;
  required: boolean;
  flat: boolean;
  planet: boolean;
}

/** A kind of output: a folder, or one file. */
export interface ExportKind {
  label: string;
  group: string;
  /** The options that choose it, such as `for`. */
  keys: Record<string, string>;
  /** The usual one first; none for a folder. */
  extensions: string[];
  flat: boolean;
  planet: boolean;
  /** It writes buildings. */
  needs_cities: boolean;
  options: ExportOption[];
}

export interface Example {
  name: string;
  summary: string;
  planet: boolean;
}

export interface Session {
  version: string;
  folder: string;
  /** The recipe named on the command line. */
  recipe: string | null;
  ops: Op[];
  /** Of "top", "world", "planet", "layer", and each other table that a recipe may have. */
  keys: Record<string, Parameter[]>;
  /** The names of ground cover's tables in each list: "material" and "scatter". */
  cover: Record<string, string[]>;
  exports: ExportKind[];
  examples: Example[];
  /** How the names of the files that describe a heightmap end. */
  companions: string[];
}

export interface Listing {
  recipes: string[];
  heightmaps: string[];
  footprints: string[];
}

export interface RecipeFile {
  path: string;
  text: string;
  /** A hash of the bytes on disk. */
  revision: string;
}

/** The body of any response that is not a success. Lines and columns count from 1, in the text that was sent. */
export interface Fault {
  cause: string;
  hint: string;
  /** The recipe's key or the option that is at fault or missing. */
  key: string | null;
  /** Each is some options, as a name and a value, that together would get past the fault. */
  choices: [string, string][][];
  line: number | null;
  column: number | null;
}

/** Metres on a flat world, and degrees on a planet. `origin` is the south-west corner. */
export interface Extent {
  origin: Pair;
  size: Pair;
}

/** A field that can be laid over the land. */
export interface Overlay {
  /** What to ask for. */
  name: string;
  field: string;
  /**
   * The layer that reads it so, from the ground beneath that layer; null for the finished land. `place` is the line and
   * column where that layer starts, or null if it comes from an included recipe.
   */
  layer: { label: string; place: Pair | null } | null;
  unit: string | null;
  /** Each value is a colour, as 0xRRGGBB. */
  colors: boolean;
}

export interface Terrain {
  id: string;
  extent: Extent;
  columns: number;
  rows: number;
  wrap: boolean;
  /** On an endless world, the metres that a camera sees; `extent` is then only the default window. */
  horizon: number | null;
  /** The equatorial and polar radii. */
  planet: Pair | null;
  /** False on a planet that has none, and on a piece of one. */
  air: boolean;
  /** It is a planet whose climate colours it, so its water is ice where the field "temperature" is low. */
  freezes: boolean;
  sea_level: number | null;
  /** The seconds in which a moving surface repeats; null for still land. */
  loop: number | null;
  /** All that can be asked for as a field. */
  fields: string[];
  /** The names that `--features` takes. */
  features: string[];
  /** The names of those that are enabled. */
  scatters: string[];
  /** The keys of ground cover's own tables, before the recipe edits any; null if it has no `[cover]`. */
  cover: Record<string, Record<string, Value>[]> | null;
  /** For each field, the layers that read it and then the finished land. */
  overlays: Overlay[];
  has_cities: boolean;
  warnings: string[];
}

/** Where to look at a city: the ground in its midst, and the metres from there that hold most of it. */
export interface Sight {
  name: string;
  x: number;
  y: number;
  height: number;
  radius: number;
}

export interface Cities {
  /** One for each city that has a building. */
  sights: Sight[];
  credits: string[];
  warnings: string[];
}

export interface SampleRequest {
  extent: Extent;
  columns: number;
  rows: number;
  colors?: boolean;
  water?: boolean;
  /** An overlay's name. */
  field?: string;
  /** How far through its loop a moving surface is, from 0 to 1. */
  phase?: number;
}

/** Row-major from the north-west, on all four edges of the extent. A void is NaN. */
export interface Samples {
  extent: Extent;
  columns: number;
  rows: number;
  heights: Float32Array;
  /** sRGB, three bytes a sample: the ground's colour. */
  colors?: Uint8Array;
  /** Metres deep, of the sea, a lake or a river; 0 or less on land. */
  water?: Float32Array;
  field?: Float32Array;
}

export interface ExportRequest {
  /** The recipe, which is read from disk. */
  path: string;
  output: string;
  /** By the names of an ExportKind's keys and options; the values as they would be typed. */
  options: Record<string, string>;
}

export interface ExportState {
  state: "running" | "done" | "failed" | "cancelled";
  stage: string;
  share: number;
  /** What the command line would have said. */
  messages: string[];
  fault: Fault | null;
}
