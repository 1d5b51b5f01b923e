import { describe, expect, test } from "vitest";
import { slimEvent } from "../../src/model/slim.js";
import { eventReader, readCauses } from "../../src/state/event-reader.js";
import { Store } from "../../src/state/store.js";
import * as build from "../builders.js";

const { ago, aJob, aPod, container, controlledBy, NOW, running, storeOf, viewsIn, waiting, withBadImage } = build;
const notFound = aPod([container("main", waiting("ErrImagePull", "not found"))], { phase: "Pending" });

const creating = (options = {}) =>
  aPod([container("main", waiting("ContainerCreating"))], { phase: "Pending", ...options });
const terminating = aPod([container("main", running())], { deletionTimestamp: ago(60) });
const starved = aJob({ status: { active: 0 } });
const ofOwner = (owner, count) =>
  Array.from({ length: count }, (_, at) => creating({ name: `${owner}-${at}`, ...controlledBy("StatefulSet", owner) }));

const event = ({ kind, metadata }, reason, message, minutesAgo = 1, type = "Warning") =>
  slimEvent({ involvedObject: { kind, ...metadata }, reason, message, type, lastTimestamp: ago(minutesAgo) });

const TIMED_OUT = "Unable to attach or mount volumes: timed out waiting for the condition";

test.each([
  ["a missing Secret", creating(), [["FailedMount", 'secret "db" not found']], 'FailedMount: secret "db" not found; '],
  [
    "the one Event that names the fault, though a vague one is newer",
    creating(),
    [
      ["FailedAttachVolume", "Multi-Attach error", 50],
      ["FailedMount", TIMED_OUT, 1],
    ],
    "FailedAttachVolume: Multi-Attach error; ",
  ],
  [
    "a slow pull, and not the fault that has healed",
    creating(),
    [
      ["FailedMount", 'secret "db" not found', 50],
      ["Pulling", 'Pulling image "big"', 40, "Normal"],
    ],
    'Pulling: Pulling image "big"; ',
  ],
  [
    "nothing for a volume that was attached after all",
    creating(),
    [
      ["FailedScheduling", "0/3 nodes", 60],
      ["FailedAttachVolume", "Multi-Attach error", 50],
      ["SuccessfulAttachVolume", "attached", 40, "Normal"],
    ],
    "",
  ],
  [
    "a failed kill, and not a probe",
    terminating,
    [
      ["FailedKillPod", "error killing pod", 5],
      ["Unhealthy", "Readiness probe failed", 1],
    ],
    "FailedKillPod: error killing pod; ",
  ],
  [
    "a quota",
    starved,
    [["FailedCreate", "(combined from similar events): exceeded quota"]],
    "FailedCreate: exceeded quota; ",
  ],
  ["nothing where the status has the cause", notFound, [["Failed", 'Failed to pull image "a": late']], ""],
  [
    "a pull's cause where the status lacks it",
    withBadImage(),
    [
      ["Failed", 'Failed to pull image "a": 429'],
      ["Failed", "Error: ImagePullBackOff"],
    ],
    'Failed: Failed to pull image "a": 429; ',
  ],
])("the detail starts with %s", (_, object, events, start) => {
  const store = storeOf([object]);
  const [{ detail }] = viewsIn(store);
  for (const each of events) store.causes.add(event(object, ...each));
  expect(viewsIn(store)[0].detail).toBe(start + detail);
});

test("an Event of an earlier pod with the same name is not the cause", () => {
  const store = storeOf([creating()]);
  store.causes.add(event(creating({ uid: "earlier" }), "FailedMount", "old"));
  expect(viewsIn(store)[0].detail).not.toContain("old");
});

describe("a scan", () => {
  test("reads within a bound, reaches every owner, and says what it left", async () => {
    const asked = [];
    const store = storeOf([...ofOwner("big", 200), ...ofOwner("small", 1), notFound]);
    const warning = await readCauses(store, async ({ name }) => asked.push(name) && []);
    expect(asked).toHaveLength(50);
    expect(asked).toContain("small-0");
    expect(warning).toContain("151 more findings were not read");
  });

  test("says so if Events are forbidden", async () => {
    const warning = await readCauses(storeOf([creating()]), () => Promise.reject(new Error("forbidden")));
    expect(warning).toMatch(/Events could not be read.*forbidden/);
  });
});

describe("the exporter", () => {
  function reading(pods, list) {
    let now = NOW;
    const store = new Store({ config: build.configWith(), scope: build.EVERYWHERE, origin: "list", clock: () => now });
    for (const pod of pods) store.feed.apply("ADDED", build.slim(pod));
    store.sweep();
    const warnings = [];
    const step = eventReader(store, list, { warn: (_, message) => warnings.push(message) });
    const run = async (seconds) => {
      for (const end = now + seconds * 1000; now < end; now += 1000) await step();
    };
    return { store, run, warnings };
  }

  test("reads two a second, for findings only, and owners take turns", async () => {
    const asked = [];
    const pods = [creating({ name: "new", age: 1 }), ...ofOwner("big", 100), ...ofOwner("small", 1)];
    await reading(pods, async ({ name }) => asked.push(name) && []).run(2);
    expect(asked).toEqual(["big-0", "small-0", "big-1", "big-2"]);
  });

  test("reads ever less often, keeps a cause that has expired, and forgets it with the finding", async () => {
    let reads = 0;
    const pod = creating();
    const { store, run } = reading([pod], async () => (++reads === 2 ? [event(pod, "FailedMount", "no Secret")] : []));
    await run(3600);
    expect(reads).toBe(12);
    expect(viewsIn(store)[0].detail).toContain("no Secret");

    for (const change of ["DELETED", "ADDED"]) {
      store.feed.apply(change, build.slim(pod));
      store.sweep();
      await run(1);
    }
    expect(viewsIn(store)[0].detail).not.toContain("no Secret");
  });

  test("warns once, not for each read that fails", async () => {
    const { run, warnings } = reading(ofOwner("big", 10), () => Promise.reject(new Error("forbidden")));
    await run(60);
    expect(warnings).toHaveLength(1);
  });
});
