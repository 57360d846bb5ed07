// The evidence of a joint fit.
import type { Adjustment } from '../../../../model/geometry/detector.ts';
import { beamCentreOf } from '../../../../model/geometry/fit2d.ts';
import { parameters, type Geometry, type Parameter } from '../../../../model/geometry/geometry.ts';
import { atPositions, withoutMotions } from '../../../../model/geometry/motions.ts';
import { poniOf } from '../../../../model/geometry/poni.ts';
import { note, warning, type Notice } from '../../../../model/notice.ts';
import type { Shape } from '../../../../model/recipe.ts';
import type { Calibrant } from '../../../../model/recipe/calibrant.ts';
import type { Fit } from '../../../../model/summaries/fit.ts';
import { listed } from '../../../../model/text/words.ts';
import { clamp, groupsOf, leastBy, norm, range } from '../../../base/numbers.ts';
import { beamOf } from '../../../instrument/placement/guides.ts';
import { leftOutOfRigid } from '../field.ts';
import { misfitOf } from '../misfit.ts';
import { isOutlier, responseTo, sigmaAt, strainSlopeIn, type LinearFit, type Row } from '../refine.ts';
import { residualsIn, ringsIn } from '../report.ts';
import { lineAnglesOf } from './adjust.ts';
import type { JointSolution } from './hold.ts';
import { everyFew } from './marks.ts';
import { movedBy, placementFor, type Body, type Shot, type Unknown } from './rig.ts';

type Which = Parameter | ((unknown: Unknown) => boolean);

const bandCount = 5;
const fewestPoints = 10;

const testOf = (which: Which): ((unknown: Unknown) => boolean) =>
  typeof which === 'string' ? (unknown) => unknown.of === 'pose' && unknown.name === which : which;

/** 0 if it was held. */
export function sigmaOfUnknown({ unknowns }: JointSolution, errors: LinearFit, which: Which): number {
  const index = unknowns.findIndex(testOf(which));
  return index < 0 ? 0 : sigmaAt(errors, index);
}

const motionNames: Record<keyof Adjustment, string> = {
  ...{ shiftRow: 'row shift', shiftColumn: 'column shift', rotation: 'rotation' },
  ...{ shiftNormal: 'height', tiltRows: 'row tilt', tiltColumns: 'column tilt' },
};

function movedReport(solution: JointSolution, body: Body | undefined, reference: Body): Fit['modules'][number] {
  const isOwn = (unknown: Unknown): unknown is Unknown & { of: 'body' } =>
    unknown.of === 'body' && unknown.body === body;
  const names = Object.keys(motionNames) as (keyof Adjustment)[];
  const sigmas = names.map((name) => [
    name,
    sigmaOfUnknown(solution, solution.whole, (unknown) => isOwn(unknown) && unknown.name === name),
  ]);
  const open = solution.held.filter(isOwn).map(({ name }) => motionNames[name]);
  const points = solution.points.filter(({ module }) => body?.panels.includes(module)).length;
  const reasons = [
    body === undefined && 'not refined by itself',
    body === reference && 'the reference',
    points < fewestPoints && !solution.unknowns.some(isOwn) && 'too few ring points',
    open.length > 0 && `${listed(open)} undetermined`,
  ];
  const sigma = Object.fromEntries(sigmas) as Fit['modules'][number]['sigma'];
  return { sigma, held: reasons.find((reason) => reason !== false) ?? null };
}

function nameOfHeld(unknown: Unknown, { pose }: Geometry): string[] {
  if (unknown.of === 'pose') return [unknown.name];
  if (unknown.of !== 'axis' && unknown.of !== 'scale') return [];
  const kind = pose.motions[unknown.index]?.kind ?? '';
  if (unknown.of === 'scale') return [`the ${kind}'s scale`];
  return [unknown.isLean ? "the lean of the arm's axis" : `the direction of the ${kind}'s axis`];
}

