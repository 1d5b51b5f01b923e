import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:https";
import { text } from "node:stream/consumers";
import type { ApiObject } from "./handle.js";
import type { OwnCluster } from "./start.js";

export type Api = (method: "GET" | "POST" | "PATCH" | "DELETE", path: string, body?: object) => Promise<ApiObject>;

/** Plain requests as the administrator, where a kubectl for each would take the kubelets' time. A patch is strategic. */
export function apiOf({ kubeconfig }: OwnCluster): Api {
  const { clusters, users } = JSON.parse(readFileSync(kubeconfig, "utf8"));
  const { server, "tls-server-name": servername, "certificate-authority": authority } = clusters[0].cluster;
  const ca = readFileSync(authority);
  return async (method, path, body) => {
    const sent = body ? JSON.stringify(body) : "";
    const headers = {
      authorization: `Bearer ${users[0].user.token}`,
      "content-type": method === "PATCH" ? "application/strategic-merge-patch+json" : "application/json",
      "content-length": Buffer.byteLength(sent),
    };
    const [response] = await once(
      request(`${server}${path}`, { method, headers, ca, servername }).end(sent),
      "response",
    );
    const answer = JSON.parse(await text(response));
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${answer.message}`);
    return answer;
  };
}
