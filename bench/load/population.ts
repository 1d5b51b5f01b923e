import { type Fate, namespaceOf, objectsOf, type Stored, type Workload } from "./objects.js";

export interface Population {
  pods: number;
  day: "ordinary" | "bad";
}

export type Truth = Record<Fate, number>;

export const BAD_DAY_OWNERS = 20_000;
/** Holds the pods that time the way from a change to its metric. */
export const MARKER_NAMESPACE = "markers";
const TEAMS = 50;
export const CONDITIONS = ["stuck", "main-terminated", "pending-timeout", "finalizer-orphan"] as const;

export function teamOf(index: number): string {
  return `team-${index % TEAMS}`;
}

export function conditionAt(index: number): Fate {
  return CONDITIONS[index % CONDITIONS.length] ?? "stuck";
}

/** Of 100 pods, 80 belong to Deployments, 16 to finished Jobs, and one is in each condition. */
function onOrdinaryDay(serial: number): Workload {
  const hundred = Math.floor(serial / 100);
  const slot = serial % 100;
  const namespace = teamOf(hundred);
  if (slot < 80) return { fate: "healthy", namespace, owner: `app${Math.floor(serial / 20)}`, serial };
  const fate = slot < 96 ? "finished" : conditionAt(slot);
  return { fate, namespace, owner: `${fate === "stuck" ? "web" : "cron"}${hundred}`, serial };
}

/** Every other pod is a finding, in each condition alike. */
function onBadDay(serial: number): Workload {
  if (serial % 2 === 0) {
    const workload = onOrdinaryDay(serial);
    return serial % 100 < 96 ? workload : { ...workload, fate: "finished" };
  }
  const owner = Math.floor(serial / 2) % BAD_DAY_OWNERS;
  const namespace = teamOf(Math.floor(owner / CONDITIONS.length));
  return { fate: conditionAt(owner), namespace, owner: `work${owner}`, serial };
}

export function workloadAt({ day }: Population, serial: number): Workload {
  return day === "bad" ? onBadDay(serial) : onOrdinaryDay(serial);
}

export function* objectsIn(population: Population): Generator<Stored> {
  yield namespaceOf(MARKER_NAMESPACE);
  for (let team = 0; team < TEAMS; team++) yield namespaceOf(teamOf(team));
  for (let serial = 0; serial < population.pods; serial++) {
    const { pod, job } = objectsOf(workloadAt(population, serial));
    if (job) yield job;
    yield pod;
  }
}

export function truthOf(population: Population): Truth {
  const truth = {
    healthy: 0,
    finished: 0,
    stuck: 0,
    "main-terminated": 0,
    "pending-timeout": 0,
    "finalizer-orphan": 0,
    leftover: 0,
  };
  for (let serial = 0; serial < population.pods; serial++) truth[workloadAt(population, serial).fate]++;
  return truth;
}
