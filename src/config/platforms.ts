import { UserError } from "../model/errors.js";
import { repositoryOf } from "../model/objects.js";
import type { ContainerPattern, Platform, Sidecar } from "../model/platform.js";
import type { Config } from "./config.js";
import { gracesOf } from "./durations.js";
import { anyPattern, compilePattern } from "./pattern.js";
import type { ContainersSettings, MatchSettings, PlatformSettings, Settings, SidecarSettings } from "./schema.js";

function compileContainer({ name = "*", image = "*", repository }: SidecarSettings): ContainerPattern {
  const nameMatches = compilePattern(name);
  const imageMatches = compilePattern(image);
  const repositoryMatches = repository === undefined ? undefined : compilePattern(repository);
  return (container) =>
    nameMatches(container.name) &&
    imageMatches(container.image) &&
    (repositoryMatches?.(repositoryOf(container.image)) ?? true);
}

export function anyContainer(entries: ContainersSettings): ContainerPattern {
  const compiled = entries.map((entry) => compileContainer(typeof entry === "string" ? { name: entry } : entry));
  return (container) => compiled.some((matches) => matches(container));
}

export function compileSidecar(settings: SidecarSettings): Sidecar {
  const { quit, lastingFix, lastingAnnotations, proxy = false } = settings;
  return { matches: compileContainer(settings), quit, lastingFix, lastingAnnotations, proxy };
}

export function compileQueues(queues: NonNullable<Settings["queues"]>): Config["isQueueAnswer"] {
  const compiled = queues.map(({ scheduler = "*", messages }) => ({
    isScheduler: compilePattern(scheduler),
    isMessage: anyPattern(messages.map((message) => message.toLowerCase())),
  }));
  return (scheduler, message) =>
    compiled.some(({ isScheduler, isMessage }) => isScheduler(scheduler) && isMessage(message.toLowerCase()));
}

type Test = Platform["matches"];

/** Values match in any case, since YAML turns an unquoted `True` into `true`. */
function valueTests(field: "labels" | "annotations", patterns: MatchSettings["labels"] = {}): Test[] {
  return Object.entries(patterns).map(([key, pattern]) => {
    const matches = compilePattern(String(pattern).toLowerCase());
    return (object) => {
      const values = field === "labels" ? object.labels : object.annotations;
      return Object.hasOwn(values, key) && matches((values[key] ?? "").toLowerCase());
    };
  });
}

function controllerTest(pattern: string): Test {
  const kindMatches = compilePattern(pattern);
  return ({ controller: owner }) =>
    kindMatches(owner?.kind ?? "None") ||
    (!!owner && pattern.startsWith(owner.kind) && `${owner.kind}.${owner.apiVersion.split("/")[0]}` === pattern);
}

/** Every pod is tried against every platform, so a match has a test only for what it names. */
function compileMatch({ labels, annotations, name, controller, repository }: MatchSettings): Test {
  const tests = [...valueTests("labels", labels), ...valueTests("annotations", annotations)];
  const nameMatches = name !== undefined && compilePattern(name);
  const hasImage = repository !== undefined && compileContainer({ repository });
  if (nameMatches) tests.push((object) => nameMatches(object.name));
  if (controller !== undefined) tests.push(controllerTest(controller));
  if (hasImage) tests.push((object) => !!object.containers?.some(hasImage));
  return tests.length === 1 && tests[0] ? tests[0] : (object) => tests.every((test) => test(object));
}

function anyMatch(settings: readonly MatchSettings[]): Test {
  const compiled = settings.map(compileMatch);
  return compiled.length === 1 && compiled[0] ? compiled[0] : (object) => compiled.some((matches) => matches(object));
}

function compilePlatform(settings: PlatformSettings): Platform {
  if (!settings.match) throw new UserError(`platforms: "${settings.name}" is not built in, so it needs "match"`);
  const { group, readWhen } = settings;
  return {
    name: settings.name,
    matches: anyMatch(settings.match),
    isMain: settings.main && anyPattern(settings.main),
    mainFrom: settings.mainFrom,
    othersAreMains: settings.othersAreMains ?? false,
    isHelper: anyContainer([...(settings.helpers ?? []), ...(settings.waitingHelpers ?? [])]),
    isWaitingHelper: settings.waitingHelpers?.length ? anyContainer(settings.waitingHelpers) : undefined,
    isDependent: anyContainer(settings.dependents ?? []),
    isSetUpInit: anyContainer(settings.setUpInitContainers ?? []),
    timeoutFrom: settings.timeoutFrom,
    sidecars: (settings.sidecars ?? []).map(compileSidecar),
    owner: settings.owner,
    runId: settings.runId ?? [],
    grace: gracesOf(settings.grace),
    deleteFinished: settings.deleteFinished ?? false,
    remakesDeleted: settings.remakesDeleted ?? false,
    completeUnder: (settings.completeUnder ?? []).map(({ kind, onlySucceeded = false }) => ({ kind, onlySucceeded })),
    hasRead: readWhen ? anyMatch(readWhen) : () => true,
    runsForever: settings.runsForever ?? false,
    group: group && {
      by: group.by,
      isLeader: anyMatch(group.leader),
      isFollower: anyMatch(group.followers),
      isAlwaysLed: anyMatch(group.alwaysLed ?? []),
    },
    standbysBy: settings.standbysBy,
    advice: settings.advice,
  };
}

/** A user's new platforms come first. One with a built-in's name changes that platform, in its place. */
export function compilePlatforms(own: readonly PlatformSettings[], builtIn: readonly PlatformSettings[]): Platform[] {
  const repeated = own.find(({ name }, index) => own.findIndex((other) => other.name === name) !== index);
  if (repeated) throw new UserError(`platforms: "${repeated.name}" is listed twice`);
  const added = own.filter(({ name }) => !builtIn.some((platform) => platform.name === name));
  const changed = builtIn.map((platform) => {
    const change = own.find(({ name }) => name === platform.name);
    return { ...platform, ...change, grace: { ...platform.grace, ...change?.grace } };
  });
  return [...added, ...changed].map(compilePlatform);
}
