import { type IncomingMessage, request } from "node:http";
import { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { connect } from "node:tls";
import { type ClientOptions, WebSocket } from "ws";
import { UserError } from "../model/errors.js";
import { type Duration, formatDuration, SECOND } from "../model/time.js";
import type { Cluster } from "./cluster.js";
import { ConnectionError, oneLine } from "./errors.js";
import { type ObjectName, objectPath } from "./resources.js";
import { CLIENT_NAME } from "./transport.js";
import { refusalIn } from "./wire/status.js";

const TIMEOUT: Duration = 15 * SECOND;
const DATA_CHANNEL = 0;
const ERROR_CHANNEL = 1;
/** Each channel begins with the port's number. */
const PREAMBLE_BYTES = 2;
const HUNG_UP = /connection reset by peer|broken pipe/;

interface Endpoint {
  port: number;
  path: string;
  /** The port speaks TLS. Its certificate is not checked, since the API server vouches for the pod. */
  secure?: boolean;
}

/** Sends one request through a port-forward. Gives undefined if the pod closes the connection without an answer. */
async function requestFromPod<Result>(
  cluster: Cluster,
  pod: ObjectName,
  method: string,
  { port, path, secure }: Endpoint,
  read: (response: IncomingMessage) => Result | Promise<Result>,
): Promise<Result | undefined> {
  if (!Number.isInteger(port) || port < 1 || port > 65_535) throw new UserError(`${port} is not a port`);
  if (!/^\/[!-~]*$/.test(path)) throw new UserError(oneLine(`${JSON.stringify(path)} is not a URL path`));
  const url = `${cluster.server.replace(/^http/, "ws")}${objectPath("pods", pod)}/portforward?ports=${port}`;
  const options = await cluster.requestOptions();
  const socket = new WebSocket(url, "v4.channel.k8s.io", { ...(options as ClientOptions), perMessageDeflate: false });
  const failure = (why: string): UserError => new UserError(oneLine(`port ${port} of pod ${pod.name} ${why}`));
  const tunnel = new Duplex({
    read: () => undefined,
    write: (chunk, _encoding, done) => socket.send(Buffer.concat([Buffer.of(DATA_CHANNEL), chunk]), () => done()),
  });
  const bytesOn = [0, 0];
  let complaint = "";
  let timer: NodeJS.Timeout | undefined;

  try {
    return await new Promise((resolve, reject) => {
      const onError = (error: NodeJS.ErrnoException): void => {
        if (error.code?.startsWith("HPE_")) reject(failure("does not speak HTTP"));
        else if (bytesOn[DATA_CHANNEL] === 0) reject(failure("was not forwarded"));
        else if (complaint === "" || HUNG_UP.test(complaint)) resolve(undefined);
        else if (/connection refused/i.test(complaint)) reject(failure("refused the connection: nothing listens"));
        else reject(failure(`cannot be reached: ${complaint}`));
      };
      timer = setTimeout(() => reject(failure(`gave no answer in ${formatDuration(TIMEOUT)}`)), TIMEOUT);
      socket.on("open", () => {
        const createConnection = (): Duplex =>
          secure ? connect({ socket: tunnel, rejectUnauthorized: false }) : tunnel;
        const headers = { host: `localhost:${port}`, "user-agent": CLIENT_NAME, connection: "close" };
        request({ method, path, headers, createConnection }, (response) => resolve(read(response)))
          .on("error", onError)
          .end();
      });
      socket.on("message", (frame: Buffer) => {
        const channel = frame[0] === DATA_CHANNEL ? DATA_CHANNEL : ERROR_CHANNEL;
        const seen = bytesOn[channel] ?? 0;
        const payload = frame.subarray(1 + Math.max(0, PREAMBLE_BYTES - seen));
        bytesOn[channel] = seen + frame.length - 1;
        if (channel === DATA_CHANNEL) tunnel.push(payload);
        else complaint += payload.toString();
        timer?.refresh();
      });
      socket.on("close", () => tunnel.push(null));
      socket.on("unexpected-response", (_request, response: IncomingMessage) => {
        const { statusCode = 0, headers } = response;
        const answer = { contentType: headers["content-type"] ?? "", chunks: response };
        refusalIn(answer, statusCode, headers, options).then(reject);
      });
      socket.on("error", (error) => reject(new ConnectionError(cluster.server, error)));
    });
  } finally {
    clearTimeout(timer);
    socket.terminate();
  }
}

/** Gives the HTTP status, or undefined if there is no answer, as from a sidecar that quits at once. */
export function postToPod(cluster: Cluster, pod: ObjectName, endpoint: Endpoint): Promise<number | undefined> {
  return requestFromPod(cluster, pod, "POST", endpoint, ({ statusCode }) => statusCode);
}

export async function getFromPod(cluster: Cluster, pod: ObjectName, endpoint: Endpoint): Promise<string> {
  const body = await requestFromPod(cluster, pod, "GET", endpoint, (response) =>
    response.statusCode === 200 ? text(response).catch(() => undefined) : undefined,
  );
  if (body === undefined) throw new UserError(oneLine(`pod ${pod.name} did not serve ${endpoint.path}`));
  return body;
}
