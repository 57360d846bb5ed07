// From images to a geometry with its evidence: search, measure, fit, and check.
import { anglesOf, linesOf } from '../../../model/calibrants/calibrants.ts';
import type { FittedField } from '../../../model/geometry/detector.ts';
import { withTilts } from '../../../model/geometry/fit2d.ts';
import type { Parameter } from '../../../model/geometry/geometry.ts';
import type { Poni } from '../../../model/geometry/poni.ts';
import { note, noticesOf, warning } from '../../../model/notice.ts';
import type { Calibrant } from '../../../model/recipe/calibrant.ts';
import type { CalibrationSettings } from '../../../model/recipe/geometry.ts';
import type { Fit } from '../../../model/summaries/fit.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import { angleErrorsOf } from './angle-errors.ts';
import { noticesOfFinding, noticesOfSplit, splitOf } from './assumptions.ts';
import {
  isShapeCertain,
  loneRingDoubts,
  misfitDoubts,
  misfitNotices,
  roundnessDoubts,
  vaguenessDoubts,
} from './checks.ts';
import { fitGeometry, fitModules, ringCountIn, type Solution } from './determined.ts';
import { leftOutOfRigid } from './field.ts';
import { followRings } from './follow-rings.ts';
import { absorbedBy, distortionObjections, wavelengthObjections, withAbsorbed } from './givens.ts';
import { locate } from './locate.ts';
import { misfitOf } from './misfit.ts';
import { offerOfField, straighten, type Straightened } from './refine-distortion.ts';
import { exposuresAfter } from './refine.ts';
import { fewestPoints, recognisedNotice, tooFewPoints, untrustworthy } from './refusals.ts';
import { evidenceFor } from './report.ts';
import type { RingImage } from './rings/probes.ts';
import { RingFinder } from './rings/ring-points.ts';
import { isLayered } from './search/absences.ts';
import type { Clues } from './search/beliefs.ts';
import { SearchGrid } from './search/grid.ts';
import { patternUnder } from './search/pattern.ts';
import { recogniseCalibrant } from './search/recognise.ts';
import type { Finding } from './search/search.ts';
import type { Doubt } from './search/verdict.ts';
import { strayLinesIn } from './stray-rings.ts';
import { withHiddenErrors } from './uncertainty.ts';
import type { Exposure } from './unknowns.ts';

export interface Task {
  /** All but the pose of the result. The values of the locked parameters are taken from it too. */
  template: Poni;
  /** Whether the template's pose is an earlier geometry's. */
  isPosed: boolean;
  /** The detector's modules, if it is known to have any. */
  boxes?: PixelBox[];
  /** Null is to be told from the rings. */
  calibrant: Calibrant | null;
  settings: Pick<
    CalibrationSettings,
    'locks' | 'removed' | 'excludedLines' | 'modules' | 'fixedModule' | 'acceptDoubts' | 'refineDistortion'
  >;
  clues: Clues;
  /** The result is that of the first, whose offset is 0. */
  images: { name: string; ringImage: RingImage; offset: number | null }[];
  onStage?: (done: number, total: number) => void;
}

export type FittedGeometry = Poni & { fit: Fit; field?: FittedField };

const isOfSpacing = ({ setting }: Doubt): boolean => setting === 'wavelength';

interface Located {
  finding: Finding;
  finder: RingFinder;
  exposure: Exposure;
}

