import { listOf, mapOf, message, struct, text, word } from "./message.js";

const taint = struct({ key: [1, word], value: [2, word], effect: [3, word] });

export const NODE = message({
  metadata: [1, struct({ name: [1, word], uid: [5, text], resourceVersion: [6, text], labels: [11, mapOf(word)] })],
  spec: [2, struct({ taints: [5, listOf(taint)] })],
});
