import { get } from "node:http";
import { text } from "node:stream/consumers";
import express from "express";
import { expect, onTestFinished, test } from "vitest";
import { pageHostGuard } from "../../src/server/hosts.js";
import { aNamespace } from "../builders.js";
import { runCli, scratchFile, startExporter } from "../harness/index.js";

const PAGE_ROUTES = ["/", "/api/findings", "/api/history"];
const FOREIGN = [
  "evil.example",
  "evil.example:8081",
  "localhost.evil.example",
  "127.0.0.1.evil.example",
  "a@localhost",
];

function ask(url, host) {
  return new Promise<{ status: number; body: string }>((resolve, reject) => {
    get(url, { headers: { host, "x-forwarded-host": "localhost" } }, async (response) =>
      resolve({ status: response.statusCode, body: await text(response) }),
    ).on("error", reject);
  });
}

async function serving(...args) {
  const exporter = await startExporter({ args: ["--from-file", scratchFile("dump.json", aNamespace()), ...args] });
  onTestFinished(async () => void (await exporter.stop()));
  return exporter;
}

async function expectStatus(status, url, hosts) {
  for (const host of hosts) expect((await ask(url, host)).status, `${url} as ${host}`).toBe(status);
}

test("on loopback, every route of the page takes loopback names only, and a refusal says what to do", async () => {
  const { pageUrl } = await serving();
  for (const route of PAGE_ROUTES) {
    await expectStatus(200, pageUrl + route, ["localhost", "LOCALHOST:9999", "127.0.0.1:8081", "[::1]:8081"]);
    await expectStatus(403, pageUrl + route, [...FOREIGN, "10.0.0.1", "kube-limbo"]);
  }
  expect((await ask(pageUrl, "evil.example")).body).toContain("--page-allowed-hosts");
});

test("a proxy adds its own names", async () => {
  const { pageUrl } = await serving("--page-allowed-hosts", "Limbo.example.com:443, ops.example");
  await expectStatus(200, pageUrl, ["limbo.example.com", "ops.example:8443", "localhost"]);
  await expectStatus(403, pageUrl, [...FOREIGN, "x.limbo.example.com"]);
});

test.each(["https://limbo.example.com", "*", "*.example.com", ""])("%j is no name of a proxy", async (name) => {
  const { code, stderr } = await runCli(["serve", "--page-allowed-hosts", name]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("no scheme, path or wildcard")]);
});

test("on loopback, a web site cannot read the metrics, but a scraper and a probe get through", async () => {
  const { url } = await serving();
  await expectStatus(403, `${url}/metrics`, FOREIGN);
  await expectStatus(403, `${url}/METRICS/`, FOREIGN);
  await expectStatus(200, `${url}/metrics`, ["10.1.2.3:8080", "kube-limbo.ops.svc:8080", "host.docker.internal"]);
  await expectStatus(200, `${url}/healthz`, FOREIGN);
});

test.each([
  ["127.0.0.1", [], "evil.example", 403],
  ["::ffff:127.0.0.1", [], "evil.example", 403],
  ["127.0.0.1", [], "kube-limbo.ops.svc.cluster.local:8081", 200],
  ["10.1.2.3", [], "ingress.example", 200],
  ["10.1.2.3", ["ingress.example"], "ingress.example", 200],
  ["10.1.2.3", ["ingress.example"], "evil.example", 403],
])(
  "an exposed page, reached on %s and allowing %j, answers %s with %i",
  async (localAddress, allowed, host, status) => {
    const server = express()
      .use(pageHostGuard("0.0.0.0", allowed), (_, response) => void response.end())
      .listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    // Tests listen on loopback only, so the socket is told where it was reached.
    server.on("connection", (socket) => Object.defineProperty(socket, "localAddress", { value: localAddress }));
    await new Promise((resolve) => server.once("listening", resolve));
    await expectStatus(status, `http://127.0.0.1:${(server.address() as { port: number }).port}/`, [host]);
  },
);
