export function entryIn<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  const value = map.get(key) ?? create();
  if (!map.has(key)) map.set(key, value);
  return value;
}
