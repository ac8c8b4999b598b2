// The buildings of one version of a terrain. It follows a camera, and changes all of its meshes at once.
import { BufferAttribute, BufferGeometry, Mesh, Vector3 } from "three";

import { getCities } from "../../api/client.ts";
import type { Cities, Terrain } from "../../api/types.ts";
import { Follower } from "./follower.ts";
import { type CityMesh, type CitySelection, getCityMeshes, type Lens, selectCity } from "./routes.ts";
import { World } from "./world.ts";

const BATCH = 64; // Meshes in one request.
const MOST_SPARE = 128; // Meshes kept though the last selection has no use for them.

/** One node of the tree. */
export interface Block {
  origin: Vector3;
  buildings: number;
  mesh: Mesh;
}

export interface CityEvents {
  changed(): void;
  failed(error: unknown): void;
}

function blockOf({ origin, buildings, positions, normals, colors, indices }: CityMesh): Block {
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("normal", new BufferAttribute(normals, 3))
    .setAttribute("color", new BufferAttribute(colors, 3, true))
    .setIndex(new BufferAttribute(indices, 1));
  const mesh = Object.assign(new Mesh(geometry), { frustumCulled: false });
  return { origin: new Vector3(...origin), buildings, mesh };
}

export class City extends Follower {
  readonly terrain: Terrain;
  readonly world: World;
  about: Cities | null = null;

  private readonly events: CityEvents;
  private readonly blocks = new Map<number, Block>(); // The least recently used first.
  private selection: CitySelection = { seen: [], around: [] };
  private selectedFor: Lens | null = null;

  constructor(terrain: Terrain, events: CityEvents) {
    super();
    this.terrain = terrain;
    this.world = new World(terrain);
    this.events = events;
  }

  /** Covers the camera's view, even if that has turned since the last selection. */
  get cover(): Block[] {
    const { seen, around } = this.selection;
    return (this.lens === this.selectedFor ? seen : [...seen, ...around]).flatMap((id) => this.blocks.get(id) ?? []);
  }

  /** How many are drawn as they are, and not by a proxy. */
  get buildings(): number {
    return this.cover.reduce((sum, block) => sum + block.buildings, 0);
  }

  dispose(): void {
    this.rest();
    for (const { mesh } of this.blocks.values()) mesh.geometry.dispose();
    this.blocks.clear();
  }

  protected start(signal: AbortSignal): () => Promise<void> {
    return () => this.step(signal);
  }

  protected fail(error: unknown): void {
    this.events.failed(error);
  }

  private async step(signal: AbortSignal): Promise<void> {
    this.about ??= await getCities(this.terrain.id, signal);
    const lens = this.lens!;
    const selection = await selectCity(this.terrain.id, lens, signal);
    await this.fetch(selection.seen, signal, () => true);
    this.selectedFor = lens;
    this.adopt(selection);
    // What is out of view waits while the camera moves.
    if (selection.around.some((id) => !this.blocks.has(id))) {
      this.events.changed();
      await this.fetch(selection.around, signal, () => lens === this.lens);
    }
    this.settled = lens === this.lens;
    this.events.changed();
  }

  private async fetch(nodes: number[], signal: AbortSignal, isWanted: () => boolean): Promise<void> {
    const missing = nodes.filter((id) => !this.blocks.has(id));
    while (missing.length > 0 && isWanted()) {
      const batch = missing.splice(0, BATCH);
      const meshes = await getCityMeshes(this.terrain.id, batch, signal);
      signal.throwIfAborted();
      batch.forEach((id, index) => this.blocks.set(id, blockOf(meshes[index])));
    }
    signal.throwIfAborted();
  }

  private adopt(selection: CitySelection): void {
    this.selection = selection;
    let spare = this.blocks.size;
    for (const id of [...selection.around, ...selection.seen]) {
      const block = this.blocks.get(id);
      if (!block) continue;
      this.blocks.delete(id);
      this.blocks.set(id, block);
      spare--;
    }
    for (const [id, { mesh }] of this.blocks) {
      if (spare-- <= MOST_SPARE) break;
      mesh.geometry.dispose();
      this.blocks.delete(id);
    }
  }
}
