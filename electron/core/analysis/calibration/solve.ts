// From images to a geometry with its evidence: search, measure, fit, and check.
import { FiducialError } from '../../../model/errors.ts';
import { withTilts } from '../../../model/geometry/fit2d.ts';
import type { Parameter } from '../../../model/geometry/geometry.ts';
import type { Poni } from '../../../model/geometry/poni.ts';
import { warning } from '../../../model/notice.ts';
import type { Calibrant } from '../../../model/recipe/calibrant.ts';
import type { CalibrationSettings } from '../../../model/recipe/geometry.ts';
import type { Fit } from '../../../model/summaries/fit.ts';
import { objectionsTo } from './checks.ts';
import { fitGeometry, fitModules, ringCountIn, type Solution } from './determined.ts';
import { followRings, fromEarlierGeometry } from './follow-rings.ts';
import { misfitOf } from './misfit.ts';
import { exposuresAfter } from './refine.ts';
import { evidenceFor } from './report.ts';
import type { RingImage } from './rings/probes.ts';
import { RingFinder } from './rings/ring-points.ts';
import { searchGeometry, type Clues, type Finding } from './search/search.ts';
import type { Exposure } from './unknowns.ts';

export interface Task {
  /** All but the pose of the result. The values of the locked parameters are taken from it too. */
  template: Poni;
  /** Whether the template's pose is an earlier geometry's. */
  isPosed: boolean;
  calibrant: Calibrant;
  settings: Pick<
    CalibrationSettings,
    'locks' | 'removed' | 'excludedLines' | 'modules' | 'fixedModule' | 'acceptDoubts'
  >;
  clues: Clues;
  /** The result is that of the first, whose offset is 0. */
  images: { name: string; ringImage: RingImage; offset: number | null }[];
  onStage?: (done: number, total: number) => void;
}

export type FittedGeometry = Poni & { fit: Fit };

const advice = 'Check the calibrant and the wavelength, give a rough distance, or pick a ring by hand.';

/** With `canBeAccepted`, the failure lists the doubts, for which the user may still ask for the geometry. */
function untrustworthy(name: string, doubts: string[], canBeAccepted = false): FiducialError {
  const notices = canBeAccepted ? doubts.map((doubt) => warning('doubtful', doubt)) : undefined;
  return new FiducialError('untrustworthy', `${name}: no trustworthy geometry. ${doubts.join(' ')} ${advice}`, {
    file: name,
    notices,
  });
}

async function locate(task: Task, finder: RingFinder, index: number, first: Poni | undefined): Promise<Finding> {
  const { template, calibrant, settings } = task;
  const { name = '', offset = null } = task.images[index] ?? {};
  const clues: Clues = first
    ? {
        centres: [],
        picks: [],
        distance: offset === null ? undefined : { value: first.distance + offset, from: 'user' },
      }
    : task.clues;
  const found =
    (await searchGeometry(finder.ringImage, template, calibrant, clues)) ??
    (task.isPosed && !first ? await fromEarlierGeometry(finder, template) : undefined);
  if (!found) throw untrustworthy(name, [`No rings of ${calibrant.name} were found.`]);
  if (found.doubts.length > 0 && !settings.acceptDoubts) throw untrustworthy(name, found.doubts, true);
  return { ...found, geometry: await followRings(finder, found) };
}

/** The tilts turn about the beam's spot, so that the fit starts with its rings nearly in place. */
function withLockedValues(exposures: Exposure[], template: Poni, locks: readonly Parameter[]): Exposure[] {
  return exposures.map((exposure, index) => {
    const valueOf = (name: 'rot1' | 'rot2'): number => (locks.includes(name) ? template : exposure.geometry)[name];
    const locked = index === 0 ? Object.fromEntries(locks.map((name) => [name, template[name]])) : {};
    return { ...exposure, geometry: { ...withTilts(exposure.geometry, valueOf('rot1'), valueOf('rot2')), ...locked } };
  });
}

export async function solve(task: Task): Promise<FittedGeometry> {
  const { template, calibrant, settings, images, onStage } = task;
  const { locks, modules } = settings;
  const finders = images.map(
    ({ ringImage }, index) =>
      new RingFinder(ringImage, calibrant, index === 0 ? settings : { ...settings, removed: [] }),
  );
  const [main] = images;
  if (!main) throw new Error('A calibration needs an image.');
  const { ringImage: grid, name } = main;

  let exposures: Exposure[] = [];
  const doubts: string[] = [];
  for (const [index, finder] of finders.entries()) {
    const found = await locate(task, finder, index, exposures[0]?.geometry);
    exposures.push({
      geometry: found.geometry,
      offset: images[index]?.offset ?? null,
      points: await finder.find(found.geometry, 'fine'),
    });
    doubts.push(...found.doubts);
    onStage?.(index + 1, images.length + 1);
  }
  const fit = (from: Exposure[], held: readonly Parameter[]): Solution => {
    const plain = fitGeometry(grid, from, held);
    return modules === 'none' ? plain : fitModules(grid, from, plain, settings);
  };

  // The data are judged with the pose free, so that a lock can neither hide a wrong indexing nor be taken for one.
  const isOneRing = ringCountIn(exposures) === 1;
  const judgedLocks = locks.filter(
    (parameter) =>
      isOneRing || parameter === 'wavelength' || (parameter === 'distance' && !locks.includes('wavelength')),
  );
  exposures = withLockedValues(exposures, template, judgedLocks);
  if (!locks.includes('wavelength')) {
    // The rings were looked for at the wavelength that was given, and the outer ones may have been missed.
    exposures = exposuresAfter(fitGeometry(grid, exposures, judgedLocks), exposures);
    for (const [index, exposure] of exposures.entries())
      exposure.points = (await finders[index]?.find(exposure.geometry, 'fine')) ?? [];
  }
  const judged = fit(exposures, judgedLocks);
  const objections = objectionsTo(
    grid,
    exposures,
    judged,
    isOneRing && judged.held.length > locks.length && task.clues.picks.length === 0,
  );
  doubts.push(...objections.doubts);
  if (doubts.length > 0 && !settings.acceptDoubts) throw untrustworthy(name, doubts, true);

  const notices = [...objections.notices];
  let solution = judged;
  if (judgedLocks.length < locks.length) {
    const posed = exposuresAfter(judged, exposures).map((exposure) => ({
      ...exposure,
      geometry: { ...exposure.geometry, modules: template.modules },
    }));
    solution = fit(withLockedValues(posed, template, locks), locks);
    const [free, locked] = [misfitOf(judged), misfitOf(solution)];
    if (locked > 1.5 * free + 0.05) {
      notices.push(
        warning(
          'misfit',
          `The locked values contradict the rings, which lie ${locked.toFixed(2)} pixels off with them and ${free.toFixed(2)} without.`,
        ),
      );
    }
  }
  const [geometry = template] = solution.geometries;
  const evidence = evidenceFor(solution, grid.shape, calibrant, notices);
  if (!Object.values(evidence.sigma).every(Number.isFinite))
    throw untrustworthy(name, ['The rings do not determine it.']);
  onStage?.(images.length + 1, images.length + 1);
  return { ...geometry, fit: { ...evidence, doubts } };
}
