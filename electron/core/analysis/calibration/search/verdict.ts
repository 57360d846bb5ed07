// Sets the best geometry against its rivals: chance, other indexings, other substances and another wavelength.
import { linesOf, showsEveryLine } from '../../../../model/calibrants/calibrants.ts';
import { knownCalibrant } from '../../../../model/calibrants/catalogue.ts';
import { knownCalibrants, type Calibrant, type KnownCalibrant } from '../../../../model/recipe/calibrant.ts';
import type { Setting } from '../../../../model/settings.ts';
import { leastBy, sumOf } from '../../../base/numbers.ts';
import { isLayered } from './absences.ts';
import { beliefIn } from './beliefs.ts';
import type { Cone } from './cone.ts';
import { candidateOf, candidatesFor, clearMargin, isNear, isSame, type Candidate, type Contest } from './rivals.ts';

/** A reason not to trust a geometry, with what the user can do about it. */
export interface Doubt {
  text: string;
  advice: string;
  setting?: Setting;
  /** Values of that setting to try, the likeliest first. */
  choices?: string[];
}

export interface Verdict {
  best: Candidate;
  doubts: Doubt[];
  /** Whether there are too few rings to test their lines by. */
  isOnTrust: boolean;
  /** The score that another substance must clearly beat. Undefined where none could, since nothing is left over. */
  toBeat: number | undefined;
  /** Whether further rings could not change it: it rests on many, or another wavelength explains them. */
  isFinal: boolean;
  /** How well the rings are explained at all, by the best geometry at any wavelength. */
  clarity: number;
}

export const commonCalibrants = (Object.keys(knownCalibrants) as KnownCalibrant[]).map(knownCalibrant);

/** The user's word for the calibrant is worth this much against chance. */
const wordOfUser = 1;
/** A stated wavelength is about twenty times as often right as wrong. */
export const oddsOfWavelength = 3;
const firstLinesOfOthers = 6;
const othersFreed = 4;
const faintestSecond = 0.04;
/** As a share of the distance. The lines of CeO2 and Si differ by over three times as much. */
const samePlace = 1e-3;
const fewestOwnRings = 4;

export const ringCountOf = ({ lines }: Candidate): number => new Set(lines.values()).size;
const strengthOf = (rings: Iterable<{ weight: number }>): number => sumOf([...rings], ({ weight }) => weight ** 2);

/** One or two rings can give little evidence. They are taken for the first lines, if nothing in the image or the clues objects. */
function standsAlone({ pattern, grid, clues }: Contest, best: Candidate): boolean {
  const lastLine = best.score > 0 && [...best.lines.values()].includes(0) ? 1 : 0;
  const first = [...best.lines].filter(([, line]) => line <= lastLine).map(([ring]) => ring);
  const dominates = strengthOf(first) > 0.7 * strengthOf(pattern.rings.filter(({ foreignness }) => foreignness < 0.7));
  // Beside a strong ring, a trace of another substance may lie on the next line by chance.
  const heights = first.map(({ band }) => band.height);
  const hasTrace = !isLayered(best.calibrant) && Math.min(...heights) < faintestSecond * Math.max(...heights);
  return (
    dominates && !hasTrace && best.leftOver - Math.min(0, beliefIn(best.cone, grid, clues)) < clearMargin - wordOfUser
  );
}

function describe({ grid }: Contest, { cone, lines, calibrant }: Candidate): string {
  const innermost = linesOf(calibrant)[Math.min(...lines.values())]?.label ?? '';
  const tilt = (Math.acos(cone.cosine) * 180) / Math.PI;
  return `${(cone.distance * grid.template.pixel1 * 1000).toFixed(1)} mm at a tilt of ${tilt.toFixed(0)}° with ${innermost} innermost`;
}

