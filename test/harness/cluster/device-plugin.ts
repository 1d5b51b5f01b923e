// A device plugin, so that the kubelet's device manager hands out a resource as it does GPUs.
import { once } from "node:events";
import { connect, createServer, type ServerHttp2Stream } from "node:http2";
import { createConnection } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import protobuf from "protobufjs";
import type { Cluster } from "./handle.js";
import { uniqueName } from "./namespace.js";

/** The fields of the API's v1beta1 that are used here. */
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Registration { string version = 1; string endpoint = 2; string resource = 3; }
  message Options {}
  message Device { string id = 1; string health = 2; }
  message Devices { repeated Device devices = 1; }
  message Wanted { repeated string ids = 1; }
  message Request { repeated Wanted containers = 1; }
  message Given { map<string, string> env = 1; }
  message Response { repeated Given containers = 1; }
`);
const GRPC = { "content-type": "application/grpc" };
/** A byte that says "not compressed", and the message's length. */
const PREFIX = 5;

function frame(type: string, message: object): Buffer {
  const body = root.lookupType(type).encode(message).finish();
  const prefix = Buffer.alloc(PREFIX);
  prefix.writeUInt32BE(body.length, 1);
  return Buffer.concat([prefix, body]);
}

export interface DevicePlugin {
  /** The devices of each call of Allocate so far. */
  allocations: string[][];
  stop(): void;
}

/** Offers `count` devices of a resource on a node. A container finds its own in the variable DEVICES. */
export async function startDevicePlugin(
  cluster: Cluster,
  node: string,
  resource: string,
  count: number,
): Promise<DevicePlugin> {
  const folder = cluster.pathOnNode(node, "/var/lib/kubelet/device-plugins");
  const endpoint = `${uniqueName("plugin")}.sock`;
  const devices = Array.from({ length: count }, (_, index) => ({ id: `device-${index}`, health: "Healthy" }));
  const allocations: string[][] = [];

  const methods: Record<string, (stream: ServerHttp2Stream, request: Buffer) => void> = {
    GetDevicePluginOptions: (stream) => stream.end(frame("Options", {})),
    ListAndWatch: (stream) => stream.write(frame("Devices", { devices })),
    Allocate: (stream, request) => {
      const wanted: { ids: string[] }[] = root.lookupType("Request").decode(request).toJSON().containers;
      allocations.push(...wanted.map(({ ids }) => ids));
      stream.end(frame("Response", { containers: wanted.map(({ ids }) => ({ env: { DEVICES: ids.join(" ") } })) }));
    },
  };
  const server = createServer().on("stream", async (stream, headers) => {
    // The kubelet resets its streams when it stops.
    stream.on("error", () => {}).on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" }));
    const request = await buffer(stream.iterator({ destroyOnReturn: false }));
    stream.respond({ ":status": 200, ...GRPC }, { waitForTrailers: true });
    methods[`${headers[":path"]}`.replace("/v1beta1.DevicePlugin/", "")]?.(stream, request.subarray(PREFIX));
  });
  await once(server.listen(join(folder, endpoint)), "listening");

  const kubelet = connect("http://localhost", {
    createConnection: () => createConnection(join(folder, "kubelet.sock")),
  });
  const call = kubelet.request({ ":method": "POST", ":path": "/v1beta1.Registration/Register", ...GRPC });
  call.end(frame("Registration", { version: "v1beta1", endpoint, resource }));
  // A refusal comes in the headers, and a success in the trailers.
  const answer: Record<string, string> = {};
  for (const part of ["response", "trailers"]) call.on(part, (fields) => Object.assign(answer, fields));
  await once(call.resume(), "close");
  kubelet.close();
  if (answer["grpc-status"] !== "0") throw new Error(`The kubelet refused the plugin: ${answer["grpc-message"]}`);
  return { allocations, stop: () => void server.close() };
}
