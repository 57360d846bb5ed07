// Calibrates what no one flat fit can: free panels, pixels that are no even grid, and the frames of a scan together.
import { linesOf } from '../../../../model/calibrants/calibrants.ts';
import type { Geometry } from '../../../../model/geometry/geometry.ts';
import { atPositions } from '../../../../model/geometry/motions.ts';
import { note, noticesOf } from '../../../../model/notice.ts';
import type { Calibrant } from '../../../../model/recipe/calibrant.ts';
import type { Fitted } from '../../../../model/results/result.ts';
import type { Fit } from '../../../../model/summaries/fit.ts';
import { withSigma } from '../../../../model/text/uncertain.ts';
import { holds } from '../../../instrument/placement/positions.ts';
import { misfitNotices } from '../checks.ts';
import type { Grid } from '../refine.ts';
import { RingFinder } from '../rings/ring-points.ts';
import { isLayered, lastClearOrder } from '../search/absences.ts';
import { recogniseCalibrant } from '../search/recognise.ts';
import { fewestPoints, recognisedNotice, tooFewPoints, untrustworthy } from '../refusals.ts';
import { adjust, type Sighting } from './adjust.ts';
import { objectionsTo } from './doubts.ts';
import { flatLookAt } from './flat-look.ts';
import { fitDetermined, type JointSolution } from './hold.ts';
import { indexRings, type Indexed } from './index-rings.ts';
import { marksOf } from './marks.ts';
import { jointEvidence, sigmaOfUnknown } from './report.ts';
import { valueOf, withValues, type Rig, type Unknown } from './rig.ts';
import { narrowOf } from './shots.ts';
import type { JointTask } from './task.ts';
import { bodyUnknowns, lineUnknowns, sharedUnknowns } from './unknowns.ts';

const stages = 4;

async function recognised({ name, base, shots, clues }: JointTask): Promise<Calibrant> {
  const look = shots[0] && (await flatLookAt(base, shots[0], clues));
  const choice = look && (await recogniseCalibrant({ ...look, freesWavelength: false }));
  if (choice && !('advice' in choice)) return choice;
  throw untrustworthy(name, choice ? [choice] : []);
}

/** Beyond a layered calibrant's clear orders, a ring near a line is one of its other lines. */
const ownLinesOf = (calibrant: Calibrant): Rig['lines'] =>
  linesOf(calibrant)
    .map(({ spacing }, own) => ({ spacing, own }))
    .slice(0, isLayered(calibrant) ? lastClearOrder + 1 : undefined);

async function sightingsOf(
  { geometry, lines }: Rig,
  { shots, settings }: JointTask,
  name: string,
): Promise<Sighting[]> {
  const calibrant: Calibrant = { kind: 'list', name, lines: lines.map(({ spacing }) => ({ spacing, label: '' })) };
  const excludedLines = lines.flatMap(({ own }, line) => (settings.excludedLines.includes(own ?? -1) ? line : []));
  const sightings: Sighting[] = [];
  for (const [exposure, { ringImage, positions }] of shots.entries()) {
    const finder = new RingFinder(
      ringImage,
      calibrant,
      { removed: settings.removed, excludedLines },
      undefined,
      narrowOf(geometry, ringImage.shape, shots.length),
    );
    const here = atPositions(geometry, positions);
    await finder.find(here, 'coarse');
    for (const point of await finder.find(here, 'fine'))
      sightings.push({ exposure, point, module: geometry.detector.panels.findIndex((panel) => holds(panel, point)) });
  }
  return sightings;
}

function unknownsOf(
  { nominal, bodies }: Indexed,
  { modules }: JointTask['settings'],
  locks: JointTask['settings']['locks'],
): Unknown[] {
  return [...sharedUnknowns(nominal, locks), ...bodyUnknowns(nominal, bodies, modules)];
}

