import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { load } from "js-yaml";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ago, aJob, aNamespace, controlledBy, heldBySidecar, ofJob } from "../builders.js";
import { type Exporter, freePort, program, runCli, scratchFile, startExporter, waitFor } from "../harness/index.js";

const ROOT = new URL("../../", import.meta.url);
const NOW = "2026-06-11T12:00:00Z";
const PHONE = { viewport: { width: 320, height: 640 } };

let browser: Browser;
beforeAll(async () => {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  browser = await chromium.launch({ executablePath: await program("chromium"), args });
});
afterAll(() => browser?.close());

/** Any test fails if its page asks another origin for anything, or if the browser complains, as it does of the CSP. */
async function open(exporter, query = "", options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const trouble = [];
  page.on("request", (request) => request.url().startsWith(`${exporter.pageUrl}/`) || trouble.push(request.url()));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  onTestFinished(async () => {
    await context.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(`${exporter.pageUrl}/${query}`);
  return page;
}

async function follow(page, locator) {
  await Promise.all([page.waitForEvent("load"), locator.first().click()]);
}

const link = (page, name) => page.getByRole("link", { name });
const shown = (page) => page.locator("h4").allTextContents();
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);

function serveDump(items) {
  const dump = scratchFile("dump.json", { apiVersion: "v1", kind: "List", items });
  return startExporter({ args: ["--from-file", dump, "--now", NOW] });
}

function misconfigured(name, dag, message = "secret not found") {
  const labels = { kubernetes_executor: "True", dag_id: dag };
  const state = { waiting: { reason: "CreateContainerConfigError", message } };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { namespace: "airflow", name, uid: name, labels, creationTimestamp: "2026-06-11T06:00:00Z" },
    spec: { nodeName: "node", restartPolicy: "Never", containers: [{ name: "base", image: "airflow" }] },
    status: { phase: "Pending", containerStatuses: [{ name: "base", state }] },
  };
}

