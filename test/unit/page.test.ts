import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { resolveConfig } from "../../src/config/resolve.js";
import { slimPod } from "../../src/model/slim.js";
import { viewOf } from "../../src/report/finding-view.js";
import { linkTo, queryOf } from "../../src/report/page-query.js";
import { sorted } from "../../src/report/view.js";
import { viewpointOf } from "../../src/report/way-out.js";
import { appOf } from "../../src/server/app.js";
import { listen } from "../../src/server/listen.js";
import { html } from "../../src/server/page/html.js";
import { jsonChunks, pageRouter } from "../../src/server/page.js";
import { OwnerTable } from "../../src/state/owners.js";
import { Store } from "../../src/state/store.js";

const NOW = Date.parse("2026-06-11T12:00:00Z");
const SCOPE = { only: undefined, except: [] };
const PODS = { resource: "pods", namespace: undefined };

function unpullable(namespace, name, reason = "ImagePullBackOff") {
  return {
    metadata: { namespace, name, uid: `${namespace}-${name}`, creationTimestamp: "2026-06-11T06:00:00Z" },
    spec: { nodeName: "node", restartPolicy: "Never", containers: [{ name: "work", image: "typo" }] },
    status: { phase: "Pending", containerStatuses: [{ name: "work", state: { waiting: { reason } } }] },
  };
}

/** The page's routes over a watching store that the test feeds. */
async function serve(pods, { settings = {}, status = {}, synced = true, dumps = undefined, ...source } = {}) {
  const config = resolveConfig(settings);
  const store = new Store({ config, scope: SCOPE, origin: "watch", clock: () => NOW });
  for (const pod of pods) store.feed.apply("ADDED", slimPod(pod));
  if (synced) for (const source of store.sources) store.feed.synced(source);
  store.sweep();
  const { mode, enforceNamespaces } = config.remediation;
  const router = pageRouter({
    store,
    owners: new OwnerTable(store),
    status: () => ({ mode, enforceNamespaces, pause: undefined, budgetRemaining: 100, recent: [], ...status }),
    dumps,
    version: "test",
    scope: SCOPE,
    explainFlags: [],
    ...source,
  });
  const errors = [];
  const log = { debug() {}, info() {}, warn() {}, error: (fields) => errors.push(fields) };
  const { url, close } = await listen(appOf([router], log), { host: "127.0.0.1", port: 0, flag: "" }, undefined, log);
  onTestFinished(close);
  const text = async (query = "") =>
    (await (await fetch(`${url}/${query}`)).text())
      .replace(/<(style|script)>.*?<\/\1>|<[^>]*>/gs, "")
      .replace(/\s+/g, " ");
  const names = async (query) =>
    (await (await fetch(`${url}/api/findings${query}`)).json()).findings.map(({ name }) => name);
  return { store, url, text, names, errors };
}

describe("freshness", () => {
  test("only fresh data from a cluster is all clear", async () => {
    const { store, text } = await serve([]);
    expect(await text()).toContain("All clear");
    expect(await text("?namespace=typo")).toContain("The namespace typo is not watched");
    expect(await text("?namespace=typo")).not.toContain("All clear");

    store.feed.failed(PODS, "connection refused");
    expect(await text()).toMatch(/This data is stale.*pods: connection refused/);
    expect(await text()).not.toContain("All clear");
  });

  test("the JSON says why it is stale, and only then", async () => {
    const { store, url } = await serve([]);
    const answer = async () => (await fetch(`${url}/api/findings`)).json();
    expect(await answer()).toEqual({ findings: [] });
    store.feed.failed(PODS, "connection refused");
    expect(await answer()).toEqual({ findings: [], stale: expect.stringContaining("connection refused") });
  });

  test("before the first read there is a cause and no count", async () => {
    const { store, text, url } = await serve([], { synced: false });
    store.feed.failed(PODS, "may not list pods");
    expect(await text()).toMatch(/has not been read yet.*pods: may not list pods/);
    expect(await text()).not.toMatch(/All clear|0 pods/);
    expect((await fetch(`${url}/api/findings`)).status).toBe(503);
  });

  test("a dump says that it is one, and when it has holes", async () => {
    const { store, text } = await serve([], { dumps: ["pods.yaml"] });
    expect(await text()).toMatch(/from a dump \(pods.yaml\).*No findings in this dump/);
    store.lostKinds.add("Job");
    expect(await text()).toMatch(/Part of the dump could not be read.*there may be some/);
  });

  test("a dump names its scope, and only a few of many files", async () => {
    const dumps = Array.from({ length: 400 }, (_, index) => `${index}.json`);
    const { text } = await serve([], { dumps, scope: { only: ["typo"], except: [] } });
    expect(await text()).toContain("from a dump (0.json, 1.json, 2.json and 397 more)");
    expect(await text()).toContain("It has 0 pods and 0 Jobs in the namespace typo.");
  });

  test("stale data offers no command that changes the cluster", async () => {
    const { store, url, text } = await serve([unpullable("a", "load")]);
    const wayOut = async () => (await (await fetch(`${url}/api/findings`)).json()).findings[0].wayOut;
    expect(await text()).toContain("kubectl -n a delete --raw /api/v1/namespaces/a/pods/load");
    expect(await wayOut()).toHaveLength(1);
    store.feed.failed(PODS, "connection refused");
    expect(await text()).toContain("kube-limbo explain a/load");
    expect(await text()).not.toContain("kubectl -n a delete");
    expect(await wayOut()).toEqual([]);
  });
});

