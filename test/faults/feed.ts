import { REQUIRED_KINDS } from "../../src/detect/kinds/index.js";
import { type Feed, type Scope, type Source, sourcesOf } from "../../src/model/feed.js";
import type { Slim } from "../../src/model/objects.js";

export const requiredIn = (scope: Scope) => sourcesOf(scope, REQUIRED_KINDS);

/** A feed that keeps what it is told: the objects by `Kind/name`, and each call as a line of its resource's story. */
export function recordingFeed() {
  const objects = new Map<string, Slim>();
  const story = { pods: [] as string[], jobs: [] as string[], namespaces: [] as string[] };
  const keyOf = ({ kind, name }: Slim) => `${kind}/${name}`;
  const resourceOf = ({ kind }: Slim) => `${kind.toLowerCase()}s` as Source["resource"];
  const feed: Feed = {
    beginList: ({ resource }) => {
      const listed: Slim[] = [];
      return {
        add: (object) => void listed.push(object),
        commit: () => {
          for (const [key, object] of objects) if (resourceOf(object) === resource) objects.delete(key);
          for (const object of listed) objects.set(keyOf(object), object);
          story[resource].push(`list ${listed.map(({ name }) => name)}`);
        },
      };
    },
    apply: (change, object) => {
      if (change === "DELETED") objects.delete(keyOf(object));
      else objects.set(keyOf(object), object);
      story[resourceOf(object)].push(`${change} ${object.name}`);
    },
    synced: ({ resource }) => void story[resource].push("synced"),
    failed: ({ resource }, why) => void story[resource].push(`failed: ${why}`),
  };
  return { feed, objects, story };
}

export function recordingLog() {
  const lines: string[] = [];
  const write = (_fields: object, message: string) => void lines.push(message);
  return { lines, debug: write, info: write, warn: write, error: write };
}