describe("the demo", () => {
  let exporter: Exporter;
  beforeAll(async () => {
    const { scripts } = JSON.parse(readFileSync(new URL("package.json", ROOT), "utf8"));
    const [, dump, now] = /serve --from-file (\S+) --now (\S+)/.exec(scripts.demo);
    exporter = await startExporter({ args: ["--from-file", fileURLToPath(new URL(dump, ROOT)), "--now", now] });
  });
  afterAll(() => exporter?.stop());

  test("shows each report under its owner, and not the pod that is at work", async () => {
    const page = await open(exporter);
    expect((await page.locator("h3").allInnerTexts()).map((text) => text.replace(/\s+/g, " "))).toEqual([
      "Job/fan-out in load-test, team performance namespace is Terminating",
      "AWX/automation-job in awx-workers, team automation",
      "AirflowDag/daily_sales in airflow, team data",
      "AirflowDag/refresh_catalog in airflow, team data",
      "CronJob/send-invoices in billing, team payments",
      "Deployment/awx-dev-web in awx, team automation",
    ]);
    expect(await page.locator(".tile span").allInnerTexts()).toEqual([
      "1 pod, 1 Job",
      "4 pods",
      "2 pods",
      "1 pod",
      "0 pods",
    ]);
    expect(await page.locator(".owner").nth(1).innerText()).toContain("3 pods · oldest 3h13m · holds 1.5 CPU, 3Gi");
    expect(await page.locator(".facts").innerText()).toContain("from a dump");
  });

  test("can be filtered and read without JavaScript", async () => {
    const page = await open(exporter, "", { javaScriptEnabled: false });
    await follow(page, link(page, /2 pods pending-timeout/));
    expect(await shown(page)).toEqual(["daily-sales-extract-5f1c9a2e", "refresh-catalog-load-b07d44c1"]);

    await page.getByText("Filter", { exact: true }).click();
    await page.getByLabel("Owner name").fill("refresh_catalog");
    await follow(page, page.getByRole("button", { name: "Apply" }));
    expect(await shown(page)).toEqual(["refresh-catalog-load-b07d44c1"]);
    expect(await page.getByText(/kubectl -n airflow delete .*refresh-catalog-load-b07d44c1/).isVisible()).toBe(true);
    expect(await page.getByRole("button", { name: "Copy" }).count()).toBe(0);

    await follow(page, link(page, "Remove the filter owner_name"));
    expect(await shown(page)).toHaveLength(2);
    await follow(page, link(page, "Show everything"));
    expect(await shown(page)).toHaveLength(9);
  });

  test("finds a pod by a part of its name, and Back undoes the choice in the form too", async () => {
    const page = await open(exporter);
    await page.getByRole("searchbox").fill("T8WQK");
    await page.getByText("Filter", { exact: true }).click();
    await page.getByLabel("Reason").selectOption("Succeeded");
    await follow(page, page.getByRole("button", { name: "Search" }));
    expect(await shown(page)).toEqual(["automation-job-6992145-t8wqk"]);

    await page.goBack();
    expect(await shown(page)).toHaveLength(9);
    expect([await page.locator("#q").inputValue(), await page.locator("#reason").inputValue()]).toEqual(["", ""]);
  });

  test("shows the first pod's cause and plan on a phone without scrolling, from an alert's link", async () => {
    const link = "?namespace=awx-workers&owner_kind=AWX&owner_name=automation-job&condition=main-terminated";
    const page = await open(exporter, link, PHONE);
    const { y, height } = await page.locator(".finding .plan").first().boundingBox();
    expect(y + height).toBeLessThan(PHONE.viewport.height);
    await page.getByRole("link", { name: "Search" }).click();
    expect((await page.getByRole("searchbox").boundingBox()).y).toBeLessThan(PHONE.viewport.height);
  });

  test.each(["", "?q=pod/automation-job"])(
    "shows the first result of /%s on a phone without scrolling",
    async (query) => {
      const page = await open(exporter, query, PHONE);
      for (const locator of [page.getByRole("searchbox"), page.locator(".finding .detail").first()]) {
        const { y, height } = await locator.boundingBox();
        expect(y + height).toBeLessThan(PHONE.viewport.height);
      }
    },
  );

  test("keeps every link under a path prefix", async () => {
    const page = await open(exporter, "?namespace=billing");
    const targets = await page.$$eval("a, form", (elements) =>
      elements.map((each) => each.getAttribute("href") ?? each.getAttribute("action") ?? ""),
    );
    const base = `${exporter.pageUrl}/limbo/`;
    expect(targets).toContain("api/findings?namespace=billing");
    expect(targets.filter((target) => !new URL(target, base).href.startsWith(base))).toEqual([]);
  });

  test.each([
    ["the clipboard API", ""],
    ["no clipboard API, as over plain HTTP", "delete Navigator.prototype.clipboard"],
  ])("copies a command that runs, with %s", async (_, preparation) => {
    const page = await open(exporter, "?namespace=billing&condition=stuck", { permissions: ["clipboard-write"] });
    await page.evaluate(preparation);
    const command = page.locator(".command", { hasText: "kube-limbo explain" });
    await command.getByRole("button").click();
    await command.getByText("Copied").waitFor();
    await page.getByText("Filter", { exact: true }).click();
    await page.getByLabel("Owner name").press("ControlOrMeta+V");
    const pasted = await page.getByLabel("Owner name").inputValue();
    expect(pasted).toBe(await command.locator("code").textContent());
    const words = pasted.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
    expect((await runCli(words.slice(1))).stdout).toContain("is a finding: stuck/PodsInLimbo");
  });

  test("lists what an alert set off", async () => {
    const owner = { namespace: "awx-workers", owner_kind: "AWX", owner_name: "automation-job" };
    await exporter.sendAlert({ condition: "main-terminated", ...owner });
    const page = await open(exporter, `?${new URLSearchParams(owner)}`);
    await waitFor(
      "three dry runs",
      async () => (await page.reload()) && (await page.locator(".actions li").count()) === 3,
    );
    expect(await page.locator(".actions").innerText()).toMatch(
      /dry-run\s+delete-pod\s+awx-workers\/automation-job-699/,
    );
    await page.goto(`${exporter.pageUrl}/?namespace=airflow`);
    expect(await page.locator(".actions li").count()).toBe(0);
  });

  test.each([
    ["light", "rgb(245, 246, 248)"],
    ["dark", "rgb(16, 19, 25)"],
  ])("fits a phone with everything open, in %s", async (colorScheme, background) => {
    const page = await open(exporter, "", { ...PHONE, colorScheme });
    await page.$$eval("details", (all) => all.map((details) => details.toggleAttribute("open", true)));
    expect(await overflow(page)).toBe(0);
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(background);
  });
});