test("a finding shows the risk of its way out, and what its gang holds meanwhile", async () => {
  const member = (name, more = {}) => {
    const { metadata, ...rest } = unpullable("a", name);
    return { metadata: { ...metadata, labels: { "scheduling.x-k8s.io/pod-group": "train" } }, ...rest, ...more };
  };
  const containers = [{ name: "work", image: "work", resources: { requests: { "nvidia.com/gpu": "8" } } }];
  const healthy = member("rank-0", { spec: { nodeName: "node", containers }, status: { phase: "Running" } });
  const page = await (await serve([member("rank-1"), healthy])).text();
  expect(page).toMatch(/pods\/rank-1 -f -CopyRisk: Pod rank-1 goes/);
  expect(page).toContain("1 other pod of its gang holds 8 nvidia.com/gpu while it waits: rank-0");
});

describe("remediation", () => {
  const settings = { remediation: { mode: "enforce", enforceNamespaces: ["a"] } };
  const pods = [unpullable("a", "load"), unpullable("b", "load")];

  test("a plan says when it is only a dry run", async () => {
    const { text } = await serve(pods, { settings });
    expect(await text()).toContain("enforce (in a; dry run elsewhere)");
    expect(await text("?namespace=a")).toContain(
      "Plan: delete-pod (the default) · waits for the alert LimboRemediate · was due 5h ago Advice",
    );
    expect(await text("?namespace=b")).toContain("Plan: delete-pod (the default) · dry run only");
  });

  test("the mode names a selector, and a plan its last try", async () => {
    const lastTry = ({ namespace }) => namespace === "a" && { at: NOW - 60_000, outcome: "refused", message: "why" };
    const remediation = { ...settings.remediation, enforceNamespaceSelector: "limbo=on" };
    const { text } = await serve(pods, { settings: { remediation }, status: { lastTry } });
    expect(await text()).toContain("enforce (in a and in namespaces labelled limbo=on; dry run elsewhere)");
    expect(await text("?namespace=a")).toContain("Last try 1m ago: refused: why");
    expect(await text("?namespace=b")).not.toContain("Last try");
  });

  test("a finding that no default acts on comes with the rule to paste", async () => {
    const { metadata, spec } = unpullable("a", "web");
    const status = { phase: "Failed", reason: "OutOfcpu" };
    const { text } = await serve([{ metadata, spec: { ...spec, restartPolicy: "Always" }, status }]);
    expect(await text()).toMatch(/add to remediation.rules: - {reasons: \[Rejected\].*action: delete-pod}/);
  });

  test.each([
    [{ pause: { by: "on-call", since: NOW - 60_000, until: undefined } }, "on-call paused it 1m ago", "· paused"],
    [
      { pausedNamespaces: new Map([["a", { by: "team", since: NOW - 60_000, reason: "migration" }]]) },
      "paused in ateam paused it 1m ago, until someone runs kube-limbo resume -n a. Reason: migration",
      "· paused",
    ],
    [{ webhookOpen: false }, "enforce (but the webhook is closed", "· nothing will happen: the webhook is closed"],
    [{ budgetRemaining: 0 }, "0 left (of 100 actions per 10m)", "· waits for the budget"],
    [{ budgetRemaining: undefined }, "Budgetunknown", "· waits for the budget"],
  ])("what holds it back shows at the top and in the plan: %o", async (status, top, plan) => {
    const page = await (await serve(pods, { settings, status })).text("?namespace=a");
    expect(page).toContain(top);
    expect(page).toContain(plan);
  });
});

