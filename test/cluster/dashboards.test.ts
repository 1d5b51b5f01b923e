import { readdirSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type ApiObject, type Labels, waitFor } from "../harness/index.js";
import { GPU, type Scene, stage } from "./dashboards-scene.js";

const dashboards: ApiObject[] = readdirSync("dashboards").map((file) =>
  JSON.parse(readFileSync(`dashboards/${file}`, "utf8")),
);

/** Every query, as `dashboard: panel`, with its letter if the panel has several. */
const QUERIES = new Map<string, ApiObject>(
  dashboards.flatMap(({ uid, panels, annotations }) =>
    [...panels, ...annotations.list].flatMap((panel: ApiObject) => {
      const { title = panel.name, targets = panel.expr ? [{ expr: panel.expr, range: true }] : [] } = panel;
      const name = `${uid.replace("kube-limbo-", "")}: ${title}`;
      return targets.map((target: ApiObject) => [targets.length > 1 ? `${name} ${target.refId}` : name, target]);
    }),
  ),
);

let scene: Scene;
const stops: (() => Promise<unknown>)[] = [];
beforeAll(async () => {
  scene = await stage((stop) => stops.push(stop));
});
afterAll(() => Promise.all(stops.map((stop) => stop())));

/** As Grafana does it: a chosen value is escaped for a regular expression within a string, and All is `.*`. */
function filled(expr: string, chosen: Labels): string {
  return expr.replace(/\$(\w+)/g, (_, name) =>
    name.startsWith("__") ? "10m" : (chosen[name]?.replace(/[.()|]/g, "\\\\$&") ?? ".*"),
  );
}

function byPart(value: string): string {
  const part = Object.entries(scene.namespaces).find(([, namespace]) => namespace === value)?.[0];
  const replica = scene.replicas.findIndex(({ url }) => url === `http://${value}`);
  return part ?? (replica >= 0 ? `replica${replica}` : value);
}

/** The latest value of each series, by its label values in the order of the labels' names. */
async function answer(name: string, chosen: Labels = {}): Promise<Record<string, number | undefined>> {
  const { expr, range } = QUERIES.get(name) ?? expect.fail(`no query ${name}`);
  const end = Math.floor(Date.now() / 1000);
  const rows = range
    ? (await scene.prometheus.queryRange(filled(expr, chosen), { start: end - 60, end, step: 15 }))
        .filter(({ values }) => values.at(-1)?.[0] === end)
        .map(({ labels, values }) => ({ labels, value: values.at(-1)?.[1] }))
    : await scene.prometheus.query(filled(expr, chosen));
  return Object.fromEntries(rows.map(({ labels, value }) => [Object.values(labels).map(byPart).join(" "), value]));
}

function eventually(name: string, expected: object, chosen: Labels = {}) {
  return waitFor(name, async () => {
    const found = await answer(name, chosen);
    expect(found, JSON.stringify(found)).toEqual(expected);
    return true;
  });
}

const within = (low: number, high: number) => expect.toSatisfy((value) => value >= low && value <= high, "in range");
const near = (value: number) => expect.closeTo(value, 6);
/** `increase()` reaches a little past the last sample. */
const estimated = (value: number) => within(value, 1.25 * value);
const SOME = within(1e-9, 100);
const RECENT = within(0, 900);
/** For a request that was held for between a second and 15 minutes. */
const hoursOf = (request: number) => within(request / 3600, request / 4);
const MIB = 2 ** 20;
const { version } = JSON.parse(readFileSync("package.json", "utf8"));

const OWNERS = {
  "eu main-terminated busy AWX automation-job Succeeded": 2,
  "eu pending-timeout busy AirflowDag etl.v2 ImagePull": 1,
  "eu stuck busy None web NotReady": 1,
  "eu leftover busy None ended Completed": 1,
  "eu finalizer-orphan blocked Job work JobGone": 1,
};
const onBoth = (title: string, expected: object) => ({
  [`overview: ${title}`]: expected,
  [`owners: ${title}`]: expected,
});
const onAll = (title: string, expected: object) => ({
  ...onBoth(title, expected),
  [`remediation: ${title}`]: expected,
});
const eachResource = (value: unknown) => ({ pods: value, jobs: value, namespaces: value });
const eachReplica = (value: unknown, end = "") => ({ [`eu replica0${end}`]: value, [`eu replica1${end}`]: value });

