import { readShipped } from "../files/shipped.js";

export const VERSION: string = JSON.parse(readShipped("package.json")).version;
