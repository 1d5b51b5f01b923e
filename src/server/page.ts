import { pipeline } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import express, { type Router } from "express";
import type { HistoryEntry } from "../model/evidence.js";
import type { PlannedFinding } from "../model/remediation.js";
import { escapeUnprintable } from "../model/text.js";
import { parseTimestamp, type Timestamp } from "../model/time.js";
import { viewOf } from "../report/finding-view.js";
import type { PageSource } from "../report/page-context.js";
import { findingsMatching, queryOf } from "../report/page-query.js";
import { sorted } from "../report/view.js";
import { type Viewpoint, viewpointOf } from "../report/way-out.js";
import { CONTENT_SECURITY_POLICY, renderPage } from "./page/document.js";

const FINDINGS_PER_CHUNK = 500;
const HEADERS = {
  "Content-Security-Policy": CONTENT_SECURITY_POLICY,
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "no-referrer",
  "Cache-Control": "no-store",
};

/** Yields to the event loop between chunks, so that a long list does not hold up probes and scrapes. */
export async function* jsonChunks(
  findings: PlannedFinding[],
  viewpoint: Viewpoint,
  notes: object = {},
): AsyncGenerator<string> {
  const inOrder = sorted(findings);
  yield '{"findings":[';
  for (let start = 0; start < inOrder.length; start += FINDINGS_PER_CHUNK) {
    await nextTurn();
    const list = JSON.stringify(
      inOrder.slice(start, start + FINDINGS_PER_CHUNK).map((each) => viewOf(each, viewpoint)),
    );
    yield (start > 0 ? "," : "") + escapeUnprintable(list.slice(1, -1));
  }
  const rest = escapeUnprintable(JSON.stringify(notes)).slice(1, -1);
  yield `]${rest && `,${rest}`}}\n`;
}

export function pageRouter(source: PageSource): Router {
  return express
    .Router()
    .get("/", (request, response) => {
      response
        .set(HEADERS)
        .type("html")
        .send(renderPage(source, queryOf(request.url)));
    })
    .get("/api/findings", async (request, response) => {
      response.set(HEADERS);
      if (!source.store.ready) return void response.status(503).json({ error: "the cluster has not been read yet" });
      const { filters, unknown } = queryOf(request.url);
      const chunks = jsonChunks(findingsMatching(source, filters), viewpointOf(source.store, source.explainFlags), {
        stale: source.store.freshness.whyStale(),
        unknownParameters: unknown.length > 0 ? unknown : undefined,
      });
      await pipeline(chunks, response.type("json")).catch((error: NodeJS.ErrnoException) => {
        // A reader may leave early, as `curl | head` does.
        if (error.code !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
      });
    });
}

export function historyRouter(read: (since: Timestamp) => Promise<HistoryEntry[]>): Router {
  return express.Router().get("/api/history", async (request, response) => {
    const since = request.query.since === undefined ? 0 : parseTimestamp(String(request.query.since));
    response.set(HEADERS);
    if (since === undefined) return void response.status(400).json({ error: "since is not an RFC 3339 time" });
    response.type("json").send(escapeUnprintable(JSON.stringify({ actions: await read(since) })));
  });
}
