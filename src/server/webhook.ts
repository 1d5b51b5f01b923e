import { createHash, timingSafeEqual } from "node:crypto";
import express, { type ErrorRequestHandler, type RequestHandler, type Response, type Router } from "express";
import { type Fields, isFields } from "../model/fields.js";
import type { Hint } from "../model/remediation.js";

const MAX_PAYLOAD_MIB = 32;
const MAX_VALUE_LENGTH = 512;

function textIn(fields: Fields, key: string): string | undefined {
  const value = fields[key];
  return typeof value === "string" && value !== "" && value.length <= MAX_VALUE_LENGTH ? value : undefined;
}

/** An alert from Alertmanager or Grafana names an owner to look at. Nothing else in it is trusted. */
function hintOf(alert: unknown, payload: Fields, clusterName: string | undefined): Hint | undefined {
  if (!isFields(alert) || !isFields(alert.labels) || (alert.status ?? payload.status) !== "firing") return undefined;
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

  const receive: RequestHandler = ({ body }: { body: unknown }, response) => {
    if (!isFields(body) || !Array.isArray(body.alerts)) {
      return answer(response, 400, { error: 'this is not an Alertmanager payload: it has no list "alerts"' });
    }
    const hints = body.alerts.flatMap((alert) => hintOf(alert, body, clusterName) ?? []);
    if (offer(hints)) answer(response, 202, { queued: hints.length, ignored: body.alerts.length - hints.length });
    else answer(response, 503, { error: "the queue is full" });
  };

  const refuse: ErrorRequestHandler = (error: { status?: number }, _request, response, _next) => {
    if (error.status === 413) answer(response, 413, { error: `the payload is over ${MAX_PAYLOAD_MIB} MiB` });
    else answer(response, 400, { error: "the payload is not JSON" });
  };

  // The body is read only after the token is checked.
  const parse = express.json({ limit: MAX_PAYLOAD_MIB * 2 ** 20, type: () => true });
  return express.Router().post("/webhook", authenticate, parse, refuse, receive);
}
