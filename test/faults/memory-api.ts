// A small API server in memory, for faults and orders of events that a real cluster cannot show on demand. It checks
// preconditions as the real one does. Its kubelet and its Job controller do only what an action waits for.
import { EventEmitter, on } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import type { Answer, ApiRequest, Cluster } from "../../src/cluster/cluster.js";
import { ApiError } from "../../src/cluster/errors.js";
import { errorOf } from "../../src/cluster/wire/status.js";
import type { ApiObject } from "../harness/cluster/handle.js";
import { scratchFile } from "../harness/scratch.js";
import { kubeconfigOf, listenOnLoopback } from "./kubeconfig.js";

const PATH = /^\/(?:api|apis\/[^/]+)\/v1(?:\/namespaces\/([^/]+)(?=\/))?\/([^/]+)(?:\/([^/]+))?(?:\/([^/]+))?$/;
const VERBS = { POST: "create", PUT: "update", PATCH: "patch", DELETE: "delete" };

const PROOFS = {
  lock: "the phase lock is in force",
  admit: "only reservations are admitted here",
  keep: "reservations stay until they expire",
};

export interface Call {
  verb: string;
  resource: string;
  namespace?: string;
  name?: string;
  subresource?: string;
  query: ApiObject;
  body: ApiObject;
  at: number;
  dryRun: boolean;
}

export function refusal(code: number, reason: string, details = {}): ApiError {
  return errorOf({ code, reason, message: reason, details });
}

export function denial(message: string): ApiError {
  return errorOf({ code: 422, reason: "Invalid", message: `ValidatingAdmissionPolicy denied request: ${message}` });
}

function merged(target, patch) {
  if (typeof patch !== "object" || Array.isArray(patch)) return patch;
  const result = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = merged(result[key], value);
  }
  return result;
}

function jsonPatched(object, operations) {
  const result = structuredClone(object);
  for (const { op, path, value } of operations) {
    const steps = path.split("/").slice(1);
    const last = steps.pop();
    const parent = steps.reduce((each, step) => each[step], result);
    if (op === "test" && parent[last] !== value) throw refusal(422, "Invalid");
    if (op === "add") parent[last] = value;
    if (op === "remove") parent.splice(Number(last), 1);
  }
  return result;
}

function isSelected({ namespace, query }: Call, object: ApiObject): boolean {
  const holds = (selector, valueAt) =>
    (selector ? selector.split(",") : [])
      .map((term) => term.split("="))
      .every(([key, value]) => (valueAt(key) ?? "") === value);
  return (
    (namespace === undefined || object.metadata.namespace === namespace) &&
    holds(query.labelSelector, (key) => object.metadata.labels?.[key]) &&
    holds(query.fieldSelector, (key) => key.split(".").reduce((each, step) => each?.[step], object))
  );
}

async function* chunksOf(text: string) {
  yield Buffer.from(text);
}

export class MemoryApi implements Cluster {
  readonly server = "memory";
  readonly ownNamespace = "kube-limbo";
  /** The writes that were accepted. */
  readonly writes: Call[] = [];
  readonly dryRuns: Call[] = [];
  /** The admission policies that answer a probe. */
  policies = ["lock", "admit", "keep"];
  /** By container. */
  readonly logs: Record<string, string> = {};
  /** Sees each call first, and may throw or keep it waiting. */
  before: (call: Call) => unknown = () => undefined;
  allows: (call: Partial<Call>) => boolean = () => true;
  /** How long the containers of a completed pod take to stop. */
  timeToStop = 5000;
  pageSize = 500;
  private readonly objects = new Map<string, ApiObject>();
  private readonly history: { resource: string; type: string; object: ApiObject }[] = [];
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(...objects: ApiObject[]) {
    this.add(...objects);
  }

  readonly now = () => Date.now();
  readonly requestOptions = async () => ({});
  readonly close = () => void this.changes.emit("close");

  add(...objects: ApiObject[]): void {
    for (const object of objects) this.store(`${object.kind.toLowerCase()}s`, object);
  }

  all(resource: string): ApiObject[] {
    return [...this.objects].filter(([key]) => key.startsWith(`${resource}/`)).map(([, object]) => object);
  }

  get(resource: string, name: string): ApiObject {
    return this.all(resource).find(({ metadata }) => metadata.name === name);
  }

  change(resource: string, name: string, patch: object): void {
    this.store(resource, merged(this.get(resource, name), patch));
  }

  remove(resource: string, name: string): void {
    this.store(resource, this.get(resource, name), true);
  }

  async send({ method, path, query = {}, body, signal }: ApiRequest): Promise<Answer> {
    if (!PATH.test(path)) throw refusal(404, "NotFound");
    const [, namespace, resource, name, subresource] = PATH.exec(path);
    const verb = VERBS[method] ?? (query.watch ? "watch" : name ? "get" : "list");
    const sent = body && JSON.parse(JSON.stringify(body));
    const call = {
      verb,
      resource,
      namespace,
      name,
      subresource,
      query,
      body: sent,
      at: Date.now(),
      dryRun: Boolean(verb === "delete" ? sent.dryRun : query.dryRun),
    };
    const answer = (chunks) => ({ contentType: "application/json", chunks });
    if (resource === "selfsubjectaccessreviews") {
      return answer(chunksOf(JSON.stringify({ status: { allowed: this.allows(sent.spec.resourceAttributes) } })));
    }
    if (!this.allows(call)) throw new ApiError(403, `cannot ${verb} resource "${resource}"`);
    if (call.dryRun) this.dryRuns.push(call);
    await this.before(call);
    const marks = sent?.metadata?.annotations ?? {};
    const probe = "kube-limbo/probe-at" in marks ? "lock" : marks["kube-limbo/probe"];
    if (this.policies.includes(probe)) throw denial(`kube-limbo probe: ${PROOFS[probe]}`);
    if (verb === "watch") return answer(this.watch(call, signal));
    if (subresource === "log") return answer(chunksOf(this.logs[call.query.container as string] ?? ""));
    const result = verb === "list" ? this.list(call) : this.answer(call);
    if (VERBS[method] && !call.dryRun) this.writes.push(call);
    return answer(chunksOf(JSON.stringify(result)));
  }

