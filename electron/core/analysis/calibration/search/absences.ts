// What the positions of rings cannot tell about an indexing: the lines that should show and do not.
import { anglesOf, showsEveryLine } from '../../../../model/calibrants/calibrants.ts';
import type { Calibrant } from '../../../../model/recipe/calibrant.ts';
import { groupsOf, leastBy, middleOf, range, sumOf } from '../../../base/numbers.ts';
import { placementOfPoni } from '../../../instrument/placement/placement.ts';
import { hasRoom, probeAt, readProbes, showsRing, stationsOn, type Reading } from '../rings/probes.ts';
import type { SearchGrid } from './grid.ts';
import type { Indexing } from './indexing.ts';

export interface Absences {
  /** The logarithm of how much less likely they make the indexing. */
  cost: number;
  /** Lines between its rings that do not show, out of `expected` that were seen or looked for. */
  missing: number[];
  expected: number;
  /** Whether the line after its last ring is on the detector, and does not show. */
  endsEarly: boolean;
}

const mostLinesProbed = 10;
const probeLength = 60;
/** For a line that is on the detector but shadowed, masked, or too close to others to be seen. */
const hiddenCost = 0.3;
const mostInnerCost = 10;

export const costOfMissing = (calibrant: Calibrant): number => (showsEveryLine(calibrant) ? 1.5 : 0.4);
/** For a line inside the first ring, where the detector is lit. Silver behenate's first order outshines all others. */
const costOfInner = (calibrant: Calibrant): number =>
  calibrant.name === 'AgBh' ? 7.5 : showsEveryLine(calibrant) ? 3 : 2;

const backgroundOf = (ring: readonly Reading[]): number => middleOf(ring, ({ background }) => background);

/** Behind a beamstop the background falls below that further out; elsewhere it rises towards the beam. */
function isLit(ring: readonly Reading[], furtherOut: number): boolean {
  const level = backgroundOf(ring);
  return furtherOut > 0 && level > furtherOut - 2 * middleOf(ring, ({ background }) => Math.abs(background - level));
}

/** Those on the detector, up to the one after the last ring. */
function unmatchedLines(grid: SearchGrid, angles: readonly number[], { cone, lines }: Indexing): number[] {
  const matched = new Set(lines.values());
  const [low, high] = grid.anglesOn(cone);
  const isOnDetector = (angle = 0): boolean => angle > low && angle < high;
  return range(Math.max(...matched) + 2).filter((line) => !matched.has(line) && isOnDetector(angles[line]));
}

/** The part of the cost that is known without a look at the image. */
export function leastCostOf(grid: SearchGrid, angles: readonly number[], indexing: Indexing): number {
  return hiddenCost * Math.max(0, unmatchedLines(grid, angles, indexing).length - mostLinesProbed - 1);
}

export async function absencesUnder(grid: SearchGrid, calibrant: Calibrant, indexing: Indexing): Promise<Absences> {
  const { cone, lines } = indexing;
  const { ringImage } = grid;
  const placement = placementOfPoni(grid.geometryOf(cone), ringImage.shape, ringImage.distortion);
  const angles = anglesOf(calibrant, grid.template.wavelength ?? NaN);
  const isRegular = showsEveryLine(calibrant);
  const matched = new Set(lines.values());
  const [first, last] = [Math.min(...matched), Math.max(...matched)];
  const width = 1.5 * (leastBy([...lines.keys()], ([{ weight }]) => -weight)?.[0].scale ?? 1);
  const read = (list: readonly number[], line: number): Promise<Reading[]> => {
    const probes = stationsOn(placement, list[line] ?? 0, line, probeLength).map((station) =>
      probeAt(station, list, width),
    );
    return readProbes(
      ringImage,
      placement,
      list,
      probes.filter((probe) => line === first || hasRoom(probe, 2.4)),
    );
  };
  const peaksIn = (ring: readonly Reading[]): Reading[] =>
    ring.filter((reading) => showsRing(reading) && Math.abs(reading.offset) < 1 + width);
  const strengthOf = (ring: readonly Reading[]): number => sumOf(peaksIn(ring), ({ height }) => height) / ring.length;

  const unmatched = unmatchedLines(grid, angles, indexing);
  const readings = await Promise.all(unmatched.slice(0, mostLinesProbed).map((line) => read(angles, line)));
  const rings = groupsOf(readings.flat(), ({ station }) => station.line).filter((ring) => ring.length >= 3);
  const hasInner = rings.some(([{ station }]) => station.line < first);
  const innermost = hasInner ? await read(angles, first) : [];
  const beyond = hasInner ? await read([1.3 * (angles[first] ?? 0)], 0) : [];
  // Either may be raised by a ring's flanks.
  const furtherOut = Math.min(...[innermost, beyond].filter(({ length }) => length > 0).map(backgroundOf));

  // The first lines of a calibrant are among its strongest, so a faint ripple will not do for one.
  const isFaint = (ring: Reading[], line: number): boolean =>
    isRegular && line < first && strengthOf(ring) < 0.1 * strengthOf(innermost);
  const absent = rings
    .map((ring) => ({ ring, line: ring[0].station.line }))
    .filter(({ ring, line }) => peaksIn(ring).length < Math.max(2, 0.1 * ring.length) || isFaint(ring, line));
  const missing = absent.map(({ line }) => line).filter((line) => line > first && line < last);
  // A little further in, since a beamstop's edge may run along the line.
  const within = await Promise.all(
    absent.filter(({ line }) => line < first).map(({ line }) => read([0.85 * (angles[line] ?? 0)], 0)),
  );
  const innerCost = sumOf(within, (ring) => (isLit(ring, furtherOut) ? costOfInner(calibrant) : hiddenCost));
  const unread = unmatched.filter((line) => line < last && !rings.some(([{ station }]) => station.line === line));
  const lastProbed = unmatched.length > mostLinesProbed ? (unmatched[mostLinesProbed] ?? last) : last;
  const accounted = [...matched, ...rings.map(([{ station }]) => station.line)];
  return {
    cost: Math.min(mostInnerCost, innerCost) + missing.length * costOfMissing(calibrant) + unread.length * hiddenCost,
    missing,
    expected: accounted.filter((line) => line >= first && line <= lastProbed).length,
    endsEarly: absent.some(({ line }) => line > last),
  };
}