/** With the stage's readings for a ruler. Undefined where the rings do not determine it. */
function wavelengthByStage(
  solution: JointSolution,
  refit: (locks: JointTask['settings']['locks']) => JointSolution,
): Fit['wavelengthByStage'] {
  const { motions } = solution.rig.geometry.pose;
  if (motions.length !== 1 || motions[0]?.kind !== 'stage') return undefined;
  const freed = refit([]);
  const sigma = sigmaOfUnknown(freed, freed.whole, 'wavelength');
  return sigma > 0 && sigma < Infinity ? { value: freed.wavelength, sigma } : undefined;
}

function withLockedValues(rig: Rig, base: Geometry, { locks }: JointTask['settings']): Rig {
  const locked = locks.map((name) => ({ of: 'pose', name }) as const);
  return withValues(
    rig,
    locked,
    locked.map((each) => valueOf({ ...rig, geometry: base }, each)),
  );
}

export async function solveJointly(task: JointTask): Promise<Fitted> {
  const { name, base, shots, settings, onStage } = task;
  const calibrant = task.calibrant ?? (await recognised(task));
  const scene = { shots, ...(await marksOf(shots, base.detector, settings.removed)) };
  onStage?.(1, stages);
  const indexed = scene.marks.length > 0 ? await indexRings(task, calibrant, ownLinesOf(calibrant), scene) : undefined;
  if (!indexed) {
    const advice = 'Check that the frames show rings, and that no mask hides them. A rough distance helps.';
    throw untrustworthy(name, [
      { text: `No rings of ${calibrant.name} were found.`, advice, setting: 'roughDistance' },
    ]);
  }
  onStage?.(2, stages);

  const loosely = unknownsOf(indexed, settings, ['wavelength']);
  let { rig } = indexed;
  let sightings: Sighting[] = [];
  for (let pass = 0; pass < 2; pass++) {
    sightings = await sightingsOf(rig, task, calibrant.name);
    if (sightings.length < fewestPoints + loosely.length / 2)
      throw untrustworthy(name, [tooFewPoints(sightings.length)]);
    ({ rig } = adjust(rig, shots, sightings, [...loosely, ...lineUnknowns(rig)], 1));
  }
  onStage?.(3, stages);

  const { shape = [0, 0] } = shots[0]?.ringImage ?? {};
  const { panels } = base.detector;
  const grid: Grid = { shape, boxes: panels, cellUncertainty: calibrant.cellUncertainty, isScan: shots.length > 1 };
  const fitWith = (locks: JointTask['settings']['locks']): JointSolution => {
    const unknowns = [...unknownsOf(indexed, settings, locks), ...lineUnknowns(rig)];
    return fitDetermined(grid, withLockedValues(rig, base, { ...settings, locks }), shots, sightings, unknowns);
  };
  const solution = fitWith(settings.locks);
  const { doubts, notices } = objectionsTo({ task, calibrant: calibrant.name, scene, indexed, solution });
  if (doubts.length > 0 && !settings.acceptDoubts) throw untrustworthy(name, doubts, true);

  const evidence = jointEvidence(solution, shots, calibrant, indexed);
  const sigmas = [evidence, ...evidence.modules, ...(evidence.motions ?? [])].flatMap(({ sigma }) =>
    Object.values(sigma),
  );
  if (!sigmas.every(Number.isFinite))
    throw untrustworthy(name, [{ text: 'The rings do not determine it.', advice: 'Lock what is known.' }]);
  const byStage = settings.locks.includes('wavelength') ? wavelengthByStage(solution, fitWith) : undefined;
  const ofStage =
    byStage &&
    `If the stage's readings are right, the wavelength is ${withSigma(1e10 * byStage.value, 1e10 * byStage.sigma)} Å.`;
  onStage?.(stages, stages);
  return {
    geometry: solution.rig.geometry,
    fit: {
      ...evidence,
      ...(byStage && { wavelengthByStage: byStage }),
      doubts: doubts.map(({ text }) => text),
      notices: noticesOf(
        !task.calibrant && recognisedNotice(calibrant),
        notices,
        misfitNotices(solution).map((each) => (panels.length > 1 ? { ...each, setting: 'modules' as const } : each)),
        evidence.notices,
        ofStage !== undefined && note('motion-scale', ofStage),
      ),
    },
  };
}
