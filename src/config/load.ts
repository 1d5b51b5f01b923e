import { readSettingsFile } from "../files/settings-file.js";
import { UserError } from "../model/errors.js";
import type { Config } from "./config.js";
import { resolveConfig } from "./resolve.js";
import { validateSettings } from "./validate.js";

export async function loadConfig(path: string | undefined): Promise<Config> {
  if (path === undefined) return resolveConfig();
  const document = await readSettingsFile(path);
  try {
    return resolveConfig(validateSettings(document));
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${path}: ${error.message}`) : error;
  }
}
