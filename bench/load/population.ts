import { claimAt, cronJobOf, nodeAt } from "./neighbours.js";
import { type Fate, namespaceOf, objectsOf, type Stored, type Workload } from "./objects.js";

export interface Population {
  pods: number;
  day: "ordinary" | "bad";
  /** Leaves out the Nodes, CronJobs and claims. */
  podsAndJobsOnly?: boolean;
}

export type Truth = Record<Fate, number> & { neighbours: Record<string, number> };

export const BAD_DAY_OWNERS = 20_000;
/** Holds the pods that time the way from a change to its metric. */
export const MARKER_NAMESPACE = "markers";
const TEAMS = 50;
/** The most that Kubernetes supports. */
const MAX_NODES = 5000;
export const CONDITIONS = ["stuck", "main-terminated", "pending-timeout", "finalizer-orphan"] as const;

export function teamOf(index: number): string {
  return `team-${index % TEAMS}`;
}

export function conditionAt(index: number): Fate {
  return CONDITIONS[index % CONDITIONS.length] ?? "stuck";
}

/** Of 100 pods, 70 belong to Deployments, 10 to running Jobs, 16 to finished Jobs, and one is in each condition. */
function onOrdinaryDay(serial: number): Workload {
  const hundred = Math.floor(serial / 100);
  const slot = serial % 100;
  const namespace = teamOf(hundred);
  if (slot < 70) return { fate: "healthy", namespace, owner: `app${Math.floor(serial / 20)}`, serial };
  const fate = slot < 80 ? "working" : slot < 96 ? "finished" : conditionAt(slot);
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

function neighbourCountsOf({ pods }: Population) {
  return { nodes: Math.min(pods / 10, MAX_NODES), cronjobs: pods / 10, persistentvolumeclaims: (pods * 2) / 5 };
}

export function workloadAt(population: Population, serial: number): Workload {
  const workload = population.day === "bad" ? onBadDay(serial) : onOrdinaryDay(serial);
  return { ...workload, node: serial % neighbourCountsOf(population).nodes };
}

/** The CronJobs are those that own the Jobs, and then idle ones. */
export function* neighboursOf(population: Population): Generator<Stored> {
  const { nodes, cronjobs, persistentvolumeclaims } = neighbourCountsOf(population);
  for (let index = 0; index < nodes; index++) yield nodeAt(index);
  for (let index = 0; index < persistentvolumeclaims; index++) yield claimAt(index, teamOf(index), index % nodes);
  const namespaces = new Map<string, string>();
  for (let serial = 0; serial < population.pods && namespaces.size < cronjobs; serial++) {
    const { fate, owner, namespace } = workloadAt(population, serial);
    if (fate !== "healthy" && fate !== "stuck") namespaces.set(owner, namespace);
  }
  for (let index = 0; namespaces.size < cronjobs; index++) namespaces.set(`idle${index}`, teamOf(index));
  yield* [...namespaces].map(([name, namespace], index) => cronJobOf(name, namespace, index));
}

export function* objectsIn(population: Population): Generator<Stored> {
  yield namespaceOf(MARKER_NAMESPACE);
  for (let team = 0; team < TEAMS; team++) yield namespaceOf(teamOf(team));
  for (let serial = 0; serial < population.pods; serial++) {
    const { pod, job } = objectsOf(workloadAt(population, serial));
    if (job) yield job;
    yield pod;
  }
  if (!population.podsAndJobsOnly) yield* neighboursOf(population);
}

export function truthOf(population: Population): Truth {
  const truth = {
    healthy: 0,
    working: 0,
    finished: 0,
    stuck: 0,
    "main-terminated": 0,
    "pending-timeout": 0,
    "finalizer-orphan": 0,
    leftover: 0,
    neighbours: population.podsAndJobsOnly ? {} : neighbourCountsOf(population),
  };
  for (let serial = 0; serial < population.pods; serial++) truth[workloadAt(population, serial).fate]++;
  return truth;
}
