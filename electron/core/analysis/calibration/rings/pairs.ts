// Lines that are double though the calibrant lists them as single, as under a tube whose doublet nobody named. Inner
// rings are then read at their centre of gravity and outer ones at one part, which a tilt makes up for.
import type { Placement } from '../../../base/native/geometry.ts';
import { leastBy, middleOf, range } from '../../../base/numbers.ts';
import { probeAt, readProbes, showsRing, type Reading, type RingImage } from './probes.ts';

/** Where the readings were taken. */
interface Sight {
  ringImage: RingImage;
  placement: Placement;
  angles: readonly number[];
}

/** A second peak beside a reading. `split` is the strain between the two. */
interface Pair {
  reading: Reading;
  split: number;
}

const sampleSize = 160;
const widestSplit = 0.015;
/** In σ. Closer parts read as one peak, at their centre of gravity. */
export const resolvedWidths = 2.7;
const faintestShare = 0.25;
/** Of a split, within which another is the same. */
const tolerance = 0.15;

/** How many pixels a strain of 1 moves a ring. */
const pixelsByStrain = ({ line, gradient }: Reading['station'], angles: readonly number[]): number =>
  (2 * Math.tan((angles[line] ?? 0) / 2)) / gradient;

/** Looks for a second peak at each of the `gapsOf` a reading, in pixels outwards, where no listed line is. */
async function pairsAt(sight: Sight, readings: Reading[], gapsOf: (reading: Reading) => number[]): Promise<Pair[]> {
  const { ringImage, placement, angles } = sight;
  const looks = readings.flatMap((reading) => gapsOf(reading).map((gap) => ({ reading, gap })));
  // Each look has three lines of its own: the place that it tries, between whatever lies next to it.
  const lines: number[] = [];
  const probes = looks.flatMap(({ reading: { station, offset, width }, gap }, look) => {
    const angleAt = (pixels: number): number => (angles[station.line] ?? 0) + pixels * station.gradient;
    const listed = (angles[station.line + Math.sign(gap)] ?? Infinity * gap) + offset * station.gradient;
    const [own, tried] = [angleAt(offset), angleAt(offset + gap)];
    const three = gap > 0 ? [own, tried, listed] : [listed, tried, own];
    lines.push(...three);
    if (Math.abs(gap) * station.gradient > 0.5 * Math.abs(listed - own)) return [];
    const [row, column] = [
      station.row + (offset + gap) * station.normalRow,
      station.column + (offset + gap) * station.normalColumn,
    ];
    const probe = probeAt({ ...station, row, column, line: 1 }, three, width);
    return { ...probe, station: { ...probe.station, line: 3 * look + 1 } };
  });
  const found = (await readProbes(ringImage, placement, lines, probes)).filter(showsRing);
  return found.flatMap(({ station, offset, height, width }) => {
    const look = looks[(station.line - 1) / 3];
    if (!look) return [];
    const { reading, gap } = look;
    const isAlike = Math.abs(Math.log(width / reading.width)) < 0.5;
    if (!isAlike || Math.min(height, reading.height) < faintestShare * Math.max(height, reading.height)) return [];
    return { reading, split: Math.abs(gap + offset) / pixelsByStrain(reading.station, angles) };
  });
}

const isResolved = (reading: Reading, split: number, angles: readonly number[]): boolean =>
  split * pixelsByStrain(reading.station, angles) > resolvedWidths * reading.width;

/** The strain between the parts of every line, or 0 if the lines are single. */
export async function splitOfLines(sight: Sight, readings: Reading[]): Promise<number> {
  const wide = readings.filter((reading) => isResolved(reading, widestSplit, sight.angles));
  const sample = wide.filter((_, index) => index % Math.ceil(wide.length / sampleSize) === 0);
  const pairs = await pairsAt(sight, sample, ({ station, width }) => {
    const reach = widestSplit * pixelsByStrain(station, sight.angles);
    const gaps = range(8).map((step) => (resolvedWidths + 0.5 + 2.5 * step) * width);
    return gaps.filter((gap) => gap < reach).flatMap((gap) => [-gap, gap]);
  });
  const pairsLike = (split: number): Pair[] => pairs.filter((pair) => Math.abs(pair.split / split - 1) < tolerance);
  const commonest = leastBy(pairs, ({ split }) => -pairsLike(split).length);
  const agreeing = commonest ? pairsLike(commonest.split) : [];
  const split = middleOf(agreeing, (pair) => pair.split);
  const paired = new Set(agreeing.map(({ reading }) => reading));
  const resolved = sample.filter((reading) => isResolved(reading, split, sight.angles));
  // Grains lie at any distance from each other, and a foreign ring lies beside one line only.
  const isDoublet =
    paired.size >= Math.max(3, 0.05 * resolved.length) &&
    agreeing.length > 0.5 * pairs.length &&
    new Set([...paired].map(({ station }) => station.line)).size > 1;
  return isDoublet ? split : 0;
}