// Each container requests 5m and 8Mi. The orphan has ended, and holds nothing.
const EXPECTED: Record<string, object> = {
  ...onAll("Data", { "": 0 }),
  ...onAll("Remediations", { "delete-pod eu cleaned": within(1, 2) }),
  ...onBoth("Main terminated", { "": 2 }),
  ...onBoth("Pending too long", { "": 1 }),
  ...onBoth("Finalizer orphans", { "": 1 }),
  ...onBoth("Stuck pods", { "": 1 }),
  ...onBoth("Leftover pods", { "": 1 }),
  ...onBoth("Stuck Jobs", { "": 1 }),
  ...onBoth("Owners", OWNERS),
  "overview: Climbing": { "": 3 },
  "overview: Oldest": { "": within(1, 900) },
  "overview: CPU held": { "": near(0.03) },
  "overview: Memory held": { "": 48 * MIB },
  "overview: Blocking a namespace": { "": 1 },
  "overview: Due for remediation": { "": 3 },
  "overview: Pods by condition": {
    "main-terminated": 2,
    "pending-timeout": 1,
    stuck: 1,
    "finalizer-orphan": 1,
    leftover: 1,
  },
  "overview: Abandoned pods by namespace": { busy: 3, blocked: 1 },
  "overview: Namespaces A": { "eu busy automation": 5, "eu blocked": 1 },
  "overview: Namespaces B": { "eu busy": 3, "eu blocked": 0 },
  "overview: Namespaces C": { "eu busy": RECENT, "eu blocked": RECENT },
  "overview: Namespaces D": { "eu busy": near(0.03), "eu blocked": 0 },
  "overview: Namespaces E": { "eu busy": 48 * MIB, "eu blocked": 0 },
  "overview: Extended resources held": { [`eu busy ${GPU} automation`]: 4 },
  "overview: Hours held by pods still in limbo A": { automation: hoursOf(0.03) },
  "overview: Hours held by pods still in limbo B": { automation: hoursOf(48 / 1024) },
  "overview: Hours held by pods still in limbo C": { automation: hoursOf(4) },
  "overview: Hours held by cleared pods A": { data: hoursOf(0.01) },
  "overview: Hours held by cleared pods B": { data: hoursOf(16 / 1024) },
  "overview: Hours held by cleared pods C": { data: hoursOf(2) },
  "overview: Stuck namespaces": { "eu held": 1 },
  "overview: Other stuck objects": { "eu PersistentVolumeClaim held FinalizerHeld": 1 },
  "owners: Extended resources held": { [GPU]: 4 },
  "owners: Pods by owner": {
    "busy None ended": 1,
    "busy AWX automation-job": 2,
    "busy AirflowDag etl.v2": 1,
    "busy None web": 1,
    "blocked Job work": 1,
  },
  "owners: Pods by reason": {
    "main-terminated Succeeded": 2,
    "pending-timeout ImagePull": 1,
    "stuck NotReady": 1,
    "leftover Completed": 1,
    "finalizer-orphan JobGone": 1,
  },
  "owners: Due for remediation": { "busy AWX automation-job": 2, "blocked Job work": 1 },
  "owners: Jobs": { "eu busy Job report NoPods": 1 },
  "owners: Oldest finding": {
    "main-terminated": RECENT,
    "pending-timeout": RECENT,
    stuck: RECENT,
    leftover: RECENT,
    "finalizer-orphan": RECENT,
  },
  "owners: CPU held": {
    "main-terminated": near(0.02),
    "pending-timeout": near(0.005),
    stuck: near(0.005),
    "finalizer-orphan": 0,
    leftover: 0,
  },
  "owners: Memory held": {
    "main-terminated": 32 * MIB,
    "pending-timeout": 8 * MIB,
    stuck: 8 * MIB,
    "finalizer-orphan": 0,
    leftover: 0,
  },
  "remediation: Mode": { enforce: 1 },
  "remediation: Pause": { "": 0 },
  "remediation: Budget left": { "": 99 },
  "remediation: Due for remediation": { "": 3 },
  "remediation: Failed": { "": 0 },
  "remediation: Actions": { done: SOME, "dry-run": SOME, gone: 0, blocked: 0, failed: 0 },
  "remediation: Refusals": { none: 0 },
  "remediation: Webhook requests": { 202: SOME, 400: 0, 401: 0, 403: 0, 413: 0, 503: 0 },
  "remediation: Actions by namespace": {
    "delete-pod eu main-terminated cleaned done": 1,
    "delete-pod eu main-terminated busy dry-run": 2,
  },
  "remediation: Pods by team and owner A": { "delete-pod eu cleaned AWX automation-job data": 1 },
  "remediation: Pods by team and owner B": { "delete-pod eu busy AWX automation-job automation": 2 },
  "remediation: CPU and memory freed A": { "eu cleaned data": estimated(0.01) },
  "remediation: CPU and memory freed B": { "eu cleaned data": estimated(16 * MIB) },
  "remediation: Extended resources freed": { [`eu cleaned ${GPU} data`]: estimated(2) },
  "remediation: Held nodes": { eu: 1 },
  "remediation: Reservations past their expiry": { "eu node-1": RECENT },
  "remediation: Sweep time": eachReplica(within(1e-9, 1)),
  "remediation: Time since the last sync": eachResource(within(-1, 120)),
  "remediation: Watch errors": eachResource(0),
  "remediation: Watched objects": expect.objectContaining({
    pods: 6,
    jobs: 1,
    namespaces: 5,
    cronjobs: 0,
    persistentvolumeclaims: 1,
  }),
  "remediation: Exporter memory": eachReplica(within(20 * MIB, 2000 * MIB)),
  "remediation: Exporter CPU": eachReplica(SOME),
  "remediation: Replicas": eachReplica(RECENT, ` ${version}`),
};

