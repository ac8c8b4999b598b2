// The server's routes, one function each. A refusal rejects with an ApiError, and an abort with the signal's reason.

import type {
  Cities,
  ExportRequest,
  ExportState,
  Fault,
  Listing,
  RecipeFile,
  SampleRequest,
  Samples,
  Session,
  Terrain,
} from "./types";

/** The most columns or rows in one request for samples. */
export const MOST_SAMPLES_A_SIDE = 2049;

export const MOST_RECIPE_BYTES = 4 << 20;

export const Status = {
  /** No answer came: the server has stopped. */
  unreachable: 0,
  /** The recipe, or the request, has an error. */
  refused: 400,
  missing: 404,
  /** The file on disk is not the one that was edited. */
  conflict: 409,
  /** The terrain has been dropped for newer ones: load its text again. */
  gone: 410,
  /** It would replace a file that esker did not write. */
  unconfirmed: 428,
  /** A newer edit took the work's place. */
  cancelled: 503,
} as const;

export class ApiError extends Error {
  readonly status: number;
  readonly fault: Fault;

  constructor(status: number, fault: Fault) {
    super(fault.cause);
    this.name = "ApiError";
    this.status = status;
    this.fault = fault;
  }
}

/** Whether the work was only abandoned, here or on the server, so that there is nothing to tell the user. */
export function isCancelled(error: unknown): boolean {
  if (error instanceof ApiError) return error.status === Status.cancelled;
  return error instanceof DOMException && error.name === "AbortError";
}

export function plainFault(cause: string, hint = ""): Fault {
  return { cause, hint, key: null, choices: [], line: null, column: null };
}

type Query = Record<string, string | number | boolean | null | undefined>;

/** Calls `/api/ROUTE`, and returns only a success. Null, undefined and false are left out of the query. */
export async function call(route: string, query: Query = {}, init: RequestInit = {}): Promise<Response> {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== false);
  const search = given.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`).join("&");
  const response = await fetch(`/api/${route}${search && "?"}${search}`, init).catch(() => {
    init.signal?.throwIfAborted();
    throw new ApiError(Status.unreachable, plainFault("the studio's server does not answer", "run esker studio again"));
  });
  if (response.ok) return response;
  const isFault = response.headers.get("Content-Type") === "application/json";
  const fault = isFault ? ((await response.json()) as Fault) : plainFault((await response.text()).trim());
  throw new ApiError(response.status, fault);
}

async function json<T>(route: string, query?: Query, init?: RequestInit): Promise<T> {
  return (await (await call(route, query, init)).json()) as T;
}

const post = (body: BodyInit = "", signal?: AbortSignal): RequestInit => ({ method: "POST", body, signal });

export function getSession(): Promise<Session> {
  return json("session");
}

/** The address of a small picture of an example, for an `img`. It is drawn when first asked for. */
export function thumbnailUrl(example: string): string {
  return `/api/examples/${encodeURIComponent(example)}.png`;
}

/** Copies an example, and the files that it names, into the folder under a name that is free. */
export function startFromExample(example: string): Promise<RecipeFile> {
  return json("start", { example }, post());
}

/** Writes a recipe that imports a heightmap of the folder, under a name that is free. */
export function startFromHeightmap(heightmap: string): Promise<RecipeFile> {
  return json("start", { heightmap }, post());
}

/**
 * Copies a heightmap into the folder, and returns its path, which is not `name` if another file has that.
 * Its companions may follow, named after that path.
 */
export async function uploadHeightmap(name: string, bytes: Blob, signal?: AbortSignal): Promise<string> {
  return (await json<{ path: string }>("heightmaps", { name }, post(bytes, signal))).path;
}

/** Removes a file that an upload or a start has just made. The server leaves any other alone. */
export async function withdrawFile(path: string): Promise<void> {
  await call("withdraw", { path }, post());
}

export function listFiles(): Promise<Listing> {
  return json("files");
}

export function readRecipe(path: string): Promise<RecipeFile> {
  return json("recipe", { path });
}

/** Null if there is no such file. Cheap enough to ask every second. */
export async function getRevision(path: string, signal?: AbortSignal): Promise<string | null> {
  return (await json<{ revision: string | null }>("revision", { path }, { signal })).revision;
}

/** `revision` is the one that was edited, or null for a new file. Status.conflict if the disk has another. */
export function saveRecipe(path: string, text: string, revision: string | null): Promise<RecipeFile> {
  return json("recipe", { path, revision }, { method: "PUT", body: text });
}

/** Writes a recipe without replacing any, and returns its path: `path`, or that with a number. */
export async function addRecipe(path: string, text: string): Promise<string> {
  return (await json<{ path: string }>("recipes", { path }, post(text))).path;
}

// One tab's edits never cancel another's, and an edit that arrives late never cancels a newer one.
const tab = Math.random().toString(36).slice(2);
let edits = 0;

/**
 * Makes a terrain from `text`, as if it were saved at `path`. The work then running for older edits on the same
 * channel is cancelled, but their terrains can be asked again. The newest good terrain of a channel is always kept.
 */
export function loadTerrain(path: string, text: string, channel = "edit", signal?: AbortSignal): Promise<Terrain> {
  return json("terrains", { path, channel: `${tab}/${channel}`, serial: ++edits }, post(text, signal));
}

/** A pinned terrain outlives any number of edits, and they do not cancel its work. The last four pins hold. */
export async function pinTerrain(id: string, pinned = true): Promise<void> {
  await call(`terrains/${id}/pin`, { pinned }, post());
}

/** A bake may fail only now, so this too can reject with a Fault that has a line. */
export async function getSamples(id: string, request: SampleRequest, signal?: AbortSignal): Promise<Samples> {
  const { extent, columns, rows, colors, water, field, phase } = request;
  const [[west, south], [width, height]] = [extent.origin, extent.size];
  const query = { west, south, width, height, columns, rows, colors, water, field, phase };
  const bytes = await (await call(`terrains/${id}/samples`, query, { signal })).arrayBuffer();

  // The body is those of heights, water, field and colours that were asked for, in that order.
  const count = columns * rows;
  let planes = 0;
  const nextPlane = () => new Float32Array(bytes, 4 * count * planes++, count);
  const samples: Samples = { extent, columns, rows, heights: nextPlane() };
  if (water) samples.water = nextPlane();
  if (field) samples.field = nextPlane();
  if (colors) samples.colors = new Uint8Array(bytes, 4 * count * planes, 3 * count);
  return samples;
}

/** The first call for a terrain reads its cities' files and builds their tree, so it can be slow, or find a Fault. */
export function getCities(id: string, signal?: AbortSignal): Promise<Cities> {
  return json(`terrains/${id}/cities`, {}, { signal });
}

/**
 * Begins `esker build` in the background, and returns the export's id. One runs at a time.
 * Status.unconfirmed if the output is a file of the user's own, unless `replace`.
 */
export async function startExport(request: ExportRequest, replace: boolean): Promise<string> {
  return (await json<{ id: string }>("exports", { replace }, post(JSON.stringify(request)))).id;
}

export function getExport(id: string, signal?: AbortSignal): Promise<ExportState> {
  return json(`exports/${id}`, {}, { signal });
}

/** The export's state becomes "cancelled" once it has stopped, and left nothing behind. */
export async function cancelExport(id: string): Promise<void> {
  await call(`exports/${id}/cancel`, {}, post());
}
