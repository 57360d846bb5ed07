// The first file's header speaks for a series. What each of the others says is kept too, to see where they disagree.
import { conflict, noticesOf, warning, type Notice } from '../../../model/notice.ts';
import { isSame } from '../../../model/same.ts';
import { withUnit } from '../../../model/units/quantities.ts';
import type { FileFacts, FramePlan, FrameStretch } from '../../base/native/file-types.ts';
import type { Images } from '../formats/format.ts';
import { mapStretches } from '../formats/stretches.ts';
import { historyInWords } from '../formats/history.ts';

let lastFacts: FileFacts = {};

export function withFacts(images: Images): Images {
  const { header, history } = images;
  const stated = (quantity?: { value: number }): number | undefined => (quantity?.value ? quantity.value : undefined);
  const facts: FileFacts = {
    exposure: stated(header.exposure),
    distance: stated(header.distance),
    wavelength: stated(header.wavelength),
    beamRow: stated(header.beamRow),
    beamColumn: stated(header.beamColumn),
    armAngle: header.armAngle?.value,
    applied: historyInWords(history),
    variance: history?.variance,
  };
  // A million files that say the same then share one object.
  const shared = (lastFacts = isSame(facts, lastFacts) ? lastFacts : facts);
  return { ...images, stretches: mapStretches(images.stretches, (stretch) => ({ ...stretch, facts: shared })) };
}

type Stating = Pick<FrameStretch, 'file' | 'facts'>;
type Stated = { file: string; value: number };
type Quantity = Exclude<keyof FileFacts, 'applied' | 'variance'>;

/** The least and the largest value, each with a file that states it. Undefined where none does. */
export function extremesOf(stretches: Stating[], quantity: Quantity): [Stated, Stated] | undefined {
  let extremes: [Stated, Stated] | undefined;
  for (const { file, facts } of stretches) {
    const value = facts?.[quantity];
    if (value === undefined) continue;
    extremes ??= [
      { file, value },
      { file, value },
    ];
    if (value < extremes[0].value) extremes[0] = { file, value };
    if (value > extremes[1].value) extremes[1] = { file, value };
  }
  return extremes;
}

/** More than an encoder's or a monochromator's readings wander by, and enough to move an outer ring by a pixel. */
export const setupQuantities = {
  distance: { name: 'distance', unit: 'mm', differ: (a: number, b: number) => Math.abs(a / b - 1) > 2e-3 },
  wavelength: { name: 'wavelength', unit: 'Å', differ: (a: number, b: number) => Math.abs(a / b - 1) > 1e-3 },
  beamRow: { name: "beam centre's row", unit: 'px', differ: (a: number, b: number) => Math.abs(a - b) > 1 },
  beamColumn: { name: "beam centre's column", unit: 'px', differ: (a: number, b: number) => Math.abs(a - b) > 1 },
  armAngle: { name: "arm's angle", unit: '°', differ: (a: number, b: number) => Math.abs(a - b) > 5e-4 },
} as const;
export type SetupQuantity = keyof typeof setupQuantities;
export const setupQuantityNames = Object.keys(setupQuantities) as SetupQuantity[];

const baseName = (file: string): string => file.slice(file.lastIndexOf('/') + 1);

function movedNotice(stretches: Stating[], isFollowed: boolean): Notice | undefined {
  for (const quantity of isFollowed ? (['wavelength'] as const) : setupQuantityNames) {
    const { name, unit, differ } = setupQuantities[quantity];
    const extremes = extremesOf(stretches, quantity);
    if (!extremes || !differ(extremes[0].value, extremes[1].value)) continue;
    const sides = extremes.map(({ file, value }) => `${withUnit(value, unit)} in ${baseName(file)}`).join(' and ');
    const text = `By their headers, the ${name} is ${sides}, so one geometry cannot serve these frames.`;
    return conflict('detector-moved', `${text} Take the frames of one position at a time.`, { setting: 'frames' });
  }
  return undefined;
}

function mixedNotice(stretches: Stating[]): Notice | undefined {
  const [first] = stretches;
  const other = stretches.find(({ facts }) => facts?.applied !== first?.facts?.applied);
  if (!first || !other) return undefined;
  const [a, b] = [first, other].map(
    ({ file, facts }) => `${baseName(file)} has had ${facts?.applied ? `the ${facts.applied}` : 'no correction'}`,
  );
  return conflict('frames-mixed', `${a}, but ${b}. Take frames that were treated alike.`, { setting: 'frames' });
}

/** Where the files of some frames contradict each other. A geometry that `followsMotion` expects the detector to move. */
export function disagreementsIn({ stretches }: { stretches: Stating[] }, followsMotion = false): Notice[] {
  if (stretches.length < 2) return [];
  const [shortest, longest] = extremesOf(stretches, 'exposure') ?? [];
  return noticesOf(
    movedNotice(stretches, followsMotion),
    mixedNotice(stretches),
    shortest &&
      longest &&
      longest.value > 1.01 * shortest.value &&
      warning(
        'exposure-varies',
        `The exposures run from ${withUnit(shortest.value, 's')} to ${withUnit(longest.value, 's')}, and the frames are not scaled to one.`,
      ),
  );
}

/** In seconds, for each frame. Undefined if no file states one. */
export function exposuresOf({ stretches }: FramePlan): Float64Array | undefined {
  if (stretches.every(({ facts }) => facts?.exposure === undefined)) return undefined;
  return Float64Array.from(stretches.flatMap(({ count, facts }) => Array<number>(count).fill(facts?.exposure ?? NaN)));
}

/** Where the variance of the same frames is stored. Undefined unless all of them have one. */
export function varianceOf({ rows, columns, stretches }: FramePlan): FramePlan | undefined {
  const beside = stretches.flatMap(({ source, facts, ...stretch }) =>
    source.kind === 'hdf5' && facts?.variance ? { ...stretch, source: { ...source, dataset: facts.variance } } : [],
  );
  return beside.length === stretches.length ? { dtype: 'float32', rows, columns, stretches: beside } : undefined;
}
