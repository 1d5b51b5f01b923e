import type { RequestOptions } from "node:https";
import type { Duration, Timestamp } from "../model/time.js";

export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

export interface ApiRequest {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  query?: Query;
  accept?: string;
  body?: object;
  contentType?: string;
  /** How long the server may send nothing. */
  timeout?: Duration;
  signal?: AbortSignal;
}

/** A 2xx answer. Its connection is held until `chunks` is read to the end, or left. */
export interface Answer {
  contentType: string;
  chunks: AsyncIterable<Buffer>;
}

export interface Cluster {
  /** The URL, fit to be shown. */
  server: string;
  /** Only in a pod. */
  ownNamespace: string | undefined;
  /** Our clock, or the server's when the two differ by more than 2 s. */
  now(): Timestamp;
  /** Throws ApiError for any status but 2xx, and ConnectionError when there is no answer. */
  send(request: ApiRequest): Promise<Answer>;
  /** The agent, TLS settings and credentials, for a WebSocket. */
  requestOptions(): Promise<RequestOptions>;
  close(): void;
}
