import type { Readable } from "../model/feed.js";
import type { ClusterEvent, Slim } from "../model/objects.js";

export interface DumpSink {
  /** The kinds to read. Objects of any other are passed over. */
  kinds: readonly Readable[];
  /** `replaces` is true if an earlier state of this object has been passed. */
  object(object: Slim, replaces?: boolean): void;
  /** Events are read only if this is given. */
  event?(event: ClusterEvent): void;
  /** One line, safe for a terminal, that starts with the file's name. */
  warn(message: string): void;
  /** Objects of this kind, or of any kind if undefined, were in the cluster and may be missing here. */
  lost?(kind: string | undefined): void;
}

/** A must-gather has each pod twice. The higher resourceVersion counts, or without one the later copy. */
export function withoutRepeats(sink: DumpSink): DumpSink {
  const versions = new Map<string, number>();
  return {
    ...sink,
    object: (object) => {
      const kind = object.kind === "Other" ? `${object.type.kind}.${object.type.group}` : object.kind;
      const key = [kind, object.namespace, object.name].join("/");
      const version = Number.parseInt(object.resourceVersion, 10);
      const earlier = versions.get(key);
      if (earlier !== undefined && version < earlier) return;
      versions.set(key, version);
      sink.object(object, earlier !== undefined);
    },
  };
}
