import { readBuiltIn } from "../../src/config/built-in.js";
import type { ContainersSettings, MatchSettings } from "../../src/config/schema.js";
import { code, codes, table } from "./markdown.js";

function containersText(containers: ContainersSettings = []): string {
  const texts = containers.map((each) => {
    if (typeof each === "string") return code(each);
    const image = each.image ?? each.repository;
    return [code(each.name), image && `image ${code(image)}`].filter(Boolean).join(" with ");
  });
  return texts.join(", ");
}

function matchText({ labels = {}, annotations = {}, name, controller, repository }: MatchSettings): string {
  const pairs = (word: string, map: object): string[] =>
    Object.entries(map).map(([key, value]) => word + code(value === "*" ? key : `${key}=${value}`));
  const others = Object.entries({ name, controller, image: repository }).filter(([, value]) => value);
  return [
    ...pairs("", labels),
    ...pairs("annotation ", annotations),
    ...others.map(([word, value]) => `${word} ${code(value)}`),
  ].join(" and ");
}

export function platformTable(): string {
  return table(
    ["platform", "recognised by", "mains", "helpers", "own sidecars", "owner kind", "completed under", "own graces"],
    readBuiltIn().platforms.map((platform) => [
      code(platform.name),
      (platform.match ?? []).map(matchText).join("; "),
      platform.mainFrom ? `named by ${code(Object.values(platform.mainFrom)[0])}` : codes(platform.main),
      containersText([...(platform.helpers ?? []), ...(platform.waitingHelpers ?? [])]),
      containersText([...(platform.sidecars ?? []), ...(platform.dependents ?? [])]),
      code(platform.owner?.kind),
      (platform.completeUnder ?? [])
        .map(({ kind, onlySucceeded }) => code(kind) + (onlySucceeded ? " after a success" : ""))
        .join(", "),
      codes(Object.entries(platform.grace ?? {}).map(([name, grace]) => `${name}: ${grace}`)),
    ]),
  );
}

export function sidecarTable(): string {
  return table(
    ["sidecar", "proxy", "quit endpoint"],
    readBuiltIn().sidecars.map((sidecar) => [
      containersText([sidecar]),
      sidecar.proxy ? "yes" : "",
      code(sidecar.quit && `:${sidecar.quit.port}${sidecar.quit.path}`),
    ]),
  );
}
