// Tries the starts in turn, until one puts the marks on the calibrant's lines and no other does.
import { setImmediate } from 'node:timers/promises';
import { FiducialError } from '../../../../model/errors.ts';
import type { Geometry } from '../../../../model/geometry/geometry.ts';
import type { Calibrant } from '../../../../model/recipe/calibrant.ts';
import { groupsOf, leastBy, middleOf, sumOf } from '../../../base/numbers.ts';
import type { Doubt } from '../search/verdict.ts';
import { capture, type Scene } from './capture.ts';
import { tieBodies } from './foreign.ts';
import { everyFew, explainedShare, isOnLine, matchesOf, scoreOf, type Match } from './marks.ts';
import type { Body, Rig, Unknown } from './rig.ts';
import { fromZero, nearestFirst, startsOf } from './starts.ts';
import type { JointTask } from './task.ts';
import { bodiesOf, bodyUnknowns, sharedUnknowns } from './unknowns.ts';

export interface Indexed {
  /** As it was expected, and as the marks have it. */
  nominal: Rig;
  rig: Rig;
  /** The body that stays, and those that move against it. */
  reference?: Body;
  bodies: Body[];
  /** With the whole detector as rigid as it was described, and with its bodies moved. */
  rigid: Match[];
  matches: Match[];
  score: number;
  searchDoubts: Doubt[];
}

/** Of the marks. With so many on lines, no later start is tried. */
const plainShare = 0.6;
/** With so many, there is nothing to gain. */
const clearShare = 0.8;
/** Of the best score. Another indexing that comes so close is a rival. */
const rivalShare = 0.85;
const mostMarksTried = 800;

/** Works outwards from the shot that fits best, since a motion that is a little off fits only near there. */
function captureGradually(start: Rig, scene: Scene, unknowns: Unknown[]): Rig {
  const { shots, marks, scale } = scene;
  const byShot = groupsOf(matchesOf(start, shots, marks), ({ exposure }) => exposure);
  const anchor = leastBy(byShot, (matches) => -scoreOf(matches, 3 * scale))?.[0].exposure ?? 0;
  const order = nearestFirst(start.geometry, shots, shots[anchor]?.positions ?? new Map());
  let rig = start;
  for (let count = Math.max(2, shots.length >> 3); count < 2 * shots.length; count *= 2) {
    const near = new Set(order.slice(0, count));
    rig = capture(rig, { ...scene, marks: marks.filter(({ exposure }) => near.has(exposure)) }, unknowns);
  }
  return rig;
}

function referenceAmong(bodies: Body[], matches: Match[], { settings }: JointTask, blur: number): Body | undefined {
  const { fixedModule } = settings;
  const marksOn = ({ panels }: Body): number =>
    sumOf(matches, (match) => (panels.includes(match.module) ? 0.01 + Number(isOnLine(match, blur)) : 0));
  if (fixedModule === null) return leastBy(bodies, (body) => -marksOn(body));
  const chosen = bodies.find(({ panels }) => panels.includes(fixedModule));
  if (!chosen || marksOn(chosen) > 0) return chosen;
  throw new FiducialError('untrustworthy', `No ring lies on module ${fixedModule + 1}, which is to be held fixed.`, {
    setting: 'modules',
  });
}

/** Once one start has done well, the others are only its rivals, and `isThorough` is false. */
function tried(
  geometry: Geometry,
  lines: Rig['lines'],
  task: JointTask,
  scene: Scene,
  isThorough: boolean,
): Omit<Indexed, 'searchDoubts'> {
  const { shots, marks, scale } = scene;
  const nominal = { geometry: fromZero(geometry), lines };
  const shared = sharedUnknowns(nominal, ['wavelength']);
  const few = { ...scene, marks: everyFew(marks, mostMarksTried) };
  const judged = (rig: Rig): Pick<Indexed, 'rig' | 'matches' | 'score'> => {
    const matches = matchesOf(rig, shots, marks);
    return { rig, matches, score: scoreOf(matches, scale) };
  };
  let best = judged(capture(nominal, few, shared));
  if (isThorough && explainedShare(best.matches, scale) < clearShare) {
    // Many lines lie close together, and a start that is nearly right is then better not let loose.
    const other = judged(
      shots.length > 1 ? captureGradually(nominal, few, shared) : capture(nominal, few, shared, 3 * scale),
    );
    if (other.score > best.score) best = other;
  }
  const { modules } = task.settings;
  const all = modules === 'none' ? [] : bodiesOf(geometry.detector, modules);
  const reference = referenceAmong(all, best.matches, task, scale);
  const bodies = all.filter((body) => body !== reference);
  const whole = { nominal, reference, bodies, rigid: best.matches };
  if (!reference || bodies.length === 0) return { ...whole, ...best };

  const unknowns = [...shared, ...bodyUnknowns(nominal, bodies, modules)];
  return { ...whole, ...judged(tieBodies(best.rig, scene, unknowns, reference, all)) };
}

function indexesOtherwise(best: Indexed, other: Indexed, blur: number): boolean {
  const lineOf = ({ rig, matches }: Indexed, at: number): number => {
    const match = matches[at];
    return (match && isOnLine(match, blur) ? rig.lines[match.point.line]?.own : null) ?? -1;
  };
  const pairs = best.matches.map((_, at) => [lineOf(best, at), lineOf(other, at)] as const);
  return (
    middleOf(
      pairs.filter(([own, theirs]) => own >= 0 && theirs >= 0),
      ([own, theirs]) => Number(own !== theirs),
    ) === 1
  );
}

/** Undefined if there was nothing to start from. */
export async function indexRings(
  task: JointTask,
  calibrant: Calibrant,
  lines: Rig['lines'],
  scene: Scene,
): Promise<(Indexed & { hasRival: boolean }) | undefined> {
  const all: Indexed[] = [];
  const bestSoFar = (): Indexed | undefined => leastBy(all, ({ score }) => -score);
  const explains = (share: number): boolean => explainedShare(bestSoFar()?.matches ?? [], scene.scale) > share;
  for await (const { geometries, doubts = [] } of startsOf(task, calibrant, { geometry: task.base, lines }, scene)) {
    for (const geometry of geometries) {
      // Lets the engine serve the viewer, and hear of a cancellation.
      await setImmediate(undefined, { signal: scene.shots[0]?.ringImage.signal });
      all.push({ ...tried(geometry, lines, task, scene, !explains(clearShare)), searchDoubts: doubts });
    }
    if (explains(plainShare)) break;
  }
  const top = bestSoFar();
  if (!top) return undefined;
  const close = all.filter(({ score }) => score >= top.score - (1 - rivalShare) * Math.abs(top.score));
  const hasRival = close.some((other) => indexesOtherwise(top, other, scene.scale));
  // Of those that came to the same, the earliest started from the most usual values.
  const alike = close.find((other) => other.score >= top.score - 0.01 * Math.abs(top.score) && !hasRival);
  return { ...(alike ?? top), hasRival };
}
