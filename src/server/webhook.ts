import { createHash, timingSafeEqual } from "node:crypto";
import type { Readable } from "node:stream";
import { createUnzip } from "node:zlib";
import express, { type Request, type RequestHandler, type Response, type Router } from "express";
import { type Fields, isFields } from "../model/fields.js";
import { JsonFault, JsonStream } from "../model/json-stream.js";
import type { Hint } from "../model/remediation.js";
import { formatCount } from "../model/text.js";

const MIB = 2 ** 20;
/** An alert of ours takes about 2.4 KB, so this holds the default 2,000 owners in one namespace and all five conditions. */
const MAX_BYTES = 32 * MIB;
const MAX_ALERTS = 50_000;
/** An alert has about 30 values, three levels down. */
const LIMITS = { bytes: MAX_BYTES, values: 2000, depth: 32 };
/** The limit for all concurrent requests together. Each is charged its size plus REQUEST_BYTES. */
const MAX_BYTES_AT_ONCE = 80 * MIB;
const REQUEST_BYTES = 32 * 1024;
/** The parser keeps each unpaired surrogate as a string of its own, which takes this many bytes. */
const SURROGATE_BYTES = 64;
const SURROGATE = /\\ud[89a-f]/gi;
const MAX_VALUE_LENGTH = 512;

class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

const TOO_LARGE = new Refusal(413, `the payload is over ${MAX_BYTES / MIB} MiB: set max_alerts in the receiver`);
const FAULTS: Readonly<Record<JsonFault["fault"], Refusal>> = {
  syntax: new Refusal(400, "the payload is not JSON"),
  bytes: TOO_LARGE,
  values: new Refusal(413, `an alert, or the rest of the payload, has over ${formatCount(LIMITS.values)} values`),
  depth: new Refusal(413, `the payload is nested deeper than ${LIMITS.depth} levels`),
};

function textIn(fields: Fields, key: string): string | undefined {
  const value = fields[key];
  return typeof value === "string" && value !== "" && value.length <= MAX_VALUE_LENGTH ? value : undefined;
}

/** An alert from Alertmanager or Grafana names an owner to look at. Nothing else in it is trusted. */
function hintOf(alert: Fields, clusterName: string | undefined): Hint | undefined {
  if (!isFields(alert.labels) || (alert.status ?? "firing") !== "firing") return undefined;
  const { labels } = alert;
  if (clusterName !== undefined && (labels.cluster || clusterName) !== clusterName) return undefined;
  const [condition, namespace, kind, name] = ["condition", "namespace", "owner_kind", "owner_name"].map((key) =>
    textIn(labels, key),
  );
  if (!condition || !namespace || !kind || !name) return undefined;
  return {
    condition,
    namespace,
    owner: { kind, name },
    alert: {
      name: textIn(labels, "alertname"),
      startsAt: textIn(alert, "startsAt"),
      fingerprint: textIn(alert, "fingerprint"),
    },
  };
}

/** Leaves the request open when the reader stops early, so that the sender still gets the answer. */
function chunksOf(request: Request): AsyncIterable<Buffer> {
  let body: Readable = request;
  if ((request.headers["content-encoding"] ?? "identity") !== "identity") {
    body = request.pipe(createUnzip());
    request.once("error", (error) => body.destroy(error));
  }
  return body.iterator({ destroyOnReturn: body !== request });
}

/** Keeps only the hints, so that a payload is never held whole. `charge` hears of each chunk before it is parsed. */
async function readAlerts(
  request: Request,
  clusterName: string | undefined,
  charge: (bytes: number) => void,
): Promise<{ hints: Hint[]; alerts: number }> {
  if (Number(request.headers["content-length"]) > MAX_BYTES) throw TOO_LARGE;
  const found: { hint: Hint; hasStatus: boolean }[] = [];
  let alerts = 0;
  let size = 0;
  const stream = new JsonStream("alerts", LIMITS, (alert) => {
    if (++alerts > MAX_ALERTS) throw new Refusal(413, `the payload has over ${formatCount(MAX_ALERTS)} alerts`);
    if (!isFields(alert)) return;
    const hint = hintOf(alert, clusterName);
    if (hint) found.push({ hint, hasStatus: alert.status === "firing" });
  });
  for await (const chunk of chunksOf(request)) {
    size += chunk.length;
    if (size > MAX_BYTES) throw TOO_LARGE;
    charge(chunk.length + SURROGATE_BYTES * (chunk.toString("latin1").match(SURROGATE)?.length ?? 0));
    const used = stream.value === undefined ? stream.write(chunk) : 0;
    if (used !== undefined && chunk.toString("latin1", used).trim() !== "") throw FAULTS.syntax;
  }
  const payload = stream.value;
  if (payload === undefined) throw FAULTS.syntax;
  if (!isFields(payload) || !Array.isArray(payload.alerts)) {
    throw new Refusal(400, 'this is not an Alertmanager payload: it has no list "alerts"');
  }
  const firing = found.filter(({ hasStatus }) => hasStatus || payload.status === "firing");
  return { hints: firing.map(({ hint }) => hint), alerts };
}

interface WebhookOptions {
  clusterName: string | undefined;
  /** The tokens that are valid now. With none, the route is closed. */
  readTokens: () => Promise<readonly string[]>;
  /** Must return at once; false if the queue is full. */
  offer: (hints: readonly Hint[]) => boolean;
  countAnswer: (code: number) => void;
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

/** Compares digests of equal length and tries every token, so that the time taken reveals nothing. */
function isAccepted(header: string | undefined, tokens: readonly string[]): boolean {
  const offered = digest(/^Bearer +(.+)$/i.exec(header ?? "")?.[1] ?? "");
  return tokens.filter((token) => timingSafeEqual(offered, digest(token))).length > 0;
}

export function webhookRouter({ clusterName, readTokens, offer, countAnswer }: WebhookOptions): Router {
  const answer = (response: Response, code: number, body: object): void => {
    countAnswer(code);
    response.status(code).json(body);
  };

  const authenticate: RequestHandler = async (request, response, next) => {
    const tokens = await readTokens();
    if (tokens.length === 0) return answer(response, 403, { error: "the webhook is closed: it has no token" });
    if (isAccepted(request.headers.authorization, tokens)) return next();
    answer(response.set("WWW-Authenticate", "Bearer"), 401, { error: "the bearer token is missing or wrong" });
  };

  let bytesAtOnce = 0;
  const receive: RequestHandler = async (request, response) => {
    let charged = 0;
    const charge = (bytes: number): void => {
      if (bytesAtOnce + bytes > MAX_BYTES_AT_ONCE) throw new Refusal(503, "too many payloads are being read at once");
      bytesAtOnce += bytes;
      charged += bytes;
    };
    try {
      charge(REQUEST_BYTES);
      const { hints, alerts } = await readAlerts(request, clusterName, charge).catch((error) => {
        // What is left is a broken connection or damaged compression.
        throw error instanceof Refusal ? error : FAULTS[error instanceof JsonFault ? error.fault : "syntax"];
      });
      if (!offer(hints)) throw new Refusal(503, "the queue is full");
      answer(response, 202, { queued: hints.length, ignored: alerts - hints.length });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      request.unpipe().resume();
      answer(response, error.code, { error: error.message });
    } finally {
      bytesAtOnce -= charged;
    }
  };

  // The body is read only after the token is checked.
  return express.Router().post("/webhook", authenticate, receive);
}