/** `first` is the first image, once that has been found. */
async function locateImage(
  task: Task,
  calibrant: Calibrant,
  image: Task['images'][number],
  first?: Located,
): Promise<Located> {
  const { template, settings } = task;
  const { name, offset, ringImage } = image;
  const grid = new SearchGrid(ringImage, template);
  const moved = first && offset !== null && first.exposure.geometry.distance + offset;
  const clues: Clues = first
    ? { centres: [], picks: [], distances: moved ? [{ value: moved, from: 'user' }] : [] }
    : task.clues;
  const search = { grid, calibrant, clues, freesWavelength: !settings.locks.includes('wavelength') };
  const finding = await locate(search, task.isPosed && !first ? template : undefined);
  if (!finding && anglesOf(calibrant, template.wavelength ?? NaN).length === 0) {
    const text = `${calibrant.name} has no lines at a wavelength of ${Number(((template.wavelength ?? NaN) * 1e10).toPrecision(6))} Å.`;
    throw untrustworthy(name, [{ text, advice: 'Check that this is no energy.', setting: 'wavelength' }]);
  }
  if (!finding) {
    const advice =
      'Check that the image shows rings, and that no mask hides them. If they are faint, pick three points on one.';
    throw untrustworthy(name, [{ text: `No rings of ${calibrant.name} were found.`, advice, setting: 'picks' }]);
  }
  // Rings that are spaced wrongly are first followed, since a detector that is not flat does that too.
  if (finding.doubts.some((doubt) => !isOfSpacing(doubt)) && !settings.acceptDoubts)
    throw untrustworthy(name, finding.doubts, true);

  const { cone, lines, wavelength } = finding.best;
  const last = Math.max(...lines.values());
  // Beyond the last of such a calibrant's orders, a ring near a line is one of its other lines.
  const faded = isLayered(calibrant) ? linesOf(calibrant).flatMap((_, line) => (line > last + 2 ? line : [])) : [];
  const exclusions = { removed: first ? [] : settings.removed, excludedLines: [...settings.excludedLines, ...faded] };
  const finder = new RingFinder(ringImage, calibrant, exclusions, finding.pattern.width);
  const reach = 1.25 * (anglesOf(calibrant, wavelength)[last] ?? Math.PI);
  const geometry = await followRings(finder, { ...grid.geometryOf(cone), wavelength }, reach);
  const points = await finder.find(geometry, 'fine');
  if (points.length < fewestPoints) throw untrustworthy(name, [tooFewPoints(points.length)]);
  return { finding, finder, exposure: { geometry, offset, points } };
}

/** The tilts turn about the beam's spot, so that the fit starts with its rings nearly in place. */
function withLockedValues(exposures: Exposure[], template: Poni, locks: readonly Parameter[]): Exposure[] {
  return exposures.map((exposure, index) => {
    const valueOf = (name: 'rot1' | 'rot2'): number => (locks.includes(name) ? template : exposure.geometry)[name];
    const locked = index === 0 ? Object.fromEntries(locks.map((name) => [name, template[name]])) : {};
    return { ...exposure, geometry: { ...withTilts(exposure.geometry, valueOf('rot1'), valueOf('rot2')), ...locked } };
  });
}

async function recognised(
  { template, clues, settings }: Task,
  { name, ringImage }: Task['images'][number],
): Promise<Calibrant> {
  const freesWavelength = !settings.locks.includes('wavelength');
  const choice = await recogniseCalibrant({ grid: new SearchGrid(ringImage, template), clues, freesWavelength });
  if ('advice' in choice) throw untrustworthy(name, [choice]);
  return choice;
}

