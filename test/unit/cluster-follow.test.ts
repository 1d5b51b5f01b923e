import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { delayAfter } from "../../src/cluster/backoff.js";
import type { ApiRequest, Cluster, Query } from "../../src/cluster/cluster.js";
import { ApiError } from "../../src/cluster/errors.js";
import { followCluster } from "../../src/cluster/follow.js";
import { listCluster } from "../../src/cluster/list.js";
import { watchObjects } from "../../src/cluster/reads.js";
import { recordingFeed, recordingLog, requiredIn } from "../faults/feed.js";

// Orders of events that a real server cannot be made to produce at will. test/isolated has the rest.

const EVERYWHERE = { only: undefined, except: [] };
const CUT = new Error("cut");
const EXPIRED = { type: "ERROR", object: { code: 410, message: "too old" } };
/** A step that stands for the time until a short watch ends. */
const TIMEOUT = 600;

type Step = object | Error | number;

const pod = (name: string, version: number) => ({
  metadata: { name, resourceVersion: `${version}` },
  spec: { containers: [{ name: "main" }] },
});
const list = (version: number, ...items: object[]) => [{ metadata: { resourceVersion: `${version}` }, items }];
const added = (name: string, version: number) => ({ type: "ADDED", object: pod(name, version) });

/** Gives each request for the resource the next answer, and aborts when there is none left. */
function scripted(answers: Step[][], resource = "pods") {
  const stop = new AbortController();
  const queries: Query[] = [];
  async function* chunks(steps: Step[]) {
    for (const step of steps) {
      if (step instanceof Error) throw step;
      if (typeof step === "number") await sleep(step, undefined, { signal: stop.signal });
      else yield Buffer.from(`${JSON.stringify(step)}\n`);
    }
  }
  const send = async ({ path, query = {} }: ApiRequest) => {
    if (!path.endsWith(resource)) return { contentType: "", chunks: chunks(query.watch ? [60_000] : list(1)) };
    queries.push(query);
    if (answers.length === 0) stop.abort();
    return { contentType: "", chunks: chunks(answers.shift() ?? [CUT]) };
  };
  return { cluster: { send } as unknown as Cluster, queries, signal: stop.signal };
}

async function follow(...answers: Step[][]) {
  const { cluster, queries, signal } = scripted(answers);
  const { feed, story } = recordingFeed();
  const log = recordingLog();
  await followCluster(cluster, requiredIn(EVERYWHERE), feed, log, signal);
  return { story: story.pods, queries, lines: log.lines };
}

