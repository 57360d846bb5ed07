import { groupsOf, leastBy, meanOf, middleOf, range, rmsOf } from '../../../base/numbers.ts';
import type { Conic } from './conic.ts';
import { apart, type Feature, type Spot } from './features.ts';

/** Part of one ring, or of something that looks like one. */
export interface Arc {
  /** A few points that stand for all, each good to `noise` pixels. */
  samples: Spot[];
  noise: number;
  /** The binning at which it showed. */
  scale: number;
  /** Of its features, typically. */
  significance: number;
  /** Grows with its length and its contrast. */
  weight: number;
  /** Undefined if it is too straight to tell. */
  centre: Spot | undefined;
}

const samplesInArc = 10;

/** What a curve, which need not be a conic, says of a point: its signed distance, and the normal there. */
type Measure = (point: Spot) => Pick<Conic, 'distance' | 'normalX' | 'normalY'>;

/** `bend` is half the curvature. Undefined for a straight line along the rows or the columns. */
export function arcOf(
  members: readonly Feature[],
  scale: number,
  measure: Measure,
  bend: number,
  centre: Spot,
): Arc | undefined {
  const measured = members.map((member) => {
    const { distance, normalX, normalY } = measure(member);
    return { x: member.x, y: member.y, distance, normalX, normalY, nearest: 0, gap: Infinity };
  });
  // Each pick is the member furthest from the earlier ones, and is moved by the mean residual of those nearest it.
  const picks = range(Math.min(samplesInArc, members.length)).flatMap((index) => {
    const pick = leastBy(measured, ({ gap }) => -Math.min(gap, 1e9));
    if (!pick) return [];
    for (const member of measured) {
      const gap = apart(member, pick);
      if (gap >= member.gap) continue;
      member.gap = gap;
      member.nearest = index;
    }
    return pick;
  });
  const means = groupsOf(measured, ({ nearest }) => nearest).map((group) => meanOf(group, ({ distance }) => distance));
  const samples = picks.map(({ x, y, distance, normalX, normalY }, index) => {
    const shift = (means[index] ?? 0) - distance;
    return { x: x + shift * normalX, y: y + shift * normalY };
  });
  const chord = Math.max(...samples.flatMap((a) => samples.map((b) => apart(a, b))));
  const noise = Math.max(0.1 + 0.1 * scale, 1.3 * rmsOf(means, (mean) => mean));
  const significance = middleOf(members, (member) => member.significance);
  const contrast = Math.min(significance - 2.5, 300) ** 0.7;
  const isBent = (Math.abs(bend) * chord * chord) / 4 > 4 * noise;
  const extent = (axis: 'x' | 'y'): number =>
    Math.max(...samples.map((s) => s[axis])) - Math.min(...samples.map((s) => s[axis]));
  // The borders of chips and modules.
  if (Math.min(extent('x'), extent('y')) < 4 * noise + 0.003 * chord) return undefined;
  return {
    samples,
    noise,
    scale,
    significance,
    weight: Math.sqrt(members.length * scale * chord * contrast),
    centre: isBent ? centre : undefined,
  };
}
