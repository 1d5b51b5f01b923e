// API objects in one line each. Times are given in minutes before NOW.

import { resolveConfig } from "../src/config/resolve.js";
import { validateSettings } from "../src/config/validate.js";
import { kindOfType } from "../src/detect/kinds/index.js";
import { groupVersionOf } from "../src/model/feed.js";
import { viewOf } from "../src/report/finding-view.js";
import { sorted } from "../src/report/view.js";
import { viewpointOf } from "../src/report/way-out.js";
import { Store } from "../src/state/store.js";

export const NOW = Date.parse("2026-06-11T12:00:00Z");
export const MINUTE = 60_000;
export const JOB_FINALIZER = "batch.kubernetes.io/job-tracking";
export const EVERYWHERE = { only: undefined, except: [] };

export const ago = (minutes) => new Date(NOW - minutes * MINUTE).toISOString().replace(".000", "");

export const running = (since = 600) => ({ running: { startedAt: ago(since) } });
export const waiting = (reason, message?) => ({ waiting: { reason, message } });
export const exited = (exitCode, at = 120, { ranFor = 1, reason = undefined } = {}) => ({
  terminated: { exitCode, reason, startedAt: ago(at + ranFor), finishedAt: ago(at) },
});

export const container = (name, state, { restarts = 0, last = undefined, ...spec } = {}) => ({
  spec: { name, image: `registry.example/${name}:1`, ...spec },
  status: {
    name,
    state,
    lastState: last ?? {},
    restartCount: restarts,
    ready: !!state.running,
    started: !!state.running,
  },
});

export const controlledBy = (kind, name, apiVersion = kind.endsWith("Job") ? "batch/v1" : "apps/v1") => ({
  ownerReferences: [{ apiVersion, kind, name, uid: `uid-${name}`, controller: true }],
});
export const ofJob = (name = "work") => ({ ...controlledBy("Job", name), finalizers: [JOB_FINALIZER] });

export const condition = (type, holds, since = 600, more = {}) => ({
  type,
  status: holds ? "True" : "False",
  lastTransitionTime: ago(since),
  ...more,
});

export function aPod(
  containers,
  { name = "task", phase = "Running", init = [], spec = {}, status = {}, age = 600, ...metadata } = {},
) {
  const ready = containers.every((each) => each.status.ready);
  const why = ready ? {} : { reason: "ContainersNotReady" };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { namespace: "ci", name, uid: `uid-${name}`, creationTimestamp: ago(age), ...metadata },
    spec: {
      nodeName: "node-1",
      restartPolicy: "Never",
      initContainers: init.map((each) => each.spec),
      containers: containers.map((each) => each.spec),
      ...spec,
    },
    status: {
      phase,
      startTime: ago(age),
      conditions: [condition("Ready", ready, age, why), condition("ContainersReady", ready, age, why)],
      initContainerStatuses: init.map((each) => each.status),
      containerStatuses: containers.map((each) => each.status).sort((a, b) => a.name.localeCompare(b.name)),
      ...status,
    },
  };
}

export const heldBySidecar = (options = {}, exitCode = 0) =>
  aPod([container("main", exited(exitCode)), container("istio-proxy", running())], options);
export const withBadImage = (options = {}) =>
  aPod([container("main", waiting("ImagePullBackOff"))], { phase: "Pending", ...options });
export const finished = (options = {}) => aPod([container("main", exited(0))], { phase: "Succeeded", ...options });

export function aJob({ name = "work", spec = {}, status = {}, ...metadata } = {}) {
  return {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { namespace: "ci", name, uid: `uid-${name}`, creationTimestamp: ago(600), ...metadata },
    spec: { completions: 1, ...spec },
    status: { startTime: ago(600), active: 1, ...status },
  };
}

export const aNamespace = (name = "ci", metadata = {}) => ({
  apiVersion: "v1",
  kind: "Namespace",
  metadata: { name, ...metadata },
});

export function slim(object) {
  const { kind, apiVersion = /Job$/.test(kind) ? "batch/v1" : "v1" } = object;
  const type = { ...groupVersionOf(apiVersion), kind, plural: `${kind.toLowerCase()}s` };
  return kindOfType(type).slim(object, type);
}

const DEFAULTS = resolveConfig();
export const configWith = (settings?) => (settings ? resolveConfig(validateSettings(settings)) : DEFAULTS);

export function storeOf(
  objects,
  { settings = undefined, config = configWith(settings), now = NOW, origin = "list" } = {},
) {
  const store = new Store({ config, scope: EVERYWHERE, origin, clock: () => now });
  // As in a scan, nodes and claims come before the pods that they make matter.
  const podsLast = objects.toSorted((a, b) => Number(a.kind === "Pod") - Number(b.kind === "Pod"));
  for (const object of podsLast) store.feed.apply("ADDED", slim(object));
  store.sweep();
  return store;
}

export const viewsIn = (store) => sorted(store.findings()).map((each) => viewOf(each, viewpointOf(store)));

/** The finding of the first object, given the others. */
export function findingOf(objects, options = {}) {
  const [subject] = [objects].flat();
  const views = viewsIn(storeOf([objects].flat(), options));
  return views.find(({ kind, name }) => kind === subject.kind && name === subject.metadata.name);
}
