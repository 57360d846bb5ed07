// The difference between two plain values, as text. It keeps a step of undo as small as its edit.

type Path = string[];
/** Without a value, the key is taken away. */
type Change = [Path, unknown?];
type Holder = Record<string, unknown>;

/** Beyond this many changes in one list or object, it is written whole. */
const mostChanges = 64;

const isHolder = (value: unknown): value is Holder => typeof value === 'object' && value !== null;

function changesAt(path: Path, from: unknown, to: unknown): Change[] {
  if (Object.is(from, to)) return [];
  const whole: Change[] = [to === undefined ? [path] : [path, to]];
  if (!isHolder(from) || !isHolder(to) || Array.isArray(from) !== Array.isArray(to)) return whole;
  const keys = Array.isArray(to) ? ['length', ...Object.keys(to)] : Object.keys({ ...from, ...to });
  const changes: Change[] = [];
  for (const key of keys) {
    changes.push(...changesAt([...path, key], from[key], to[key]));
    if (changes.length > mostChanges && path.length > 2) return whole;
  }
  return changes;
}

export const changesBetween = (from: object, to: object): string => JSON.stringify(changesAt([], from, to));

function withChange(value: unknown, [key, ...rest]: Path, to: unknown): unknown {
  if (key === undefined) return to;
  const copy = (Array.isArray(value) ? [...(value as unknown[])] : { ...(value as Holder) }) as Holder;
  copy[key] = withChange(copy[key], rest, to);
  if (copy[key] === undefined) Reflect.deleteProperty(copy, key);
  return copy;
}

/** What the changes leave alone is shared with `from`. */
export function withChanges<Value extends object>(from: Value, changes: string): Value {
  return (JSON.parse(changes) as Change[]).reduce<unknown>(
    (value, [path, to]) => withChange(value, path, to),
    from,
  ) as Value;
}
