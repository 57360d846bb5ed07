// What a fit takes on trust, and how its result follows from that.
import type { Poni } from '../../../model/geometry/poni.ts';
import { note, warning, type Notice } from '../../../model/notice.ts';
import type { Fit } from '../../../model/summaries/fit.ts';
import { leastBy, middleOf } from '../../base/numbers.ts';
import type { Finding } from './search/search.ts';

/** `cellUncertainty` is relative, and undefined where nobody states one. */
export function assumptionsOf(
  { wavelength, pixel1, parallax }: Poni,
  fit: Fit,
  cellUncertainty: number | undefined,
): Notice {
  const follows = fit.distanceByWavelength;
  const sentences = [
    follows !== undefined &&
      `The σ take the wavelength of ${((wavelength ?? NaN) * 1e10).toPrecision(6)} Å as exact: if it is 0.1% longer, the distance is ${(-0.1 * follows).toFixed(2)}% shorter.`,
    `The distance is in proportion to the pixel size, taken as exactly ${Number((pixel1 * 1e6).toPrecision(6))} µm.`,
    !parallax && 'Parallax is not corrected, so the distance reaches to the depth at which the sensor absorbs.',
    cellUncertainty === undefined
      ? 'The cell has no stated uncertainty, and is taken as exact.'
      : `The σ include the cell's ${(cellUncertainty * 1e6).toPrecision(2)} parts in a million.`,
  ];
  return note('assumed', sentences.filter(Boolean).join(' '));
}

/** How far apart, as a share of their radius, the rings come in pairs that the calibrant does not list; or else 0. */
export function splitOf({ best: { lines } }: Finding): number {
  const lineAt = new Map([...lines].map(([{ band }, line]) => [band.bin, line]));
  const split = [...lines].filter(([ring, line]) => ring.split && (lineAt.get(ring.split.bin) ?? line) === line);
  const countOf = (some: typeof split): number => new Set(some.map(([, line]) => line)).size;
  const shareOf = ([ring]: (typeof split)[number]): number => ring.split?.share ?? 0;
  const all = new Set(lines.values()).size;
  if (countOf(split) >= Math.max(2, all / 3)) return middleOf(split, shareOf);
  // Only the outer rings may be resolved. Fewer will do if they agree on how far apart their parts are.
  const agreeing = split.map((one) => split.filter((other) => Math.abs(shareOf(other) / shareOf(one) - 1) < 0.1));
  const most = leastBy(agreeing, (some) => -countOf(some)) ?? [];
  return countOf(most) >= Math.max(2, all / 6) ? middleOf(most, shareOf) : 0;
}

export function noticesOfSplit(split: number): Notice[] {
  const text = `The rings come in pairs ${(100 * split).toFixed(1)}% apart. The lines may lie anywhere between them, and the σ allow for that.`;
  return split > 0 ? [warning('misfit', text)] : [];
}

export function noticesOfFinding(finding: Finding, isOneRing: boolean): Notice[] {
  const { pattern, best, isOnTrust } = finding;
  const { name } = best.calibrant;
  const first = Math.min(...best.lines.values());
  const foreign = pattern.rings.filter((ring) => ring.foreignness < 0.2 && !best.lines.has(ring)).length;
  const rings = foreign === 1 ? 'One strong ring lies' : `${foreign} strong rings lie`;
  return [
    ...(isOnTrust || isOneRing
      ? [
          warning(
            'assumed',
            `The innermost strong ring is taken for ${first === 0 ? 'the first line' : `line ${first + 1}`} of ${name}. There are too few rings to make sure of that.`,
          ),
        ]
      : []),
    ...(foreign > 0 ? [note('foreign-rings', `${rings} on no line of ${name}, and took no part.`)] : []),
  ];
}
