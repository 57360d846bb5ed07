import { setImmediate } from 'node:timers/promises';
import { anglesOf } from '../../../../model/calibrants/calibrants.ts';
import type { Poni } from '../../../../model/geometry/poni.ts';
import type { Point } from '../../../../model/recipe.ts';
import type { Calibrant } from '../../../../model/recipe/calibrant.ts';
import type { CalibrationSettings } from '../../../../model/recipe/geometry.ts';
import { native } from '../../../base/native/addon.ts';
import { runNative } from '../../../base/native/run-native.ts';
import { middleOf } from '../../../base/numbers.ts';
import type { RingImage } from '../rings/probes.ts';
import { betterCalibrant, doubtsAbout, ringCountOf } from './doubts.ts';
import { findFamilies, type Family, type Hints } from './families.ts';
import { featuresFrom, type Feature } from './features.ts';
import { SearchGrid } from './grid.ts';
import { harvestArcs } from './harvest.ts';
import { indexFamily, type Indexing } from './indexing.ts';
import { agreesWithPicks, coneThrough } from './picks.ts';
import { rankIndexings, type Candidate } from './rivals.ts';
import { traceArcs } from './tracing.ts';

/** What is known beforehand. None of it is needed, and only the picks are binding. */
export interface Clues {
  /** In metres. */
  distance?: { value: number; from: 'user' | 'header' };
  centres: Point[];
  picks: CalibrationSettings['picks'];
}

export interface Finding {
  /** Good to a pixel or so. */
  geometry: Poni;
  /** The 2θ up to which it is. */
  reach: number;
  /** Reasons not to trust it. */
  doubts: string[];
}

/** A header is precise when it is right, but it is often wrong. */
const beliefs = { user: { spread: 0.12, weight: 5 }, header: { spread: 0.05, weight: 2 } };

const usualSignificance = 4.2;
/** Each is slower than the one before. The last is for rings whose significance is below `faintest`. */
const attempts = [
  { leastSignificance: usualSignificance, isThorough: false },
  { leastSignificance: usualSignificance, isThorough: true },
  { leastSignificance: 2.8, isThorough: true },
];
const faintest = 7;
const harvests = 2;

function familiesIn(levels: Feature[][], hints: Hints, isThorough: boolean): Family[] {
  let arcs = traceArcs(levels, isThorough);
  let families = findFamilies(arcs, hints);
  for (let round = 0; isThorough && round < harvests; round++) {
    const more = families[0] ? harvestArcs(families[0], levels) : [];
    if (more.length === 0) break;
    arcs = [...arcs, ...more].sort((a, b) => b.weight - a.weight);
    families = findFamilies(arcs, hints);
  }
  return families;
}

/** Finds the rings and their lines. Undefined if nothing looks like rings of the calibrant. */
export async function searchGeometry(
  ringImage: RingImage,
  template: Poni,
  calibrant: Calibrant,
  clues: Clues,
): Promise<Finding | undefined> {
  const grid = new SearchGrid(ringImage, template);
  const [rows, columns] = ringImage.shape;
  const angles = anglesOf(calibrant, template.wavelength ?? NaN);
  const belief = clues.distance && {
    ...beliefs[clues.distance.from],
    distance: clues.distance.value / template.pixel1,
  };
  const hints = { distance: belief?.distance ?? Math.max(rows, columns), centres: clues.centres.map(grid.spotOf) };
  const picks = clues.picks.map((pick) => ({ ...grid.spotOf(pick), line: pick.line }));
  let verdict: { best: Candidate; doubts: string[]; isOdd: boolean } | undefined;
  for (const { leastSignificance, isThorough } of attempts) {
    const found = await runNative(
      native.findRingFeatures,
      { image: ringImage.image, rows, columns, leastSignificance },
      ringImage,
    );
    const levels = found.map((numbers, level) => featuresFrom(numbers, 2 ** level, grid.spotOf));
    const indexings: Indexing[] = [];
    for (const family of familiesIn(levels, hints, isThorough)) {
      // Lets the engine serve the viewer, and hear of a cancellation.
      await setImmediate();
      indexings.push(...indexFamily(family, angles).filter(({ cone }) => agreesWithPicks(cone, picks, angles)));
    }
    const [best, ...rivals] = await rankIndexings(grid, calibrant, indexings, belief);
    if (!best) continue;
    const next = { best, ...doubtsAbout(grid, calibrant, best, rivals, picks.length > 0) };
    // What the faintest features cannot confirm is noise.
    if (leastSignificance < usualSignificance && next.doubts.length > 0) break;
    // Further rings overturn a sound verdict only with a better indexing.
    if (verdict?.doubts.length === 0 && next.doubts.length > 0 && best.score < verdict.best.score) break;
    verdict = next;
    const isSettled = verdict.doubts.length === 0 && (isThorough || ringCountOf(best) >= 4);
    if (isSettled || (isThorough && middleOf(best.family.rings, ([arc]) => arc.significance) > faintest)) break;
  }

  const better = verdict?.isOdd && betterCalibrant(verdict.best, calibrant, template.wavelength ?? NaN);
  if (better) verdict?.doubts.unshift(`The rings fit ${better} better than ${calibrant.name}.`);

  const reachOf = (lines: Iterable<number>): number => 1.25 * (angles[Math.max(...lines)] ?? Math.PI);
  if (verdict)
    return {
      geometry: grid.geometryOf(verdict.best.cone),
      reach: reachOf(verdict.best.lines.values()),
      doubts: verdict.doubts,
    };
  const picked = coneThrough(picks, angles, hints.centres[0]);
  return picked && { geometry: grid.geometryOf(picked), reach: reachOf(picks.map(({ line }) => line)), doubts: [] };
}