function motionReports(solution: JointSolution): NonNullable<Fit['motions']> {
  const { rig, unknowns, held, whole } = solution;
  return rig.geometry.pose.motions.map((_, index) => {
    const isOwn = (unknown: Unknown): boolean =>
      (unknown.of === 'axis' || unknown.of === 'scale') && unknown.index === index;
    const turns = unknowns.flatMap((each, at) => (each.of === 'axis' && isOwn(each) ? sigmaAt(whole, at) : []));
    const open = [...new Set(held.filter(isOwn).flatMap((unknown) => nameOfHeld(unknown, rig.geometry)))];
    return {
      sigma: {
        axis: Math.hypot(...turns),
        scale: sigmaOfUnknown(solution, whole, (each) => each.of === 'scale' && isOwn(each)),
      },
      held: open.length > 0 ? `${listed(open)} undetermined` : null,
    };
  });
}

function heldNotices({ held, rig }: JointSolution): Notice[] {
  const shared = [...new Set(held.flatMap((unknown) => nameOfHeld(unknown, rig.geometry)))];
  const sentences = [
    shared.length > 0 && `The rings do not determine ${listed(shared)}.`,
    held.some(({ of }) => of === 'body') && 'Rings cannot tell all the motions of a panel apart.',
  ].filter(Boolean);
  const text = `${sentences.join(' ')} What they leave open is held, and the other σ allow for its usual tolerance.`;
  return sentences.length > 0 ? [note('parameter-held', text)] : [];
}

function unseenNotices({ points }: JointSolution, bodies: Body[]): Notice[] {
  const unseen = bodies
    .filter(({ panels }) => points.filter(({ module }) => panels.includes(module)).length < fewestPoints)
    .flatMap(({ panels }) => panels.map((panel) => panel + 1));
  const text = `Too few ring points lie on module ${unseen.join(', ')}, so nothing checks that the nominal layout is right there.`;
  return unseen.length > 0 ? [warning('parameter-held', text)] : [];
}

function beamSigmaOf({ rig, unknowns, whole }: JointSolution, shape: Shape): Fit['beamSigma'] {
  const here = beamCentreOf(poniOf(rig.geometry), shape);
  const moves = unknowns.map((unknown) => {
    const step = 1e-6 * unknown.tolerance;
    const there = unknown.of === 'pose' ? beamCentreOf(poniOf(movedBy(rig, [unknown], [step]).geometry), shape) : here;
    return { row: (there.row - here.row) / step, column: (there.column - here.column) / step };
  });
  const sigmaAlong = (axis: 'row' | 'column'): number => {
    const slopes = moves.map((move) => move[axis]);
    return Math.sqrt(whole.covariance(slopes, slopes));
  };
  return { row: sigmaAlong('row'), column: sigmaAlong('column') };
}

/** At the ring point that is known worst in each fifth of the rings' range. */
function angleErrorsOf(solution: JointSolution, points: Row[]): NonNullable<Fit['angleSigma']> {
  const { unknowns, whole, wavelength, rig } = solution;
  const [angles, misfit] = [lineAnglesOf(rig), misfitOf(solution)];
  const places = everyFew(points, 150).map(({ point, slopes, columns }) => {
    const sigmaWith = (counts: (unknown?: Unknown) => boolean): number => {
      const all = range(unknowns.length).fill(0);
      columns.forEach((column, at) => (all[column] = counts(unknowns[column]) ? (slopes[at] ?? 0) : 0));
      return point.gradient * norm(Math.sqrt(whole.covariance(all, all)), misfit);
    };
    const twoTheta = angles[point.line] ?? NaN;
    const q = (4e-10 * Math.PI * Math.sin(twoTheta / 2)) / wavelength;
    const twoThetaSigma = sigmaWith((unknown) => !unknown || !testOf('wavelength')(unknown));
    return { twoTheta, twoThetaSigma, q, qSigma: (q / (2 * Math.tan(twoTheta / 2))) * sigmaWith(() => true) };
  });
  const [least, greatest] = [Math.min, Math.max].map((end) => end(...places.map(({ twoTheta }) => twoTheta)));
  const bandOf = (twoTheta: number): number =>
    (bandCount * (twoTheta - (least ?? 0))) / ((greatest ?? 0) - (least ?? 0));
  return groupsOf(places, ({ twoTheta }) => Math.floor(clamp(bandOf(twoTheta) || 0, 0, bandCount - 1)))
    .flatMap((band) => leastBy(band, ({ twoThetaSigma }) => -twoThetaSigma) ?? [])
    .filter(({ twoThetaSigma, qSigma }) => Number.isFinite(twoThetaSigma + qSigma));
}