describe("filters", () => {
  const pods = [
    unpullable("a", "load-1"),
    unpullable("a", "sync-1", "CreateContainerConfigError"),
    unpullable("b", "load-2"),
  ];

  test.each([
    ["?namespace=&owner_kind=&owner_name=&condition=&reason=", ["load-1", "sync-1", "load-2"]],
    ["?namespace=a", ["load-1", "sync-1"]],
    ["?owner_kind=None&owner_name=load", ["load-1", "load-2"]],
    ["?owner_kind=Job", []],
    ["?condition=pending-timeout&reason=ConfigError", ["sync-1"]],
    ["?condition=stuck", []],
    ["?q=OAD-", ["load-1", "load-2"]],
    ["?q=b", ["load-2"]],
    ["?q=NODE&namespace=a", ["load-1", "sync-1"]],
    ["?q=a/load-1", ["load-1"]],
    ["?q=None/sync", ["sync-1"]],
    ["?q=pod/load-1", ["load-1"]],
    ["?q=pods/load", ["load-1", "load-2"]],
    ["?q=job/load-1", []],
    ["?team=data", []],
    ["?team=(none)&namespace=b", ["load-2"]],
    ["?q=none", []],
    ["?q=.*", []],
    ["?owner_name=(other)", ["sync-1", "load-2"]],
    ["?namespace=b&owner_kind=%28other%29&owner_name=%28other%29", ["load-2"]],
    ["?owner_name=sync", ["sync-1"]],
    ["?namespace=&namespace=+b+&namespace=a", ["load-2"]],
    ["?namespace[x]=a&__proto__=1&page=-1e99&%=%", ["load-1", "sync-1", "load-2"]],
    ["?reason=%ff%00&condition=constructor", []],
  ])("%s gives the same pods on the page and in JSON", async (query, expected) => {
    const { names, text } = await serve(pods, { settings: { maxOwners: 1 } });
    expect(await names(query)).toEqual(expected);
    const explained = [...(await text(query)).matchAll(/kube-limbo explain .\/(\w+-\d)/g)].map((match) => match[1]);
    expect(explained.sort()).toEqual(expected.toSorted());
  });

  test("an unknown parameter is named, on the page and in JSON", async () => {
    const { url, text } = await serve(pods);
    expect(await text("?teem=data&page=1")).toContain("Ignored the unknown parameter teem. The filters are q, team,");
    expect(await text("?team=&page=1")).not.toContain("unknown parameter");
    expect((await (await fetch(`${url}/api/findings?teem=data`)).json()).unknownParameters).toEqual(["teem"]);
  });

  test("a link leads back to its filters", () => {
    const value = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => text === text.trim());
    const roundTrip = fc.property(fc.record({ namespace: value, owner_name: value }), (filters) => {
      expect(queryOf(`/${linkTo(filters, 2)}`)).toEqual({ filters, page: 2, unknown: [] });
    });
    fc.assert(roundTrip, { seed: 1 });
  });
});

test("a Job's pods are walked once, however many of them are shown", async () => {
  const pods = ["a-1", "a-2", "a-3", "b-1"].map((name) => {
    const pod = unpullable("n", name);
    const job = { apiVersion: "batch/v1", kind: "Job", name: name[0], uid: name[0], controller: true };
    return { ...pod, metadata: { ...pod.metadata, ownerReferences: [job] } };
  });
  const { store, text } = await serve(pods);
  const situationOf = vi.spyOn(store, "situationOf");
  expect((await text()).match(/(?<=describe pod )[ab]-\d/g)).toEqual(["a-1", "a-2", "a-3", "b-1"]);
  expect(new Set(situationOf.mock.results.map(({ value }) => value.jobPods)).size).toBe(2);
});

test("the tag escapes values, but not markup that it made", () => {
  const inner = html`<i>${"<b a='1' b=\"2\">&\u202e"}</i>`;
  expect(html`${[inner, false, undefined, 1200]}`.source).toBe(
    "<i>&#60;b a=&#39;1&#39; b=&#34;2&#34;&#62;&#38;\\u202e</i>1,200",
  );
});

describe("a long list in JSON", () => {
  const pods = (count) =>
    Array.from({ length: count }, (_, index) => unpullable(`n${index % 7}`, `load-${(index * 7919) % count}`));

  test("comes in order and in small pieces, with other work between them", async () => {
    const { store } = await serve(pods(3001));
    const [findings, viewpoint] = [[...store.findings()], viewpointOf(store)];
    const pieces = [];
    let otherWorkRan = true;
    for await (const piece of jsonChunks(findings, viewpoint)) {
      if (piece.includes('"uid"')) expect(otherWorkRan).toBe(true);
      pieces.push(piece);
      otherWorkRan = false;
      setImmediate(() => {
        otherWorkRan = true;
      });
    }
    const whole = pieces.join("");
    expect(JSON.parse(whole)).toEqual({ findings: sorted(findings).map((each) => viewOf(each, viewpoint)) });
    expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(whole.length / 5);
  });

  test("may be left half read", async () => {
    const { url, names, errors } = await serve(pods(10_000));
    await (await fetch(`${url}/api/findings`)).body.cancel();
    expect(await names("")).toHaveLength(10_000);
    expect(errors).toEqual([]);
  });
});