export async function solve(task: Task): Promise<FittedGeometry> {
  const { template, settings, images, onStage } = task;
  const { locks, modules } = settings;
  const [main] = images;
  if (!main) throw new Error('A calibration needs an image.');
  const { name } = main;
  const calibrant = task.calibrant ?? (await recognised(task, main));

  const located: Located[] = [];
  for (const image of images) {
    located.push(await locateImage(task, calibrant, image, located[0]));
    onStage?.(located.length, images.length + 1);
  }
  // An unlisted doublet leaves the spacings as uncertain as a poorly known cell does.
  const split = Math.max(...located.map(({ finding, finder }) => splitOf(finding) || (finder.split ?? 0)));
  const cellUncertainty = Math.hypot(calibrant.cellUncertainty ?? 0, split / 3);
  const grid = { ...main.ringImage, boxes: template.modules ?? task.boxes, cellUncertainty, split };
  let exposures = located.map(({ exposure }) => exposure);
  const fit = (from: Exposure[], held: readonly Parameter[]): Solution => {
    const plain = fitGeometry(grid, from, held, template);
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
    exposures = exposuresAfter(fitGeometry(grid, exposures, judgedLocks, template), exposures);
    for (const [index, exposure] of exposures.entries())
      exposure.points = (await located[index]?.finder.find(exposure.geometry, 'fine')) ?? [];
  }
  let judged = fit(exposures, judgedLocks);
  for (let strays = strayLinesIn(judged); strays.length > 0; strays = strayLinesIn(judged)) {
    exposures = exposures.map((each) => ({
      ...each,
      points: each.points.filter(({ line }) => !strays.includes(line)),
    }));
    judged = fit(exposures, judgedLocks);
  }
  const finders = located.map(({ finder }) => finder);
  const straightened = (solution: Solution): Promise<Straightened | undefined> =>
    settings.refineDistortion ? straighten(grid, solution, finders, grid.signal) : Promise.resolve(undefined);
  // No field can save a geometry that the search doubts, and it would hide the cause.
  const isLost = !settings.acceptDoubts && located.some(({ finding }) => finding.doubts.length > 0);
  let straight = isLost ? undefined : await straightened(judged);
  const seen = located[0]?.finding;
  const fitted = new SearchGrid({ ...grid, ...straight?.grid }, template);
  const pattern =
    seen && isShapeCertain(seen) ? seen.pattern : await patternUnder(fitted, judged.geometries[0] ?? template);
  const warped = roundnessDoubts(pattern);
  const ofSearch = located
    .flatMap(({ finding }) => finding.doubts)
    .filter((doubt) => warped.length === 0 || !isOfSpacing(doubt));
  const doubts = [...warped, ...ofSearch, ...misfitDoubts(pattern, straight ?? judged), ...vaguenessDoubts(judged)];
  const ofWavelength =
    doubts.length === 0
      ? wavelengthObjections(grid, judged, exposures, task.clues, task.calibrant ? undefined : calibrant)
      : undefined;
  doubts.push(...(ofWavelength?.doubts ?? []));
  const assumesTilts = isOneRing && judged.held.length > locks.length && !task.isPosed && task.clues.picks.length === 0;
  if (assumesTilts) doubts.push(...loneRingDoubts(judged));
  if (doubts.length > 0 && !settings.acceptDoubts) throw untrustworthy(name, doubts, true);

  const notices = [
    ...(task.calibrant ? [] : [recognisedNotice(calibrant)]),
    ...noticesOf(located.flatMap(({ finding }) => noticesOfFinding(finding, isOneRing))),
    ...noticesOfSplit(split),
    ...(ofWavelength?.notices ?? []),
    ...misfitNotices(straight ?? judged),
  ];
  let solution = judged;
  if (judgedLocks.length < locks.length) {
    const posed = exposuresAfter(judged, exposures).map((exposure) => ({
      ...exposure,
      geometry: { ...exposure.geometry, modules: template.modules },
    }));
    solution = fit(withLockedValues(posed, template, locks), locks);
    straight = await straightened(solution);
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
  const rigid = leftOutOfRigid(solution);
  if (!straight) notices.push(...distortionObjections(grid, solution, exposures, rigid));
  if (!settings.refineDistortion) notices.push(...(await offerOfField(grid, solution, rigid)));
  else if (!straight)
    notices.push(
      note('parameter-held', 'No distortion is kept: none predicts the rings better than the geometry alone.'),
    );
  const shown = evidenceFor(solution, grid.shape, calibrant, notices, straight?.points);
  const evidence = {
    ...shown,
    sigma: withAbsorbed(shown.sigma, geometry),
    ...(Number.isFinite(rigid.microstrain) && { microstrain: (straight ?? rigid).microstrain }),
    ...(straight && { rigidMicrostrain: rigid.microstrain }),
    angleSigma: straight
      ? // The field makes up for whatever the pose has absorbed.
        angleErrorsOf(
          grid,
          { ...solution, covariance: withHiddenErrors(grid, solution, solution.covariance) },
          straight.pixels,
        )
      : angleErrorsOf(grid, solution.whole, misfitOf(solution)),
  };
  if (!Object.values(evidence.sigma).every(Number.isFinite))
    throw untrustworthy(name, [{ text: 'The rings do not determine it.', advice: 'Lock what is known.' }]);
  onStage?.(images.length + 1, images.length + 1);
  return {
    ...geometry,
    ...(straight && { field: straight.field, absorbedSigma: absorbedBy(evidence, geometry) }),
    fit: { ...evidence, doubts: doubts.map(({ text }) => text) },
  };
}