test("every query has an expected answer", () => {
  expect([...QUERIES.keys()].sort()).toEqual(Object.keys(EXPECTED).sort());
});

test.concurrent.for(Object.keys(EXPECTED))("%s", async (name) => {
  await eventually(name, EXPECTED[name] ?? {});
});

test("the variables offer what is there", async () => {
  const offered: Record<string, string[]> = {};
  const variables = dashboards.flatMap(({ templating }) => templating.list).filter(({ type }) => type === "query");
  for (const { name, query } of variables) {
    const [, selector = "", label] = /^label_values\((.*), (\w+)\)$/.exec(query) ?? [];
    const series = await scene.prometheus.query(filled(selector, { namespace: scene.namespaces.busy }));
    offered[name] = [...new Set(series.map(({ labels }) => byPart(labels[label ?? ""] ?? "")))].sort();
  }
  expect(offered).toEqual({
    cluster: ["eu"],
    namespace: ["blocked", "busy", "cleaned", "healthy", "held"],
    team: ["", "automation", "data"],
    owner_kind: ["AWX", "AirflowDag", "Job", "None"],
    owner_name: ["automation-job", "ended", "etl.v2", "report", "web"],
  });
});

test("choosing an owner narrows the drill-down to it", async () => {
  const chosen = { cluster: "eu", namespace: scene.namespaces.busy, owner_kind: "AirflowDag", owner_name: "etl.v2" };
  await eventually("owners: Owners", { "eu pending-timeout busy AirflowDag etl.v2 ImagePull": 1 }, chosen);
  await eventually("owners: Main terminated", { "": 0 }, chosen);
});

