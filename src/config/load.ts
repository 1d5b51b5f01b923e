import { parseSettings, readSettingsFile } from "../files/settings-file.js";
import { UserError } from "../model/errors.js";
import type { Config } from "./config.js";
import { resolveConfig } from "./resolve.js";
import { validateSettings } from "./validate.js";

function configOf(read: () => unknown, source: string): Config {
  try {
    return resolveConfig(validateSettings(read()));
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${source}: ${error.message}`) : error;
  }
}

export async function loadConfig(path: string | undefined): Promise<Config> {
  if (path === undefined) return resolveConfig();
  const document = await readSettingsFile(path);
  return configOf(() => document, path);
}

/** For a configuration that is text already, as in a ConfigMap. */
export function parseConfig(text: string, source: string): Config {
  return configOf(() => parseSettings(text.split("\n")), source);
}
