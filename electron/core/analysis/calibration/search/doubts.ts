// The reasons not to trust the best indexing.
import { anglesOf, linesOf, showsEveryLine } from '../../../../model/calibrants/calibrants.ts';
import { knownCalibrants, type Calibrant, type KnownCalibrant } from '../../../../model/recipe/calibrant.ts';
import { leastBy, middleOf, sumOf } from '../../../base/numbers.ts';
import { costOfMissing } from './absences.ts';
import type { SeenRing } from './families.ts';
import type { SearchGrid } from './grid.ts';
import { indexFamily, type Indexing } from './indexing.ts';
import { clearMargin, type Candidate } from './rivals.ts';

const leastEvidence = 3;
const leastShare = 0.6;
const ringsJudged = 12;
const firstLinesOfOthers = 8;

export const ringCountOf = ({ lines }: Indexing): number => new Set(lines.values()).size;

/** The inner rings that look like the matched ones. Halos of windows and tape are much broader. */
function comparableRings({ family, lines, cone }: Indexing, lastAngle: number): SeenRing[] {
  const finest = (ring: SeenRing): number => Math.min(...ring.map(({ scale }) => scale));
  const scale = middleOf([...lines.keys()], finest);
  const isInReach = ([arc]: SeenRing): boolean => 2 * Math.atan(cone.levelOf(arc).level) < lastAngle;
  return family.rings
    .filter((ring) => lines.has(ring) || (finest(ring) <= 2 * scale && isInReach(ring)))
    .slice(0, ringsJudged);
}

/** The share goes by strength, unless nearly all the rings are matched anyway. */
function explainedBy(indexing: Indexing, lastAngle: number): { rings: number; matched: number; share: number } {
  const rings = comparableRings(indexing, lastAngle);
  const matched = rings.filter((ring) => indexing.lines.has(ring));
  const strengthOf = (some: SeenRing[]): number => sumOf(some, ([arc]) => arc.weight ** 2);
  const share = matched.length >= 0.8 * rings.length ? 1 : strengthOf(matched) / strengthOf(rings);
  return { rings: rings.length, matched: matched.length, share };
}

/** Whether the first line's ring far outweighs all other matched ones together, which may then be no more than ripples. */
function restsOnFirstLine({ lines }: Indexing): boolean {
  return sumOf([...lines], ([[arc], line]) => (line === 0 ? 1 : -2) * arc.weight) > 0;
}

/** A known calibrant that explains the same rings clearly better. */
export function betterCalibrant(best: Candidate, calibrant: Calibrant, wavelength: number): string | undefined {
  const others = (Object.keys(knownCalibrants) as KnownCalibrant[]).filter((name) => name !== calibrant.name);
  const fits = others.flatMap((name) => {
    const [indexing] = indexFamily(best.family, anglesOf({ kind: 'known', name }, wavelength), firstLinesOfOthers);
    // In a mixture, each calibrant has rings that the other lacks.
    const keepsOurs =
      indexing && [...best.lines.keys()].filter((ring) => indexing.lines.has(ring)).length >= 0.8 * best.lines.size;
    if (!indexing || !(keepsOurs || best.evidence < leastEvidence)) return [];
    const matched = new Set(indexing.lines.values());
    const skipped = Math.max(...matched) - Math.min(...matched) + 1 - matched.size;
    return {
      name,
      evidence: indexing.evidence - Math.min(skipped * costOfMissing({ kind: 'known', name }), 0.3 * indexing.evidence),
    };
  });
  const rival = leastBy(fits, ({ evidence }) => -evidence);
  const ours = best.evidence - best.missing.length * costOfMissing(calibrant);
  return rival && rival.evidence > Math.max(ours, leastEvidence) + clearMargin ? rival.name : undefined;
}

/** `isPicked` says that the user has vouched for the lines of some rings. `isOdd` says that some rings or lines are left over. */
export function doubtsAbout(
  grid: SearchGrid,
  calibrant: Calibrant,
  best: Candidate,
  rivals: Candidate[],
  isPicked: boolean,
): { doubts: string[]; isOdd: boolean } {
  const { pixel1, wavelength } = grid.template;
  const { name } = calibrant;
  const labelOf = (line: number): string => linesOf(calibrant)[line]?.label ?? '';
  const described = ({ cone, lines }: Candidate): string =>
    `${(cone.distance * pixel1 * 1000).toFixed(1)} mm with ${labelOf(Math.min(...lines.values()))} innermost`;
  const doubts: string[] = [];
  // Chance seldom matches line after line, and leaves nothing over.
  const unbroken = 0.5 * (ringCountOf(best) - 1) - best.missing.length;

  const lastAngle = anglesOf(calibrant, wavelength ?? NaN).at(-1) ?? 0;
  const { rings, matched, share } = explainedBy(best, lastAngle);
  // An indexing that leaves out the strongest rings is no rival.
  const rival = rivals.find((each) => explainedBy(each, lastAngle).share > leastShare / 2);
  if (!(share >= leastShare)) doubts.push(`Only ${matched} of ${rings} rings lie on lines of ${name}.`);
  else if (ringCountOf(best) === 1 || (name === 'AgBh' && restsOnFirstLine(best))) {
    // Each order of a layered calibrant is far weaker than the one before.
    const mayStandAlone = isPicked || (restsOnFirstLine(best) && (name === 'AgBh' || !best.endsEarly));
    if (!mayStandAlone) doubts.push('There is only one ring, and nothing shows which line it is.');
  } else if (best.evidence + unbroken < (share === 1 && best.missing.length === 0 ? 0 : leastEvidence) && !isPicked)
    doubts.push(`The rings fit ${name} no better than chance would.`);

  if (showsEveryLine(calibrant) && best.missing.length >= 2 && best.missing.length > 0.27 * best.expected) {
    doubts.push(
      `The lines ${best.missing.slice(0, 4).map(labelOf).join(', ')} of ${name} should show between the others, and do not.`,
    );
  }
  if (doubts.length === 0 && rival && best.score - rival.score < clearMargin) {
    doubts.push(`Two indexings fit about equally well: ${described(best)}, and ${described(rival)}.`);
  }
  const isOdd = doubts.length > 0 || rings - matched > 1 || (showsEveryLine(calibrant) && best.missing.length > 0);
  return { doubts, isOdd };
}
