// Once the rings' shape is known, features too sparse to be traced stand out by lying at one angle.
import { meanOf } from '../../../base/numbers.ts';
import { arcOf, type Arc } from './arc.ts';
import type { Cone } from './cone.ts';
import type { Family } from './families.ts';
import { apart, type Feature, type Spot } from './features.ts';

// In pixels of the binned image.
const halfWidth = 0.9;
const surroundings = 4 * halfWidth;
const fewestFeatures = 7;

function arcAround(cone: Cone, members: Feature[], scale: number): Arc | undefined {
  const level = meanOf(members, (member) => cone.levelAt(member));
  const measure = (point: Spot): { distance: number; normalX: number; normalY: number } => {
    const [alongX, alongY, own] = [
      cone.levelAt({ ...point, x: point.x + 0.01 }),
      cone.levelAt({ ...point, y: point.y + 0.01 }),
      cone.levelAt(point),
    ];
    const { slope } = cone;
    return {
      distance: (own - level) / slope,
      normalX: (100 * (alongX - own)) / slope,
      normalY: (100 * (alongY - own)) / slope,
    };
  };
  return arcOf(members, scale, measure, 0.5 / meanOf(members, (member) => apart(member, cone)), cone);
}

/** Arcs at angles where the family has none. */
export function harvestArcs({ cone, rings }: Family, levels: readonly Feature[][]): Arc[] {
  const known = rings.map(([arc]) => ({ level: cone.levelOf(arc).level, scale: arc.scale }));
  return levels.flatMap((features, binning) => {
    const scale = 2 ** binning;
    const sorted = features
      .map((feature) => ({ feature, level: cone.levelAt(feature), slope: cone.slope }))
      .sort((a, b) => a.level - b.level);
    const near = (index: number, reach: number): typeof sorted => {
      const { level = 0, slope = 0 } = sorted[index] ?? {};
      let [first, last] = [index, index];
      while ((sorted[first - 1]?.level ?? -Infinity) > level - reach * scale * slope) first--;
      while ((sorted[last + 1]?.level ?? Infinity) < level + reach * scale * slope) last++;
      return sorted.slice(first, last + 1);
    };
    const crowds = sorted
      .map((entry, index) => ({ ...entry, index, count: near(index, halfWidth).length }))
      .sort((a, b) => b.count - a.count);
    return crowds.flatMap(({ level, slope, index, count }) => {
      if (
        count < fewestFeatures ||
        known.some((ring) => Math.abs(ring.level - level) < 3 * slope * Math.max(scale, ring.scale))
      )
        return [];
      const byChance = (near(index, surroundings).length - count + 1) / 3;
      if (count < byChance + 5 * Math.sqrt(byChance)) return [];
      known.push({ level, scale });
      return (
        arcAround(
          cone,
          near(index, halfWidth).map(({ feature }) => feature),
          scale,
        ) ?? []
      );
    });
  });
}