/** The lines of a simpler lattice are a part of a calibrant's, as iron's are of gold's, and so fit without being its. */
function lacksLines(candidate: Candidate): boolean {
  const { calibrant, missing } = candidate;
  return (
    showsEveryLine(calibrant) && !isLayered(calibrant) && missing.length >= Math.max(3, ringCountOf(candidate) / 3)
  );
}

/** The rings are the calibrant's, but at a scale that no instrument has. */
function oddScale(contest: Contest, best: Candidate): Doubt {
  const text = `The rings fit ${best.calibrant.name} only at ${describe(contest, best)}, which is too unlikely.`;
  return { text, advice: 'Check the pixel size, the wavelength and their units.', setting: 'pixelSize' };
}

function againstChance({ pattern }: Contest, { calibrant, lines, missing }: Candidate): Doubt {
  const strong = pattern.rings.filter((ring) => lines.has(ring) || ring.foreignness < 0.3);
  const labels = missing.slice(0, 4).map((line) => linesOf(calibrant)[line]?.label ?? '');
  const details = [
    `${lines.size} of ${strong.length} ${strong.length === 1 ? 'ring lies on a line' : 'rings lie on its lines'}`,
    ...(labels.length > 0 ? [`${labels.join(', ')} should show and ${labels.length === 1 ? 'does' : 'do'} not`] : []),
  ];
  const text = `The rings fit ${calibrant.name} no better than chance would: ${details.join(', and ')}.`;
  const listed = linesOf(calibrant).length;
  if (lines.size >= listed && strong.length > listed)
    return {
      text,
      advice: `It lists only ${listed} lines. Give it one for every ring that shows.`,
      setting: 'calibrant',
    };
  return {
    text,
    advice: 'Check the calibrant and the wavelength. If both are right, start from an earlier geometry or pick a ring.',
    setting: 'picks',
  };
}

/** What changes in a verdict when other substances are tried. Another substance must be clearly likelier to overrule the user. */
export function afterOtherSubstances(contest: Contest, best: Candidate, floor: number): Partial<Verdict> {
  const unpicked = { ...contest, freesWavelength: false, clues: { ...contest.clues, picks: [] } };
  const [free] = contest.clues.picks.length > 0 ? candidatesFor(unpicked, best.calibrant, []) : [];
  if (free && free.score > floor + clearMargin && !isSame(free, best)) {
    const text = `The picks contradict the other rings, which fit ${describe(contest, free)}.`;
    return { doubts: [{ text, advice: 'Correct the ring that the picks name, or remove them.', setting: 'picks' }] };
  }
  const others = commonCalibrants
    .filter(({ name }) => name !== best.calibrant.name)
    .flatMap((calibrant) => candidatesFor(unpicked, calibrant, [], firstLinesOfOthers)[0] ?? [])
    .filter((other) => !lacksLines(other));
  // The wavelength may be wrong as well. The even lines of CeO2 then pass for all of LaB6's.
  const stretched = others
    .toSorted((a, b) => b.lines.size - a.lines.size)
    .slice(0, othersFreed)
    .map((other) => candidateOf(unpicked, { ...other, freesWavelength: true }))
    .map((other) => ({ ...other, score: other.score - oddsOfWavelength }));
  const rival = leastBy([...others, ...stretched], ({ score }) => -score);
  if (!rival || rival.score < floor + clearMargin) return {};
  // In a mixture, each substance has rings of its own, and both put the detector in one place.
  const ownRingsOf = ({ lines }: Candidate): number =>
    [...lines.keys()].filter((ring) => !rival.lines.has(ring)).length;
  const beside = candidateOf(contest, { ...best, cone: rival.cone });
  const isMixture = isNear(rival.cone, beside.cone, 2 * samePlace) && !lacksLines(beside);
  if (isMixture && ownRingsOf(beside) >= fewestOwnRings && contest.clues.picks.length === 0)
    return { best: beside, doubts: [] };
  // A fuller list of the same lines changes nothing either.
  if (isNear(rival.cone, best.cone, samePlace) || (isSame(rival, best) && ownRingsOf(best) > best.lines.size / 2))
    return {};
  const alike = [...others, ...stretched].filter(({ score }) => score > rival.score - clearMargin);
  const choices = commonCalibrants.flatMap(({ name }) =>
    alike.some((other) => other.calibrant.name === name) ? name : [],
  );
  const text = `The rings fit ${choices.join(' or ')} better than ${best.calibrant.name}.`;
  const advice = `Check the calibrant${stretched.includes(rival) ? ' and the wavelength' : ''}.`;
  return { doubts: [{ text, advice, setting: 'calibrant', choices }] };
}

