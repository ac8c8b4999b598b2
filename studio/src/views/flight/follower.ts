// What fetches for a camera, one step at a time, until it has all that the camera needs.
import { isCancelled } from "../../api/client.ts";
import type { Lens } from "./routes.ts";

const RETRY_MILLISECONDS = 300;

export abstract class Follower {
  /** There is no more to fetch for the camera. */
  settled = false;

  protected lens: Lens | null = null;
  private work: AbortController | null = null;

  aim(lens: Lens): void {
    if (JSON.stringify(lens) === JSON.stringify(this.lens)) return;
    this.lens = lens;
    this.settled = false;
    if (!this.work) void this.follow((this.work = new AbortController()).signal);
  }

  /** Drops its requests, until it is aimed again. */
  rest(): void {
    this.work?.abort();
    this.work = this.lens = null;
    this.settled = false;
  }

  /** Gives the function that takes each step of a new run. The last step sets `settled`. */
  protected abstract start(signal: AbortSignal): () => Promise<void>;
  protected abstract fail(error: unknown): void;

  private async follow(signal: AbortSignal): Promise<void> {
    const step = this.start(signal);
    while (!this.settled) {
      try {
        await step();
      } catch (error) {
        if (signal.aborted) return;
        if (!isCancelled(error)) {
          this.work = null;
          this.settled = true;
          return this.fail(error);
        }
        // A newer edit stopped the server's work. If that edit is a good one, this version is soon dropped.
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
      if (signal.aborted) return;
    }
    this.work = null;
  }
}
