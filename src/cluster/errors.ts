import { STATUS_CODES } from "node:http";
import { messageOf, UserError } from "../model/errors.js";
import { printable } from "../model/text.js";
import type { Duration } from "../model/time.js";

const MAX_MESSAGE = 1000;
const RBAC_DENIAL =
  /^\S+ (?:"[^"]*" )?is forbidden: User "(.*?)" cannot (\S+) resource "([^"]+)" in API group "([^"]*)"(?: in the namespace "([^"]+)")?/;

const CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED: "connection refused",
  ECONNRESET: "the connection was cut",
  EPIPE: "the connection was cut",
  ENOTFOUND: "no such host",
  EAI_AGAIN: "the name lookup failed",
  EHOSTUNREACH: "no route to the host",
  ENETUNREACH: "no route to the network",
  ETIMEDOUT: "the connection timed out",
  EPROTO: "the TLS handshake failed",
};

export function oneLine(text: string): string {
  return printable(text.length > MAX_MESSAGE ? `${text.slice(0, MAX_MESSAGE)}...` : text).trim();
}

function describe(status: number, serverMessage: string): string {
  const denial = status === 403 ? RBAC_DENIAL.exec(serverMessage) : null;
  if (denial) {
    const [, user, verb, resource, group, namespace] = denial;
    const where = namespace ? `in namespace ${namespace}` : "in the whole cluster";
    return `missing permission: ${verb} ${resource}${group ? ` (API group ${group})` : ""} ${where}, for user ${user}`;
  }
  if (status === 401) return "the API server did not accept the credentials (401 Unauthorized)";
  const answer = `the API server answered ${status} ${STATUS_CODES[status] ?? ""}`.trim();
  return serverMessage ? `${answer}: ${serverMessage}` : answer;
}

/** What a Status says beside its message. `kind` is the resource, such as "pods". */
export interface StatusDetails {
  kind?: string | undefined;
  name?: string | undefined;
  causes: readonly { reason: string | undefined; message: string | undefined }[];
}

/** The server answered, and the answer was no. */
export class ApiError extends UserError {
  readonly status: number;
  readonly serverMessage: string;
  readonly retryAfter: Duration | undefined;
  /** Such as "NotFound". Undefined if the answer was no Status, as a gateway's is not. */
  readonly reason: string | undefined;
  readonly details: StatusDetails;

  constructor(
    status: number,
    serverMessage: string,
    retryAfter?: Duration,
    { reason, details = { causes: [] } }: { reason?: string | undefined; details?: StatusDetails } = {},
  ) {
    super(oneLine(describe(status, serverMessage)));
    this.status = status;
    this.serverMessage = oneLine(serverMessage);
    this.retryAfter = retryAfter;
    this.reason = reason;
    this.details = details;
  }
}

/** No whole answer came. A write that ends so may or may not have happened. */
export class ConnectionError extends UserError {
  constructor(server: string, cause: unknown) {
    const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
    const why = CAUSES[code] ?? (messageOf(cause) || code);
    const isTls = /CERT|TLS|SSL|SIGNATURE/.test(code);
    super(oneLine(`cannot reach the API server at ${server}: ${isTls ? "TLS: " : ""}${why}`));
  }
}

/** What came is not what an API server sends: a login page, say, or half a list. */
export class GarbledAnswer extends UserError {
  constructor(why: string) {
    super(oneLine(`cannot read the API server's answer: ${why}`));
  }
}

export function hasStatus(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}

/** The API server itself says that an object (the one named, if given) does not exist. A gateway's 404 does not. */
export function isGone(error: unknown, name?: string): boolean {
  if (!hasStatus(error, 404) || error.reason !== "NotFound" || error.details.name === undefined) return false;
  return name === undefined || error.details.name === name;
}

export function isNamespaceTerminating(error: unknown): boolean {
  return error instanceof ApiError && error.details.causes.some(({ reason }) => reason === "NamespaceTerminating");
}

/** The object changed after it was read, and nothing was written. */
export class Outdated extends Error {}

/** Admission gives its denials no reason of their own, so only the message tells one from a missing permission. */
export function isDenial({ status, serverMessage }: ApiError): boolean {
  const lacksPermission = /cannot \w+ resource/.test(serverMessage);
  return /denied (the )?request|disruption ?budget/i.test(serverMessage) || (status === 403 && !lacksPermission);
}

/** After a timeout or a 5xx a write may have happened all the same. */
export function changedNothing(error: unknown): boolean {
  return error instanceof Outdated || (error instanceof ApiError && (error.status < 500 || isDenial(error)));
}