test("choosing a team narrows every panel about namespaces to that team's", async () => {
  await eventually("overview: Main terminated", { "": 2 }, { team: "automation" });
  await eventually("overview: Main terminated", { "": 0 }, { team: "data" });
  await eventually(
    "remediation: Actions by namespace",
    { "delete-pod eu main-terminated cleaned done": 1 },
    { team: "data" },
  );
  for (const [name, { expr }] of QUERIES) {
    if (expr.includes("$namespace")) expect(await answer(name, { team: "nobody" }), name).toEqual({});
  }
});

test("the freed counters equal the cleared pod's requests", async () => {
  const freed = await scene.prometheus.query("sum by (resource) (limbo_freed_resources_total)");
  expect(Object.fromEntries(freed.map(({ labels, value }) => [labels.resource, value]))).toEqual({
    cpu: near(0.01),
    memory: 16 * MIB,
    [GPU]: 2,
  });
});

test("a team's warning names its reason and reaches that team's receiver, and no other alert does", async () => {
  const deliveries = () =>
    scene.deliveries.map(({ labels, receiver }) => ({ ...labels, part: byPart(labels.namespace ?? ""), receiver }));
  await waitFor("the deliveries", () => {
    expect(deliveries().map(({ alertname, part, receiver }) => `${alertname} ${part} ${receiver}`)).toEqual(
      expect.arrayContaining([
        "LimboPodsStuck busy automation",
        "LimboFinalizerOrphans blocked on-call",
        "LimboObjectStuck held on-call",
        "LimboOrphansClimbing busy on-call",
        "LimboRemediate busy kube-limbo",
      ]),
    );
    return true;
  });
  // With graces of a second, a pod in any namespace can be a finding on its way, so each delivery is judged.
  for (const { receiver, ...alert } of deliveries()) {
    const other = alert.alertname === "LimboRemediate" ? "kube-limbo" : "on-call";
    const isForTeam = alert.part === "busy" && alert.severity === "warning";
    expect(receiver, JSON.stringify(alert)).toBe(isForTeam ? "automation" : other);
  }
  await waitFor("the reason", async () =>
    (await scene.prometheus.alerts()).some(
      ({ annotations }) => annotations.description === `Pod group web in ${scene.namespaces.busy}: 1 pod is not ready.`,
    ),
  );
});

test("a healthy namespace is all clear, and one that is not watched has no data", async () => {
  const tiles = ["Climbing", "Oldest", "CPU held", "Main terminated", "Stuck Jobs", "Due for remediation"];
  for (const name of tiles.map((title) => `overview: ${title}`)) {
    await eventually(name, { "": 0 }, { namespace: scene.namespaces.healthy });
    expect(await answer(name, { namespace: "elsewhere" }), name).toEqual({});
  }
  await eventually("overview: Pods by condition", { none: 0 }, { namespace: scene.namespaces.healthy });
});

test("every query has no data for a cluster that is not there", async () => {
  for (const name of QUERIES.keys()) expect(await answer(name, { cluster: "us" }), name).toEqual({});
});

test("the rules fire on the real metrics, once for two replicas", async () => {
  await waitFor("the alerts", async () => {
    const firing = (await scene.prometheus.alerts())
      .filter(({ state }) => state === "firing")
      .map(({ labels }) => [labels.alertname, byPart(labels.namespace ?? ""), labels.team ?? ""].join(" ").trim());
    expect(firing.sort()).toEqual([
      "LimboFinalizerOrphans blocked",
      "LimboJobStuck busy automation",
      "LimboLeftoverPods busy automation",
      "LimboMainTerminated busy automation",
      "LimboNamespaceBlocked blocked",
      "LimboNamespaceBlocked held",
      "LimboNodeHeld",
      "LimboObjectStuck held",
      "LimboOrphansClimbing busy automation",
      "LimboPendingTimeout busy automation",
      "LimboPodsStuck busy automation",
      "LimboRemediate blocked",
      "LimboRemediate busy automation",
    ]);
    return true;
  });
});

test("with the exporters gone, nothing says all clear", async () => {
  await Promise.all(scene.replicas.map((replica) => replica.stop()));
  await eventually("overview: Data", { "": 2 });
  await eventually("overview: Main terminated", {});
  await eventually("overview: Climbing", {});
});
