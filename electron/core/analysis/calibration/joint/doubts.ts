// What speaks against a joint fit.
import { describeScale, motionUnits } from '../../../../model/geometry/figures.ts';
import type { Motion } from '../../../../model/geometry/geometry.ts';
import { note, warning, type Notice } from '../../../../model/notice.ts';
import { listed } from '../../../../model/text/words.ts';
import { groupsOf, middleOf } from '../../../base/numbers.ts';
import { fullWidthOf, misfitOf } from '../misfit.ts';
import type { Doubt } from '../search/verdict.ts';
import { captureBodies, type Scene } from './capture.ts';
import type { JointSolution } from './hold.ts';
import type { Indexed } from './index-rings.ts';
import { explainedShare, isOnLine, matchesOf, placeAmong, strongOnes, type Match } from './marks.ts';
import { sigmaOfUnknown } from './report.ts';
import type { JointTask } from './task.ts';
import { bodiesOf, bodyUnknowns } from './unknowns.ts';

export interface Case {
  task: JointTask;
  calibrant: string;
  scene: Scene;
  indexed: Indexed & { hasRival: boolean };
  solution: JointSolution;
}

/** Of the marks, beyond chance. The others may be those of a window, a holder or a second phase. */
const leastExplained = 0.4;
/** A part of the detector or of the scan is astray with so few of its marks on lines, and so much may be astray. */
const [astrayShare, mostAstray] = [0.2, 0.2];
const fewestMarks = 10;
/** As a share of the gap between lines. */
const farthestTravel = 0.3;
const vaguestDistance = 0.02;
/** As shares of a motor's nominal scale. */
const scaleErrors = { usual: 1e-3, most: 0.05 };

const percent = (share: number): string => `${Math.max(0, 100 * share).toFixed(0)}%`;
const some = (numbers: number[]): string =>
  numbers.length > 8 ? `${numbers.slice(0, 8).join(', ')} and more` : listed(numbers.map(String));
const linesIn = (matches: Match[], blur: number): number =>
  groupsOf(
    matches.filter((match) => isOnLine(match, blur)),
    ({ point }) => point.line,
  ).filter(({ length }) => length >= fewestMarks / 2).length;

/** The groups that show rings, but not where their lines lie. */
function astray(matches: Match[], key: (match: Match) => number, blur: number): { keys: number[]; share: number } {
  const groups = groupsOf(
    matches.filter(({ isAligned, isBeyond }) => isAligned && !isBeyond),
    key,
  ).filter(({ length }) => length >= fewestMarks);
  // Among crowded lines every mark is on one by chance, which speaks neither for a group nor against it.
  const missesSome = (group: Match[]): boolean => group.filter((match) => !isOnLine(match, blur)).length > 0.03 * group.length;
  const off = groups.filter((group) => explainedShare(group, blur) < astrayShare && missesSome(group));
  return { keys: off.map(([first]) => key(first)), share: off.flat().length / groups.flat().length };
}

/** A body can be moved onto any two arcs. One that has come from afar must show more, and little else. */
function unprovenBodies({ indexed, solution, scene }: Case, blur: number): number[] {
  const { bodies, reference, rigid } = indexed;
  const moved = matchesOf(solution.rig, scene.shots, scene.marks);
  const pairs = moved.flatMap((now, at) => (rigid[at] ? { now, before: rigid[at] } : []));
  return (reference ? [reference, ...bodies] : []).flatMap(({ panels }) => {
    const own = pairs.filter(({ now }) => panels.includes(now.module));
    const onLines = own.filter(({ now }) => isOnLine(now, blur));
    const travel = middleOf(
      onLines,
      ({ now, before }) => Math.abs(now.twoTheta - before.twoTheta) / now.point.gradient / now.gap,
    );
    const matches = strongOnes(
      own.map(({ now }) => now),
      blur,
    );
    const isProven = linesIn(matches, blur) >= 4 && explainedShare(matches, blur) > 0.6;
    return travel > farthestTravel && !isProven ? (panels[0] ?? 0) + 1 : [];
  });
}

/** The share of the marks whose rings are right at some angles, and not at others. */
function astrayByAngle(matches: Match[], blur: number): number {
  const angles = matches.flatMap(({ twoTheta, isBeyond }) => (isBeyond ? [] : twoTheta)).sort((a, b) => a - b);
  return astray(matches, ({ twoTheta }) => Math.floor((4 * placeAmong(angles, twoTheta)) / angles.length), blur).share;
}

/**
 * Points are looked for only near their predicted places, so a misplaced panel leaves few of them and little misfit.
 * This is the share of the marks that come onto lines from afar if the panels are let loose.
 */
function shareOnLoosePanels({ task, scene, solution: { rig } }: Case, blur: number): number {
  const { shots, marks } = scene;
  const bodies = bodiesOf(rig.geometry.detector, 'poses');
  if (bodies.length < 2 || task.settings.modules === 'poses') return 0;
  const loose = captureBodies(rig, scene, bodyUnknowns(rig, bodies, 'poses'), bodies);
  const [before, after] = [matchesOf(rig, shots, marks), matchesOf(loose, shots, marks)];
  const countOn = (matches: Match[]): number => matches.filter((match) => isOnLine(match, 0.75 * blur)).length;
  return 1 - countOn(before) / countOn(after);
}

