/**
 * Of the values that are not NaN; NaN if there are none. An even count gives the mean of the middle two, or with
 * `upper` the larger of them, which is always one of the values.
 */
export function medianOf(values: Iterable<number>, ofTwo: 'mean' | 'upper' = 'mean'): number {
  const sorted = Float64Array.from(values).sort();
  // Sorting puts NaN last.
  const count = sorted.findLastIndex((value) => !Number.isNaN(value)) + 1;
  const upper = sorted[count >> 1] ?? NaN;
  return ofTwo === 'upper' ? upper : ((sorted[(count - 1) >> 1] ?? NaN) + upper) / 2;
}
