export function hasSameFields<T extends object>(a: T, b: T | undefined): boolean {
  return b !== undefined && (Object.keys({ ...a, ...b }) as (keyof T)[]).every((key) => a[key] === b[key]);
}
