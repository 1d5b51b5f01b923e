import { cpSync, existsSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { busyboxArchive, output, program, scratchDir } from "../harness/index.js";
import { onPath } from "../harness/install/cache.js";

const BASE = "localhost/kube-limbo-test/node:1";
const CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt";

/** Stands in for the Node.js image, which takes a registry: this machine's node and npm, and busybox for a shell. */
async function baseFiles(): Promise<string> {
  const root = scratchDir("base");
  const copy = (from: string, to = from): void => cpSync(realpathSync(from), join(root, to), { recursive: true });
  await output("tar", ["-C", root, "-xf", join(dirname(await busyboxArchive()), "layer.tar")]);
  // In its own place, since it may find its libraries by a relative path.
  copy(process.execPath);
  for (const library of (await output("ldd", [process.execPath])).match(/\/\S+/g) ?? []) copy(library);
  copy(join(realpathSync(onPath("npm") ?? "npm"), "../.."), "usr/local/lib/node_modules/npm");
  for (const folder of ["usr/bin", "usr/local/bin"]) mkdirSync(join(root, folder), { recursive: true });
  symlinkSync("../lib/node_modules/npm/bin/npm-cli.js", join(root, "usr/local/bin/npm"));
  symlinkSync("/bin/busybox", join(root, "usr/bin/env"));
  if (existsSync(CERTIFICATES)) copy(CERTIFICATES);
  return root;
}

/** Builds the real Dockerfile under this name, and returns a docker-archive of it. */
export async function buildImage(name: string, checkout: string = "."): Promise<string> {
  const dir = scratchDir("image");
  const storage = ["--storage-driver=vfs", `--root=${join(dir, "storage")}`, `--runroot=${join(dir, "run")}`];
  const path = await program("buildah");
  const buildah = async (...args: string[]): Promise<string> => (await output(path, [...storage, ...args])).trim();
  const npmSetting = async (key: string): Promise<string> => (await output("npm", ["config", "get", key])).trim();

  const environment = [
    `PATH=${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    `npm_config_registry=${await npmSetting("registry")}`,
    `npm_config_cafile=${CERTIFICATES}`,
    "npm_config_cache=/npm-cache",
    "npm_config_prefer_offline=true",
    "npm_config_audit=false",
    "npm_config_update_notifier=false",
  ];
  const container = await buildah("from", "scratch");
  await buildah("copy", container, await baseFiles(), "/");
  await buildah("config", ...environment.map((entry) => `--env=${entry}`), container);
  await buildah("commit", "--rm", container, BASE);

  const archive = join(dir, "image.tar");
  await buildah(
    ...["build", "--isolation=chroot", "--pull-never", `--build-arg=NODE_IMAGE=${BASE}`],
    ...[`--volume=${await npmSetting("cache")}:/npm-cache`, `--tag=docker-archive:${archive}:${name}`, checkout],
  );
  return archive;
}
