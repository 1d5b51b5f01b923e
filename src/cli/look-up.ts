// Finds the object that `explain` or `fix` is asked about, with the store that holds its chain.
import type { Cluster } from "../cluster/cluster.js";
import { listPods } from "../cluster/list.js";
import { listEvents, readObject } from "../cluster/reads.js";
import { messageOf } from "../model/errors.js";
import type { Scope } from "../model/feed.js";
import { type ClusterEvent, keyOf, type Slim } from "../model/objects.js";
import { printable } from "../model/text.js";
import { type Inspection, type InspectOptions, inspectPod } from "../remediation/inspect.js";
import { needsSurvey, objectsIn } from "../report/chain.js";
import { Survey } from "../report/survey.js";
import { readCauses } from "../state/event-reader.js";
import { Store } from "../state/store.js";
import {
  BUILT_IN_TYPES,
  isCalled,
  isReferredTo,
  type Reference,
  referencesOf,
  resourceOf,
  servedTypes,
  typeOf,
} from "./reference.js";
import { type Setting, storeFromCluster, storeFromDumps } from "./snapshot.js";

const EVERYWHERE: Scope = { only: undefined, except: [] };

export interface Subject {
  object: Slim;
  store: Store;
  events: readonly ClusterEvent[];
  notes: string[];
  survey?: Survey | undefined;
  /** For a pod in a cluster: what an action would read of it. */
  inspection?: Inspection | undefined;
}

export interface LookUp {
  subject: Subject | undefined;
  /** What the text was taken to mean. */
  tried: readonly Reference[];
  /** What could not be read, which may be why nothing was found. */
  gaps: readonly string[];
}

export function describeMissing({ tried, gaps }: LookUp, where: string): string {
  const names = tried.map(
    ({ type, namespace, name }) =>
      `${type?.kind ?? "pod or Job"} ${type?.namespaced === false ? name : keyOf({ namespace, name })}`,
  );
  const hints = tried.flatMap(({ hint }) => hint ?? []);
  return printable([`there is no ${names.join(", and no ")} in ${where}`, ...hints, ...gaps].join("; "));
}

/** With no kind given, a pod comes before a Job. */
function pick(objects: readonly Slim[], wanted: Reference): Slim | undefined {
  const fitting = objects.filter((object) => isReferredTo(object, wanted));
  return fitting.findLast(({ kind }) => kind === "Pod") ?? fitting.at(-1);
}

export async function lookUpInDumps(
  text: string,
  scope: Scope,
  paths: readonly string[],
  setting: Omit<Setting, "scope">,
): Promise<LookUp> {
  const name = text.split("/").at(-1);
  const namesakes: Slim[] = [];
  const named: ClusterEvent[] = [];
  const survey = new Survey(false);
  const store = await storeFromDumps(
    paths,
    { ...setting, scope: EVERYWHERE },
    {
      object(object) {
        survey.add(object);
        if (object.name === name) namesakes.push(object);
      },
      event: (event) => void (event.about.name === name && named.push(event)),
    },
  );
  const tried = referencesOf(text, scope, [...BUILT_IN_TYPES, ...namesakes.map(typeOf)]);
  const object = tried.map((wanted) => pick(namesakes, wanted)).find(Boolean);
  if (!object) return { subject: undefined, tried, gaps: [] };
  const { kind } = typeOf(object);
  const events = named.filter(
    ({ about }) =>
      about.kind === kind &&
      about.namespace === object.namespace &&
      (about.uid === object.uid || !about.uid || !object.uid),
  );
  return { subject: { object, store, events, notes: [], survey }, tried, gaps: [] };
}

async function surveyOf(cluster: Cluster, notes: string[]): Promise<Survey | undefined> {
  const survey = new Survey(true);
  try {
    await listPods(cluster, EVERYWHERE, {}, survey.add);
    return survey;
  } catch (error) {
    notes.push(`Other namespaces were not searched for a controller, or for a node's pods: ${messageOf(error)}`);
    return undefined;
  }
}

async function findOne(wanted: Reference, options: InspectOptions, notes: string[]): Promise<Subject | undefined> {
  const { cluster, config, clock } = options;
  const { type, namespace } = wanted;
  const mayBePod = !type || resourceOf(type) === "pods";
  const inspection = mayBePod ? await inspectPod(wanted, options) : undefined;
  if (mayBePod && !inspection && (type || !(await readObject(cluster, "jobs", wanted)))) return undefined;

  const setting = { config, clock, scope: namespace === "" ? EVERYWHERE : { only: [namespace], except: [] } };
  const namesakes: Slim[] = [];
  const store = await storeFromCluster(cluster, setting, {
    resources: type && [resourceOf(type)],
    mayBeGone: true,
    object: (object) => void (object.name === wanted.name && namesakes.push(object)),
    warn: (message) => notes.push(message),
  }).catch((error) => {
    if (!inspection) throw error;
    notes.push(`Nothing is known of what it holds up: ${messageOf(error)}`);
    return new Store({ ...setting, origin: "list" });
  });
  const object = inspection?.situation.pod ?? pick(namesakes, wanted);
  if (!object) return undefined;

  const chain = objectsIn(object, store);
  const holders = [...store.findings()].filter(({ finding }) => chain.includes(finding.object));
  const warning = await readCauses(store, (each) => listEvents(cluster, each), holders);
  notes.push(...(inspection?.notes ?? []), ...(warning ? [warning] : []));
  store.sweep();
  const survey = chain.some((each) => needsSurvey(each, store)) ? await surveyOf(cluster, notes) : undefined;
  const events =
    inspection?.events ??
    // The Events of an object that is in no namespace are kept in `default`.
    (await listEvents(cluster, { uid: object.uid, namespace: namespace || "default" }).catch((error) => {
      notes.push(`its Events could not be read: ${messageOf(error)}`);
      return [];
    }));
  return { object, store, events, notes, survey, inspection };
}

export async function lookUpInCluster(text: string, scope: Scope, options: InspectOptions): Promise<LookUp> {
  const word = text.split("/").at(-2);
  const isBuiltIn = word === undefined || BUILT_IN_TYPES.some((type) => isCalled(type, word));
  const tried = referencesOf(text, scope, [
    ...BUILT_IN_TYPES,
    ...(isBuiltIn ? [] : await servedTypes(options.cluster)),
  ]);
  const [gaps, errors]: [string[], unknown[]] = [[], []];
  for (const wanted of tried) {
    const notes: string[] = [];
    const subject = await findOne(wanted, options, notes).catch((error) => void errors.push(error));
    if (subject) return { subject, tried, gaps: [] };
    gaps.push(...notes);
  }
  // The text can name objects in two namespaces, and the user may be denied one. Fail only if every lookup failed.
  if (errors.length === tried.length) throw errors[0];
  return { subject: undefined, tried, gaps: [...gaps, ...errors.map(messageOf)] };
}
