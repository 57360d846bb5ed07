/** A limit or threshold that the user can move. */
export interface Handle {
  label: string;
  value: number;
  /** The side of it that is dimmed, as what a threshold rejects. */
  rejects?: 'below' | 'above';
  set: (value: number) => void;
}

const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));

/** Bins are drawn equally wide whatever their edges, so logarithmic edges give a logarithmic axis. */
export function valueAtShare(edges: ArrayLike<number>, share: number): number {
  const at = clamp(share, 0, 1) * (edges.length - 1);
  const bin = Math.min(Math.floor(at), edges.length - 2);
  const [from = 0, to = from] = [edges[bin], edges[bin + 1]];
  return from + (at - bin) * (to - from);
}

export function shareOfValue(edges: ArrayLike<number>, value: number): number {
  let bin = 0;
  while (bin < edges.length - 2 && value >= (edges[bin + 1] ?? Infinity)) bin++;
  const [from = 0, to = from] = [edges[bin], edges[bin + 1]];
  return clamp((bin + (to > from ? (value - from) / (to - from) : 0)) / Math.max(1, edges.length - 1), 0, 1);
}

/** The value at a place, with no more digits than the pointer can mean. */
export function roundValueAtShare(edges: ArrayLike<number>, share: number): number {
  const grain = valueAtShare(edges, share + 0.002) - valueAtShare(edges, share - 0.002);
  const step = 10 ** Math.floor(Math.log10(grain));
  const value = valueAtShare(edges, share);
  return step > 0 ? Number((Math.round(value / step) * step).toPrecision(12)) : value;
}

/** Round values near these places along the axis. */
export function ticksNear(edges: ArrayLike<number>, shares: number[]): { value: number; share: number }[] {
  const values = shares.map((share) => {
    const leeway = valueAtShare(edges, share + 0.03) - valueAtShare(edges, share - 0.03);
    const decade = 10 ** Math.floor(Math.log10(leeway));
    const step = leeway >= 5 * decade ? 5 * decade : decade;
    return Number((Math.round(valueAtShare(edges, share) / step) * step).toPrecision(12));
  });
  return [...new Set(values)].filter(Number.isFinite).map((value) => ({ value, share: shareOfValue(edges, value) }));
}

/** An SVG path in a unit square. Heights are logarithmic, so that a single outlier shows. */
export function barsPath(counts: ArrayLike<number>, vertical: boolean): string {
  const heights = Array.from(counts, (count) => Math.log1p(count));
  const tallest = Math.max(1e-9, ...heights);
  const corner = (bin: number, height: number): string => {
    const along = bin / heights.length;
    return vertical ? `${height / tallest},${1 - along}` : `${along},${1 - height / tallest}`;
  };
  const steps = heights.map((height, bin) => `L${corner(bin, height)}L${corner(bin + 1, height)}`);
  return `M${corner(0, 0)}${steps.join('')}L${corner(heights.length || 1, 0)}Z`;
}