describe.concurrent("following pods", () => {
  test("a replay is not fresh until it reaches the server's version, even if a watch ends in it", async () => {
    const { story, queries } = await follow(
      list(8),
      [added("a", 9), CUT],
      list(12),
      [added("b", 10), TIMEOUT],
      [added("c", 11), added("d", 12), CUT],
    );

    expect(story.slice(4)).toEqual(["failed: cut", "ADDED b", "ADDED c", "ADDED d", "synced", "failed: cut"]);
    expect(queries.slice(3, 5)).toMatchObject([
      { resourceVersion: "8", timeoutSeconds: 1 },
      { resourceVersion: "9", timeoutSeconds: 1 },
    ]);
  });

  test("with nothing to replay, one short watch proves recovery; the log has each change once", async () => {
    const { story, lines } = await follow(list(8), [CUT], [CUT], [new Error("refused")], list(99), [TIMEOUT]);

    expect(story.slice(2)).toEqual(["failed: cut", "failed: cut", "failed: refused", "synced"]);
    expect(lines).toEqual(["cannot follow pods: cut", "cannot follow pods: refused", "following pods again"]);
  });

  test("an event that comes twice is delivered once", async () => {
    const { story } = await follow(list(8, pod("a", 8)), [added("a", 8), added("b", 9), added("b", 9), CUT]);

    expect(story.filter((line) => line.startsWith("ADDED"))).toEqual(["ADDED b"]);
  });

  test("events that share a version are all delivered", async () => {
    const { story } = await follow(list(8), [added("a", 9), added("b", 9), added("a", 9), added("c", 9), CUT]);

    expect(story.filter((line) => line.startsWith("ADDED"))).toEqual(["ADDED a", "ADDED b", "ADDED c"]);
  });

  test("a cut between events that share a version loses none of them, and repeats none", async () => {
    const events = [added("a", 9), added("b", 10), added("c", 10)];
    const { story, queries } = await follow(list(8), [...events.slice(0, 2), CUT], list(10), [...events.slice(1), CUT]);

    // A server sends only what is newer than the version that a watch starts from.
    expect(queries[3]).toMatchObject({ watch: true, resourceVersion: "9" });
    expect(story.filter((line) => line.startsWith("ADDED"))).toEqual(["ADDED a", "ADDED b", "ADDED c"]);
  });

  test("a relist is never older than the last bookmark", async () => {
    const bookmark = { type: "BOOKMARK", object: { metadata: { resourceVersion: "20" } } };
    const { queries } = await follow(list(8), [bookmark, EXPIRED], [CUT]);

    const relist = { resourceVersion: "20", resourceVersionMatch: "NotOlderThan" };
    expect(queries.slice(2)).toEqual([relist, relist]);
  });

  test("a cache that cannot reach our version is passed by", async () => {
    const { queries } = await follow(list(8), [EXPIRED], [new ApiError(504, "Timeout: Too large resource version: 8")]);

    expect(queries.at(-1)).toEqual({ limit: 500 });
  });

  test("after etcd is restored from a backup, its past is the truth", async () => {
    const { story } = await follow(list(100, pod("new", 100)), [CUT], list(50), list(50, pod("old", 40)));

    expect(story).toEqual(["list new", "synced", "failed: cut", "list old", "synced"]);
  });

  test("a watch that ends at once proves nothing", async () => {
    const { story } = await follow(list(8), []);

    expect(story.at(-1)).toMatch(/^failed: .* the watch ended as soon as it began/);
  });

  test("a watcher that the server drops early checks how far behind it is", async () => {
    const { story } = await follow(list(8), [added("a", 9)], list(11), [added("b", 10), added("c", 11), CUT]);

    expect(story.slice(2, -1)).toEqual(["ADDED a", "synced", "ADDED b", "ADDED c", "synced"]);
  });

  test("a list with an object that cannot be read is not committed", async () => {
    const { story } = await follow(list(8, pod("a", 1), { metadata: { namespace: "n", name: "b" } }));

    expect(story).toEqual([expect.stringContaining("in pods n/b, spec.containers is missing")]);
  });
});

test("a scan starts a list again when its pages expire", async () => {
  const firstPage = [{ metadata: { continue: "more" }, items: [pod("gone", 1)] }];
  const { cluster } = scripted([firstPage, [new ApiError(410, "expired")], list(9, pod("a", 2))]);
  const { feed, story } = recordingFeed();
  const progress: string[] = [];

  await listCluster(cluster, requiredIn(EVERYWHERE), feed, (resource, count) => progress.push(`${count} ${resource}`));

  expect(story.pods).toEqual(["list a", "synced"]);
  expect(progress).toEqual(["1 pods", "0 jobs", "0 namespaces"]);
});

test("watchObjects goes on through faults, lists again after each, and tells only of real ones", async () => {
  const modified = { type: "MODIFIED", object: pod("a", 2) };
  const { cluster, signal } = scripted([[CUT], list(1, pod("a", 1)), [modified, EXPIRED], list(9)]);
  const story = [];
  const watcher = {
    listed: (objects) => story.push(`${objects.length} listed`),
    changed: ({ metadata }) => story.push(`version ${metadata.resourceVersion}`),
    failed: ({ message }) => story.push(message),
  };

  await watchObjects(cluster, "pods", { namespace: "n" }, watcher, signal);

  expect(story).toEqual(["cut", "1 listed", "version 2", "0 listed"]);
});

test("the backoff grows to between 5 and 10 s, and Retry-After outranks it", () => {
  const late = Array.from({ length: 50 }, () => delayAfter(5000, CUT));

  expect(delayAfter(1, CUT)).toBeLessThanOrEqual(250);
  expect(late.every((delay) => delay >= 5000 && delay <= 10_000)).toBe(true);
  expect(new Set(late).size).toBeGreaterThan(1);
  expect(delayAfter(1, new ApiError(429, "", 30_000))).toBe(30_000);
});
