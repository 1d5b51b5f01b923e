import { generateKeyPairSync, sign, X509Certificate } from "node:crypto";
import { isIPv4 } from "node:net";

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.of(tag, ...size), body]);
}

const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
const oid = (hex: string) => der(0x06, Buffer.from(hex, "hex"));
const utcTime = (time: number) => der(0x17, Buffer.from(new Date(time).toISOString().replace(/^..|[-T:]|\.\d+/g, "")));

const ECDSA_WITH_SHA256 = sequence(oid("2a8648ce3d040302"));
const COMMON_NAME = oid("550403");
const SUBJECT_ALT_NAME = oid("551d11");
const BASIC_CONSTRAINTS = oid("551d13");
const DAY = 86_400_000;

export interface Certificate {
  name: string;
  cert: string;
  key: string;
}

const nameOf = (name: string) => sequence(der(0x31, sequence(COMMON_NAME, der(0x0c, Buffer.from(name)))));

function altName(host: string): Buffer {
  if (host === "::1") return der(0x87, Buffer.alloc(15), Buffer.of(1));
  return isIPv4(host) ? der(0x87, Buffer.from(host.split(".").map(Number))) : der(0x82, Buffer.from(host));
}

/** For a host or a user of this name, signed by `issuer` or else by itself. Node can read certificates, but not make them. */
export function certificate(name: string, hosts: string[], issuer?: Certificate, isAuthority = false): Certificate {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const extensions = [
    sequence(SUBJECT_ALT_NAME, der(0x04, sequence(...[name, ...hosts].map(altName)))),
    ...(isAuthority ? [sequence(BASIC_CONSTRAINTS, der(0x04, sequence(der(0x01, Buffer.of(255)))))] : []),
  ];
  const signed = sequence(
    der(0xa0, der(0x02, Buffer.of(2))),
    der(0x02, Buffer.of(1)),
    ECDSA_WITH_SHA256,
    nameOf(issuer?.name ?? name),
    sequence(utcTime(Date.now() - DAY), utcTime(Date.now() + DAY)),
    nameOf(name),
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, sequence(...extensions)),
  );
  const signature = sign("sha256", signed, issuer?.key ?? privateKey);
  return {
    name,
    cert: new X509Certificate(sequence(signed, ECDSA_WITH_SHA256, der(0x03, Buffer.of(0), signature))).toString(),
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  };
}

export const selfSigned = (name: string, ...hosts: string[]) => certificate(name, hosts);