  /** Serves it on loopback, for the built program. */
  async listen(): Promise<{ kubeconfig: string; close: () => void }> {
    const server = createServer(async (request, response) => {
      const { pathname: path, searchParams } = new URL(request.url, "http://127.0.0.1");
      const body = VERBS[request.method] && (await json(request));
      response.setHeader("content-type", "application/json");
      try {
        const { chunks } = await this.send({
          method: request.method as "GET",
          path,
          query: Object.fromEntries(searchParams),
          body,
        });
        response.flushHeaders();
        for await (const chunk of chunks) response.write(chunk);
        response.end();
      } catch ({ status: code, reason, details, message }) {
        response.writeHead(code).end(JSON.stringify({ kind: "Status", code, reason, details, message }));
      }
    });
    const config = kubeconfigOf({ server: `http://127.0.0.1:${await listenOnLoopback(server)}` });
    const close = () => {
      this.close();
      server.close().closeAllConnections();
    };
    return { kubeconfig: scratchFile("kubeconfig", config), close };
  }

  private store(resource: string, given: ApiObject, gone = false): ApiObject {
    const object = merged(given, { metadata: { resourceVersion: `${this.history.length + 1}` } });
    const key = [resource, object.metadata.namespace, object.metadata.name].join("/");
    const type = gone ? "DELETED" : this.objects.has(key) ? "MODIFIED" : "ADDED";
    if (gone) this.objects.delete(key);
    else this.objects.set(key, object);
    this.history.push({ resource, type, object });
    this.changes.emit("change", this.history.at(-1));
    return object;
  }

  private list(call: Call): object {
    const items = this.all(call.resource).filter((object) => isSelected(call, object));
    const start = Number(call.query.continue ?? 0);
    const end = start + this.pageSize;
    const metadata = { resourceVersion: `${this.history.length}`, continue: end < items.length ? `${end}` : undefined };
    return { kind: "List", metadata, items: items.slice(start, end) };
  }

  private async *watch(call: Call, signal?: AbortSignal) {
    const timeout = Symbol();
    const missed = this.history.slice(Number(call.query.resourceVersion));
    const coming = on(this.changes, "change", { signal, close: ["close", timeout as never] });
    const timer = setTimeout(() => this.changes.emit(timeout), call.query.timeoutSeconds * 1000);
    const linesOf = (events) =>
      events
        .filter(({ resource, object }) => resource === call.resource && isSelected(call, object))
        .map(({ type, object }) => Buffer.from(`${JSON.stringify({ type, object })}\n`));
    try {
      yield* linesOf(missed);
      for await (const events of coming) yield* linesOf(events);
    } finally {
      clearTimeout(timer);
    }
  }

  private answer({ verb, resource, namespace, name, subresource, body, dryRun }: Call): ApiObject {
    if (name === undefined) {
      if (this.get(resource, body.metadata.name)) throw refusal(409, "AlreadyExists");
      const metadata = { namespace, uid: `uid-made-${this.history.length}` };
      return dryRun ? body : this.store(resource, merged(body, { metadata }));
    }
    const object = this.objects.get([resource, namespace, name].join("/"));
    if (!object) throw refusal(404, "NotFound", { kind: resource, name });
    if (verb === "get") return object;
    const expected = (body.deleteOptions ?? body).preconditions ?? body.metadata ?? {};
    if (["uid", "resourceVersion"].some((key) => expected[key] && expected[key] !== object.metadata[key]))
      throw refusal(409, "Conflict");
    if (dryRun) return object;
    if (verb === "delete" || subresource === "eviction") return this.store(resource, object, true);
    const changed = verb === "update" ? body : Array.isArray(body) ? jsonPatched(object, body) : merged(object, body);
    if (subresource === "status") setTimeout(() => this.stopContainers(name), this.timeToStop);
    if (resource === "pods" && body.spec?.activeDeadlineSeconds) setTimeout(() => this.stopContainers(name, "Failed"));
    if (resource === "jobs") setTimeout(() => this.failJob(name));
    return this.store(resource, changed, changed.metadata.deletionTimestamp && !changed.metadata.finalizers?.length);
  }

  private failJob(name: string): void {
    for (const { metadata } of this.all("pods"))
      if (metadata.ownerReferences?.[0].name === name) this.remove("pods", metadata.name);
    this.change("jobs", name, { status: { conditions: [{ type: "Failed", status: "True" }] } });
  }

  /** What the kubelet reports once a pod's last container has stopped. */
  stopContainers(name: string, phase?: string): void {
    const { status } = this.get("pods", name) ?? {};
    if (!status) return;
    const terminated = { exitCode: 0, finishedAt: new Date().toISOString() };
    const containerStatuses = status.containerStatuses.map((each) =>
      each.state.running ? { ...each, state: { terminated } } : each,
    );
    const conditions = [{ type: "Ready", status: "False", reason: "PodCompleted" }];
    this.change("pods", name, { status: { phase: phase ?? status.phase, conditions, containerStatuses } });
  }
}