/** An arm may be read as θ where it turns by 2θ. */
function scaleErrorOf(motion: Motion): number {
  const meant = motion.kind === 'arm' ? [1, 2, 0.5] : [1];
  return Math.min(...meant.map((each) => Math.abs(Math.abs(motion.scale / motionUnits[motion.kind].size) / each - 1)));
}

export function objectionsTo(given: Case): { doubts: Doubt[]; notices: Notice[] } {
  const { task, calibrant, scene, indexed, solution } = given;
  const { shots, marks, scale } = scene;
  const { geometry, lines } = solution.rig;
  const { motions } = geometry.pose;
  const isScan = motions.length > 0;
  const misfit = misfitOf(solution);
  const blur = Math.max(scale, fullWidthOf(solution.points) / 2.355);
  const matches = strongOnes(matchesOf(solution.rig, shots, marks), blur);
  const ownLines = lines.filter((line) => line.own !== null);
  const own = strongOnes(matchesOf({ geometry, lines: ownLines }, shots, marks), blur);
  const explained = explainedShare(own, blur);
  const check = isScan
    ? `Check the calibrant, the wavelength and the rough distance, and that each frame has its own position, in degrees or mm.`
    : `Check the calibrant and the wavelength${indexed.reference ? ', and the nominal layout' : ", or refine the panels' poses"}.`;
  const rigidSetting = !isScan && !indexed.reference && geometry.detector.panels.length > 1 ? 'modules' : 'calibrant';
  if (explained < leastExplained) {
    const text = `Only ${percent(explained)} of what looks like rings lies on lines of ${calibrant}.`;
    return { doubts: [{ text, advice: check, setting: rigidSetting }], notices: [] };
  }

  const frames = astray(matches, ({ exposure }) => shots[exposure]?.frame ?? 0, blur);
  const panels = astray(matches, ({ module }) => module + 1, blur);
  const offFrames = `The rings of frame ${some(frames.keys)} are not where ${frames.keys.length > 1 ? 'their positions put' : 'its position puts'} them`;
  const unproven = unprovenBodies(given, blur);
  const isMostlyOff = frames.share > mostAstray;
  const doubts: (Doubt | false)[] = [
    ...(isScan ? [] : indexed.searchDoubts.filter(({ setting }) => setting !== 'wavelength')),
    (indexed.hasRival || (isScan && linesIn(own, blur) < 3)) && {
      text: `There are too few rings to tell which lines of ${calibrant} they are.`,
      advice: isScan ? 'Scan further, so that more lines show.' : 'Use an image with more rings.',
      setting: 'calibration',
    },
    unproven.length > 0 && {
      text: `Module ${some(unproven)} had to move far, and shows too few rings to tell which they are.`,
      advice: 'Check the calibrant, and start from a closer layout.',
      setting: 'geometry',
    },
    isScan && isMostlyOff && { text: `${offFrames}.`, advice: check, setting: 'scan' },
    panels.keys.length > 0 &&
      geometry.detector.panels.length > 1 && {
        text: `The rings on module ${some(panels.keys)} are not on lines of ${calibrant}.`,
        ...{ advice: check, setting: 'modules' },
      },
    shareOnLoosePanels(given, blur) > mostAstray && {
      text: 'The rings fit far better if the panels are moved from where they are said to be.',
      ...{ advice: 'Refine their whole poses.', setting: 'modules' },
    },
    astrayByAngle(own, blur) > mostAstray && {
      text: `The rings lie on lines of ${calibrant} at some angles, and not at others.`,
      ...{ advice: check, setting: rigidSetting },
    },
    misfit > Math.max(1, 0.3 * fullWidthOf(solution.points)) && {
      text: `The rings lie ${misfit.toFixed(2)} pixels from their predicted places, beyond their scatter.`,
      advice: isScan ? 'The motion may be uneven, or the sample off its axis.' : check,
      setting: rigidSetting,
    },
    !(sigmaOfUnknown(solution, solution.whole, 'distance') < vaguestDistance * geometry.pose.distance) && {
      text: 'The rings cover too little to determine the distance.',
      advice: 'Lock what is known, or use frames that show more of the rings.',
      setting: 'calibration',
    },
    ...motions.map(
      (motion): Doubt | false =>
        scaleErrorOf(motion) > scaleErrors.most && { text: describeScale(motion), advice: check, setting: 'scan' },
    ),
  ];
  const holdsWavelength = task.settings.locks.includes('wavelength');
  const scales = motions.flatMap((motion, index) => {
    const sigma = sigmaOfUnknown(solution, solution.whole, (each) => each.of === 'scale' && each.index === index);
    const isOff = scaleErrorOf(motion) > Math.max(scaleErrors.usual, (3 * sigma) / Math.abs(motion.scale));
    const text = `${describeScale(motion)} If its readings are right, the wavelength or the calibrant's cell is off by about ${(100 * scaleErrorOf(motion)).toPrecision(2)}%.`;
    return isOff && holdsWavelength ? warning('motion-scale', text, { setting: 'wavelength' }) : [];
  });
  const foreign = lines.length - ownLines.length;
  const tied = `${foreign === 1 ? 'One ring' : `${foreign} rings`} on no line of ${calibrant} also tied the panels together.`;
  return {
    doubts: doubts.filter((doubt) => doubt !== false),
    notices: [
      ...scales,
      ...(isScan && frames.keys.length > 0 && !isMostlyOff ? [warning('misfit', `${offFrames}.`)] : []),
      ...(foreign > 0 ? [note('foreign-rings', tied)] : []),
    ],
  };
}
