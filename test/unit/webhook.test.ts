import { once } from "node:events";
import { request } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import express from "express";
import { expect, onTestFinished, test } from "vitest";
import { webhookRouter } from "../../src/server/webhook.js";
import { waitFor } from "../harness/wait.js";

const MIB = 2 ** 20;
const alert = (name, more = {}) => ({
  labels: { condition: "stuck", namespace: "ci", owner_kind: "Job", owner_name: name },
  ...more,
});

async function receiver() {
  const names = [];
  const codes = [];
  const router = webhookRouter({
    clusterName: undefined,
    readTokens: async () => ["token"],
    offer: (hints) => hints.every(({ owner }) => names.push(owner.name)),
    countAnswer: (code) => void codes.push(code),
  });
  const server = express().use(router).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  /** Sends the start of a body, and leaves the request open. */
  const begin = (start, headers = {}) => {
    const sending = request(`http://127.0.0.1:${port}/webhook`, {
      method: "POST",
      headers: { authorization: "Bearer token", ...headers },
    });
    sending.on("error", () => {}).write(start);
    const answer = new Promise<object>((resolve) =>
      sending.on("response", async (got) => resolve({ status: got.statusCode, ...((await json(got)) as object) })),
    );
    return { sending, answer };
  };
  const post = (body, headers = {}) => {
    const { sending, answer } = begin(body, headers);
    sending.end();
    return answer;
  };
  return { begin, post, names, codes };
}

test("the default 2,000 owners in all five conditions fit one payload", async () => {
  const { post } = await receiver();
  const alerts = Array.from({ length: 10_000 }, (_, n) => alert(`job-${n}`, { generatorURL: "x".repeat(3000) }));
  expect(await post(JSON.stringify({ alerts, status: "firing" }))).toEqual({ status: 202, queued: 10_000, ignored: 0 });
});

test("an alert's own status wins over the payload's, wherever that stands", async () => {
  const { post, names } = await receiver();
  const alerts = [alert("a", { status: "firing" }), alert("b"), alert("c", { status: "resolved" }), null];
  await post(JSON.stringify({ alerts, status: "resolved" }));
  await post(gzipSync(`${JSON.stringify({ alerts, status: "firing" })}\n`), { "content-encoding": "gzip" });
  expect(names).toEqual(["a", "a", "b"]);
});

test.each([
  ["a length past the limit", () => "{", { "content-length": 33 * MIB }, "over 32 MiB"],
  ["an endless string", () => `{"message":"${"x".repeat(33 * MIB)}`, {}, "over 32 MiB"],
  ["a gzip bomb", () => gzipSync(" ".repeat(33 * MIB)), { "content-encoding": "gzip" }, "over 32 MiB"],
  ["deep nesting", () => "[".repeat(40), {}, "deeper than 32 levels"],
  ["endless alerts", () => `{"alerts":[${"{},".repeat(50_001)}`, {}, "over 50,000 alerts"],
  ["an endless alert", () => `{"alerts":[{"a":[${"{},".repeat(2001)}`, {}, "over 2,000 values"],
  ["an endless other field", () => `{"a":[${"{},".repeat(2001)}`, {}, "over 2,000 values"],
])("%s is refused before the body ends", async (_, start, headers, cause) => {
  const { begin } = await receiver();
  expect(await begin(start(), headers).answer).toEqual({ status: 413, error: expect.stringContaining(cause) });
});

test.each([
  [`{"status":"firing","alerts":[${JSON.stringify(alert("a"))},`, {}],
  [`{"status":"firing","alerts":[${JSON.stringify(alert("a"))}]} x`, {}],
  ["not gzip", { "content-encoding": "gzip" }],
])("the damaged payload %s queues nothing", async (body, headers) => {
  const { post, names } = await receiver();
  expect([await post(body, headers), names]).toEqual([{ status: 400, error: "the payload is not JSON" }, []]);
});

test("large payloads at once are told to try again, and one that breaks off frees its share", async () => {
  const { begin, post, codes } = await receiver();
  const start = `{"alerts":[]${" ".repeat(30 * MIB)}`;
  const open = [begin(start), begin(gzipSync(start), { "content-encoding": "gzip" }), begin(start)];
  expect(await Promise.race(open.map(({ answer }) => answer))).toMatchObject({ status: 503 });
  for (const { sending } of open) sending.destroy();
  await waitFor("all three to end", () => codes.length === 3);
  expect(await Promise.all([post(`${start}}`), post(`${start}}`)])).toMatchObject([{ status: 202 }, { status: 202 }]);
});

test("a text that costs ten times its size is charged at its cost", async () => {
  const { begin } = await receiver();
  expect(await begin(`{"message":"${"\\ud800".repeat(2 * MIB)}`).answer).toMatchObject({ status: 503 });
});
