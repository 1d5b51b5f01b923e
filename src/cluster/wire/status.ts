import type { IncomingHttpHeaders, RequestOptions } from "node:http";
import { type Fields, fieldsAt, numberAt, objectsAt, textAt } from "../../model/fields.js";
import { type Duration, SECOND } from "../../model/time.js";
import type { Answer } from "../cluster.js";
import { ApiError } from "../errors.js";
import { parseObject, wholeBody } from "./json.js";
import { decodeEnveloped, isProtobuf, STATUS } from "./protobuf.js";

function errorFrom(status: Fields, code: number, retryAfter: Duration | undefined, secret?: string): ApiError {
  const messageIn = (fields: Fields): string => {
    const message = textAt(fields, "message") ?? "";
    return secret ? message.replaceAll(secret, "[hidden]") : message;
  };
  const details = fieldsAt(status, "details");
  const causes = objectsAt(details, "causes").map((each) => ({
    reason: textAt(each, "reason"),
    message: messageIn(each),
  }));
  // Only a cause names the disruption budget that forbids an eviction.
  const budget = causes.find(({ reason }) => reason === "DisruptionBudget");
  return new ApiError(code, budget ? `${messageIn(status)} ${budget.message}` : messageIn(status), retryAfter, {
    reason: textAt(status, "reason"),
    details: { kind: textAt(details, "kind"), name: textAt(details, "name"), causes },
  });
}

/** The Status of a watch's ERROR event. */
export function errorOf(status: Fields): ApiError {
  const seconds = numberAt(fieldsAt(status, "details"), "retryAfterSeconds");
  return errorFrom(status, numberAt(status, "code") ?? 500, seconds && seconds * SECOND);
}

function retryAfterIn({ "retry-after": text = "", date = "" }: IncomingHttpHeaders): Duration | undefined {
  const delay = /^\d+$/.test(text) ? Number(text) * SECOND : Date.parse(text) - (Date.parse(date) || Date.now());
  return delay > 0 ? delay : undefined;
}

/** Quotes only a Status, and never the secret: a proxy's error page may echo the request's headers. */
export async function refusalIn(
  answer: Answer,
  code: number,
  headers: IncomingHttpHeaders,
  sent: RequestOptions,
): Promise<ApiError> {
  const retryAfter = retryAfterIn(headers);
  const secret =
    (sent.headers as IncomingHttpHeaders).Authorization?.toString().split(" ")[1] ??
    Buffer.from(sent.auth ?? "").toString("base64");
  try {
    const body = await wholeBody(answer);
    if (isProtobuf(answer)) return errorFrom(decodeEnveloped(body, STATUS), code, retryAfter, secret);
    const object = parseObject(body);
    return errorFrom(object.kind === "Status" ? object : { message: object.message }, code, retryAfter, secret);
  } catch {
    return new ApiError(code, "", retryAfter);
  }
}
