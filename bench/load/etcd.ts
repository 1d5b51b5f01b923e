import { connect, type IncomingHttpHeaders } from "node:http2";
import { fileURLToPath } from "node:url";
import protobuf from "protobufjs";
import type { Stored } from "./objects.js";

const TYPES = protobuf.loadSync(fileURLToPath(new URL("stored.proto", import.meta.url)));
const MAGIC = Buffer.from("k8s\0");
const BATCH = 100;

/** Writes behind the API server's back, which leaves it the CPU to serve the programs that are measured. */
export interface Etcd {
  put(object: Stored): Promise<void>;
  remove(object: Stored): Promise<void>;
  /** Only before the API server starts: a batch shares one revision, which no watcher expects. */
  preload(objects: Iterable<Stored>): Promise<void>;
  close(): void;
}

export function encode(type: string, message: object): Uint8Array {
  return TYPES.lookupType(type).encode(message).finish();
}

function keyOf({ kind, metadata: { namespace, name } }: Stored): Buffer {
  return Buffer.from(
    ["/registry", kind === "Node" ? "minions" : `${kind.toLowerCase()}s`, namespace, name].filter(Boolean).join("/"),
  );
}

function putOf(object: Stored): object {
  const typeMeta = { apiVersion: object.kind.endsWith("Job") ? "batch/v1" : "v1", kind: object.kind };
  const envelope = encode("Envelope", { typeMeta, raw: encode(object.kind, object) });
  return { key: keyOf(object), value: Buffer.concat([MAGIC, envelope]) };
}

export function connectEtcd(url: string): Etcd {
  const session = connect(url, { maxSessionMemory: 100 });

  function call(method: string, message: object): Promise<void> {
    const body = encode(method, message);
    const frameHead = Buffer.alloc(5);
    frameHead.writeUInt32BE(body.length, 1);
    return new Promise((resolve, reject) => {
      let answer: IncomingHttpHeaders = {};
      const note = (headers: IncomingHttpHeaders): void => {
        answer = headers;
      };
      session
        .request({ ":method": "POST", ":path": `/etcdserverpb.KV/${method}`, "content-type": "application/grpc" })
        .on("response", note)
        .on("trailers", note)
        .on("error", reject)
        .on("close", () => {
          if (answer["grpc-status"] === "0") resolve();
          else reject(new Error(`etcd refused a ${method}: ${answer["grpc-message"]}`));
        })
        .resume()
        .end(Buffer.concat([frameHead, body]));
    });
  }

  async function preload(objects: Iterable<Stored>): Promise<void> {
    const batch: object[] = [];
    for (const object of objects) {
      if (batch.push({ put: putOf(object) }) === BATCH) await call("Txn", { success: batch.splice(0) });
    }
    await call("Txn", { success: batch });
  }

  return {
    put: (object) => call("Put", putOf(object)),
    remove: (object) => call("DeleteRange", { key: keyOf(object) }),
    preload,
    close: () => session.close(),
  };
}
