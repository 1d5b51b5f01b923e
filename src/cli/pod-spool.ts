import { deserialize, serialize } from "node:v8";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Pod } from "../model/objects.js";

const BATCH = 500;

/**
 * A dump's pods, packed small. The store drops healthy pods, but a Node or a claim further on may make them matter,
 * and standard input cannot be read twice.
 */
export class PodSpool {
  private readonly packed: Buffer[] = [];
  private batch: Pod[] = [];

  add(pod: Pod): void {
    if (this.batch.push(pod) < BATCH) return;
    this.packed.push(Buffer.from(deflateRawSync(serialize(this.batch), { level: 1 })));
    this.batch = [];
  }

  *[Symbol.iterator](): Generator<Pod> {
    for (const bytes of this.packed) yield* deserialize(inflateRawSync(bytes)) as Pod[];
    yield* this.batch;
  }
}
