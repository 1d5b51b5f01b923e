import * as z from "zod";
import { NAMESPACE_SYNTAX } from "../model/names.js";
import { DURATION_SYNTAX, parseDuration } from "../model/time.js";

const NOT_A_DURATION = "must be a duration with its unit, such as 90s, 15m or 1h30m";

export const text = z.string().min(1);
export const duration = z
  .string(NOT_A_DURATION)
  .regex(DURATION_SYNTAX, { message: NOT_A_DURATION, abort: true })
  .refine((value) => parseDuration(value) !== undefined, "must be under 100 years");
export const namespaceName = z.string().regex(NAMESPACE_SYNTAX, "must be a namespace's name");
export const namespacePatterns = z.array(
  z.string().regex(/^[a-z0-9*-]+$/, "must be a namespace's name, where * is any text"),
);
