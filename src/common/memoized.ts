interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

export function memoized<Key, Value>(cache: Cache<Key, NoInfer<Value>>, key: Key, make: (key: Key) => Value): Value {
  let value = cache.get(key);
  if (value === undefined) cache.set(key, (value = make(key)));
  return value;
}
