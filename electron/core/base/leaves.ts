/** A value's keys, numbers and typed arrays as one flat list, for a Memo to compare. */
export function leavesOf(value: unknown): unknown[] {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return [value];
  return Object.entries(value).flatMap(([key, member]) => [key, ...leavesOf(member)]);
}