function frameReports({ rig }: JointSolution, shots: readonly Shot[], points: Row[]): NonNullable<Fit['frames']> {
  return shots.map((shot, index) => ({
    frame: shot.frame,
    positions: rig.geometry.pose.motions.map(({ value }) => shot.positions.get(value) ?? NaN),
    distance: withoutMotions(atPositions(rig.geometry, shot.positions)).pose.distance,
    beam: beamOf({ ...placementFor(rig, shot), modules: [], hasFreePanels: false }),
    ...residualsIn(points.filter(({ exposure }) => exposure === index)),
  }));
}

export function jointEvidence(
  solution: JointSolution,
  shots: readonly Shot[],
  calibrant: Calibrant,
  { reference, bodies }: { reference?: Body; bodies: Body[] },
): Omit<Fit, 'doubts'> {
  const { rig, unknowns, whole } = solution;
  const { detector, pose } = rig.geometry;
  const ofCalibrant = solution.points.filter(({ point }) => rig.lines[point.line]?.own !== null);
  const used = ofCalibrant.filter((point) => !isOutlier(point));
  const renumbered = used.map((row) => ({
    ...row,
    point: { ...row.point, line: rig.lines[row.point.line]?.own ?? 0 },
  }));
  const sigmasOf = (errors: LinearFit): Fit['sigma'] =>
    Object.fromEntries(parameters.map((name) => [name, sigmaOfUnknown(solution, errors, name)])) as Fit['sigma'];
  const reportsOn = (part: Body['part'], fixed: Body): Fit['modules'] =>
    detector[part].map((_, index) =>
      movedReport(
        solution,
        [fixed, ...bodies].find((body) => body.part === part && body.index === index),
        fixed,
      ),
    );
  const movesGroups = reference && [reference, ...bodies].some(({ part }) => part === 'groups');
  const distanceAt = unknowns.findIndex(testOf('distance'));
  const follows = -(responseTo(solution, strainSlopeIn(solution))[distanceAt] ?? NaN) / pose.distance;
  const { microstrain } = leftOutOfRigid(solution);
  const { points, rmsPixels } = residualsIn(used);
  return {
    calibrant: calibrant.name,
    sigma: sigmasOf(whole),
    sigmaStatistical: sigmasOf(solution),
    angleSigma: angleErrorsOf(solution, used),
    ...(Number.isFinite(follows) && !unknowns.some(testOf('wavelength')) && { distanceByWavelength: follows }),
    ...(Number.isFinite(microstrain) && { microstrain }),
    beamSigma: beamSigmaOf(solution, shots[0]?.ringImage.shape ?? [0, 0]),
    locked: parameters.filter((name) => !unknowns.some(testOf(name))),
    correlations: [],
    ...{ rmsPixels, points, rings: ringsIn(renumbered, calibrant) },
    modules: reference ? reportsOn('panels', reference) : [],
    ...(movesGroups && { groups: reportsOn('groups', reference) }),
    ...(pose.motions.length > 0 && {
      motions: motionReports(solution),
      frames: frameReports(solution, shots, ofCalibrant),
    }),
    notices: [...heldNotices(solution), ...unseenNotices(solution, bodies)],
  };
}