test("markup in a pod's message, name and owner, and in the URL, stays text", async () => {
  const markup = (place) => `"'></title></option><mark id=${place}>&amp;</mark>`;
  const message = `${markup("message")}${"x".repeat(200)}`;
  const exporter = await serveDump([misconfigured(markup("name"), markup("owner"), message)]);
  onTestFinished(() => exporter.stop());

  const page = await open(exporter, "", PHONE);
  await follow(page, page.locator("h3 a"));
  expect(await shown(page)).toEqual([markup("name")]);
  expect(await page.locator("h3").innerText()).toContain(markup("owner"));
  expect(await page.locator(".detail").innerText()).toContain(markup("message"));
  expect(await page.locator("mark, .command").count()).toBe(0);
  expect(await overflow(page)).toBe(0);

  const filters = ["q", "team", "namespace", "owner_kind", "owner_name", "condition", "reason"];
  const response = await page.goto(
    `${exporter.pageUrl}/?${new URLSearchParams(filters.map((name) => [name, markup(name)]))}`,
  );
  for (const name of filters) expect(await page.locator(`#${name}`).inputValue()).toBe(markup(name));
  expect(await page.locator("mark").count()).toBe(0);
  expect(await overflow(page)).toBe(0);
  expect(response.headers()["content-security-policy"]).toMatch(/^default-src 'none'(?!.*unsafe)/);
});

test("each owner shows its team, whose link leads to all that the team holds", async () => {
  const requests = { cpu: "2", memory: "1Gi", "nvidia.com/gpu": "1" };
  const holding = (namespace) => {
    const pod = heldBySidecar({ namespace, name: `in-${namespace}`, uid: namespace });
    pod.spec.containers[0].resources = { requests };
    return pod;
  };
  const teams = { train: "ml", serve: "ml", shop: "web", nobodys: undefined };
  const exporter = await serveDump(
    Object.entries(teams).flatMap(([name, team]) => [aNamespace(name, { labels: { team } }), holding(name)]),
  );
  onTestFinished(() => exporter.stop());

  const page = await open(exporter);
  expect((await page.locator(".teams li").allInnerTexts()).sort()).toEqual([
    "Team (none): 1 pod · holds 1 nvidia.com/gpu, 2 CPU, 1Gi memory",
    "Team ml: 2 pods · holds 2 nvidia.com/gpu, 4 CPU, 2Gi memory",
    "Team web: 1 pod · holds 1 nvidia.com/gpu, 2 CPU, 1Gi memory",
  ]);
  await follow(page, page.locator("h3", { hasText: "in train, team ml" }).getByRole("link", { name: "ml" }));
  expect((await shown(page)).sort()).toEqual(["in-serve", "in-train"]);
  expect(await page.locator("h2").first().innerText()).toContain(
    "2 owners · holds 2 nvidia.com/gpu, 4 CPU, 2Gi memory",
  );
});

test("an action that would run work again is shown as refused, with no command", async () => {
  const rules = [{ condition: "main-terminated", action: "delete-pod" }];
  const args = ["--from-file", fileURLToPath(new URL("examples/demo.yaml", ROOT)), "--now", NOW];
  const exporter = await startExporter({ args, config: { remediation: { rules } } });
  onTestFinished(() => exporter.stop());

  const page = await open(exporter, "?namespace=billing&condition=main-terminated");
  const finding = await page.locator(".finding").innerText();
  expect(finding).toMatch(/refused, as Job send-invoices-\d+ would run the finished work again/);
  expect(finding).not.toContain("kubectl -n billing delete");

  const command = await page.locator(".command code", { hasText: "kube-limbo explain" }).innerText();
  const words = command.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
  expect((await runCli(words.slice(1))).stdout).toMatch(/Plan: .*delete-pod/);
});

