export const scales = ['linear', 'sqrt', 'log'] as const;
export type Scale = (typeof scales)[number];

/**
 * The ratio that the logarithmic scale spans. With a positive lower limit it is the limits' own, as on any logarithmic
 * axis. Otherwise the scale is that of log(1 + counts above the lower limit), over two decades at least.
 */
function logarithmicSpan(low: number, high: number): number {
  const widest = Math.min(1e5, Math.max(100, high - low));
  return low > 0 && high > low ? Math.min(widest, high / low) : widest;
}

/** From a value's share of the way between the limits to its place along the colour map. */
export function colourPlace(scale: Scale, [low, high]: [number, number]): (share: number) => number {
  if (scale === 'linear') return (share) => share;
  if (scale === 'sqrt') return Math.sqrt;
  const span = logarithmicSpan(low, high);
  return (share) => Math.log1p(share * (span - 1)) / Math.log(span);
}