function otherWavelength({ wavelength: given }: Candidate, { wavelength }: Candidate): Doubt {
  const [from, to] = [given, wavelength].map((metres) => (metres * 1e10).toPrecision(4));
  // Beyond this, the fit has followed something other than a wavelength.
  const isPlausible = wavelength > 0.08e-10 && wavelength < 6e-10 && Math.abs(Math.log(wavelength / given)) < 1.2;
  return {
    text: isPlausible
      ? `The rings' spacing fits a wavelength of ${to} Å better than ${from} Å.`
      : `The rings' spacing does not fit a wavelength of ${from} Å.`,
    advice: 'Check the wavelength, or let it be refined.',
    setting: 'wavelength',
  };
}

/** Undefined if no ring lies on any line. */
export function verdictOn(contest: Contest, calibrant: Calibrant, proposals: Cone[]): Verdict | undefined {
  const candidates = candidatesFor(contest, calibrant, proposals);
  const [best, ...others] = candidates;
  if (!best) return undefined;
  const isPicked = contest.clues.picks.length > 0;
  const beatsChance = best.score + wordOfUser >= clearMargin;
  const isOnTrust = !beatsChance && !isPicked && standsAlone(contest, best);
  // What is taken on trust is that the strong ring is the calibrant's.
  const rival = others.find(
    ({ lines }) => !isOnTrust || [...best.lines].some(([ring, line]) => line === 0 && lines.has(ring)),
  );
  const floor = Math.max(best.score, 0);
  // At a wrong wavelength, the right indexing need not be the best.
  const freed = contest.freesWavelength
    ? undefined
    : leastBy(
        candidates
          .slice(0, best.evidence > 3 * clearMargin ? 1 : 3)
          .map((each) => candidateOf(contest, { ...each, freesWavelength: true })),
        ({ score }) => -score,
      );
  const stretched = freed && freed.score > Math.max(floor, clearMargin) + oddsOfWavelength ? freed : undefined;
  const mayBeOther = stretched ?? (best.leftOver > clearMargin - wordOfUser || !beatsChance);
  const toBeat = mayBeOther ? Math.max(floor, stretched?.score ?? 0) : undefined;

  const doubts = stretched ? [otherWavelength(best, stretched)] : [];
  if (doubts.length === 0 && !isPicked && ((!beatsChance && !isOnTrust) || lacksLines(best))) {
    const isOdd = !beatsChance && best.evidence > 3 * clearMargin;
    doubts.push(isOdd ? oddScale(contest, best) : againstChance(contest, best));
  }
  if (doubts.length === 0 && rival && best.score - rival.score < clearMargin) {
    doubts.push({
      text: `Two geometries fit about equally well: ${describe(contest, best)}, and ${describe(contest, rival)}.`,
      advice: contest.clues.distances.some(({ from }) => from === 'user') ? 'Pick a ring.' : 'Give a rough distance.',
      setting: contest.clues.distances.some(({ from }) => from === 'user') ? 'picks' : 'roughDistance',
    });
  }
  const isFinal = ringCountOf(stretched ?? best) >= 4 && (stretched !== undefined || doubts.length === 0);
  return {
    best,
    doubts,
    isOnTrust,
    toBeat,
    isFinal,
    clarity: (stretched ?? best).score + (stretched ?? best).leftOver / 2,
  };
}