test("a blocked namespace comes first, and its command and a CronJob's patch can be copied whole", async () => {
  const conditions = [{ type: "NamespaceDeletionDiscoveryFailure", status: "True", message: "metrics is down" }];
  const namespace = aNamespace("preview", { deletionTimestamp: ago(60) });
  const template = { spec: { containers: [{ name: "main" }, { name: "istio-proxy" }] } };
  const exporter = await serveDump([
    ...Array.from({ length: 60 }, (_, index) => misconfigured(`task-${index}`, `dag_${index % 30}`)),
    { ...namespace, status: { phase: "Terminating", conditions } },
    heldBySidecar(ofJob()),
    aJob({ spec: { template }, ...controlledBy("CronJob", "nightly") }),
  ]);
  onTestFinished(() => exporter.stop());

  const page = await open(exporter);
  expect(await page.locator("h2").first().innerText()).toContain("61 pods, 1 Job and 1 namespace in limbo");
  expect((await shown(page))[0]).toBe("namespace/preview");
  const command = await page.locator(".command code", { hasText: "kube-limbo explain" }).first().innerText();
  const words = command.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
  expect((await runCli(words.slice(1))).stdout).toMatch(/^Namespace preview is a finding.*metrics is down/s);

  await page.goto(`${exporter.pageUrl}/?q=nightly`);
  const yaml = await page.locator(".command code", { hasText: "kustomization" }).textContent();
  expect(load(yaml)[0].target).toEqual({ kind: "CronJob", namespace: "ci", name: "nightly" });
});

test("an exporter that cannot reach its cluster says so, and a page left open admits its age", async () => {
  const kubeconfig = scratchFile("kubeconfig", {
    "current-context": "down",
    contexts: [{ name: "down", context: { cluster: "down", user: "down" } }],
    clusters: [{ name: "down", cluster: { server: `https://127.0.0.1:${await freePort()}` } }],
    users: [{ name: "down", user: { token: "unused" } }],
  });
  const exporter = await startExporter({ kubeconfig, config: { clusterName: "prod-eu" }, ready: false });
  onTestFinished(() => exporter.stop());

  const page = await open(exporter, "", PHONE);
  expect(await page.title()).toBe("Data not read yet · prod-eu · kube-limbo");
  expect(await page.getByRole("alert").innerText()).toContain("The cluster has not been read yet");
  expect(await overflow(page)).toBe(0);

  await page.clock.install();
  await page.reload();
  const warning = page.getByText("more than 5 minutes old");
  expect(await warning.isVisible()).toBe(false);
  await page.clock.fastForward("06:00");
  await warning.waitFor();
});

test("of 10,000 findings a page shows few, and links reach the rest", async () => {
  const pods = Array.from({ length: 10_000 }, (_, index) =>
    misconfigured(`task-${String(index).padStart(5, "0")}`, index < 5000 ? "big" : `dag_${index % 1000}`),
  );
  const exporter = await serveDump(pods);
  onTestFinished(() => exporter.stop());
  expect(await exporter.findings()).toHaveLength(10_000);

  const page = await open(exporter);
  expect(await page.locator("h2").first().innerText()).toBe("10,000 pods in limbo 1,001 owners");
  expect(await shown(page)).toHaveLength(75);
  expect(await page.locator(".more").first().innerText()).toBe("4,997 more not shown. See all 5,000");

  await follow(page, link(page, "See all 5,000"));
  expect(await shown(page)).toHaveLength(100);
  await follow(page, link(page, "Next"));
  expect((await shown(page))[0]).toBe("task-00100");
  await follow(page, link(page, "Last"));
  expect((await shown(page)).at(-1)).toBe("task-04999");

  await page.goto(`${exporter.pageUrl}/?page=9999`);
  expect(await page.locator(".pager span").first().innerText()).toBe("Owners 1,001–1,001 of 1,001");
});
