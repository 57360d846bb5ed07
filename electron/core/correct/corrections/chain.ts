// Builds a recipe's corrections in order, and applies none that the frames have had already.
import { createHash } from 'node:crypto';
import { correctionsOn, type Correction, type CorrectionKey } from '../../../model/corrections.ts';
import { conflict, note, type Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import { isSame } from '../../../model/same.ts';
import { listed } from '../../../model/text/words.ts';
import { Memo } from '../../base/memo.ts';
import { at } from '../../base/typical.ts';
import type { EarlierCorrection, FoundHistory } from '../../frames/formats/history.ts';
import { isSameGeometry } from '../history/inherit.ts';
import { numbersOf } from './applied.ts';
import type { BuilderInput, Built, Effect } from './builder.ts';
import { newBuilders } from './builders.ts';

export type Link = Built<CorrectionKey> & { correction: Correction };

const fingerprintSamples = 65_536;

/** Tells maps apart by a sample of their numbers. */
export function fingerprintOf(effect: Effect): string {
  const hash = createHash('sha256');
  for (const numbers of numbersOf(effect)) {
    const step = Math.floor(numbers.length / fingerprintSamples) | 1;
    const sample = Array.from({ length: Math.ceil(numbers.length / step) }, (_, i) => at(numbers, i * step));
    hash.update(Float32Array.from(sample, (value) => (Number.isNaN(value) ? Infinity : value)));
  }
  return hash.digest('hex').slice(0, 32);
}

const hasUnevenAreas = ({ geometry, distortion }: Recipe): boolean =>
  distortion.enabled ||
  geometry?.detector.offsets !== undefined ||
  (geometry?.detector.panels.some(({ pixels }) => pixels.kind === 'uneven' || pixels.kind === 'corners') ?? false);

/** Why a correction that the frames lack can no longer be applied to them. */
function tooLate({ key, needs }: Correction, history: FoundHistory, recipe: Recipe): string | undefined {
  const { corrections, warpedFrom, planes } = history;
  const had = (...keys: CorrectionKey[]): boolean => corrections.some((earlier) => keys.includes(earlier.key));
  const isDivided = had('flat', 'solidAngle', 'polarization', 'beamPath', 'absoluteScale');
  if (warpedFrom && needs.includes('files')) return 'were warped, so their pixels are no longer those of its map';
  if (key === 'dark' && had('linearity')) return 'were linearised, which comes after it';
  if (['dark', 'linearity'].includes(key) && had('normalize')) return 'were normalised, which comes after it';
  if (['dark', 'linearity', 'normalize'].includes(key) && had('background'))
    return 'have lost their background, which comes after it';
  if (key === 'flat' && recipe.flat.holdsArea && had('solidAngle') && hasUnevenAreas(history.recipe))
    return "have had the solid angle, which evened out the pixels' areas as the flat would";
  const comesBeforeDivision = key === 'linearity' || (key === 'dark' && !planes.divisor);
  return comesBeforeDivision && isDivided ? 'were divided, which comes after it' : undefined;
}

export class CorrectionChain {
  private readonly builders = newBuilders();
  /** For the corrections as an earlier job made them. */
  private readonly earlierBuilders = newBuilders();
  private readonly ratios = new Map<CorrectionKey, Memo<Float32Array>>();

  async build(given: Omit<BuilderInput, 'before'>): Promise<{ links: Link[]; holdsArea: boolean; notices: Notice[] }> {
    const { history, source: file } = given.opened.series;
    const input: BuilderInput = { ...given, before: { holdsArea: history?.holdsArea ?? false } };
    const [links, skipped, notices]: [Link[], string[], Notice[]] = [[], [], []];
    for (const correction of correctionsOn(input.recipe)) {
      const { key, name, setting } = correction;
      const earlier = history?.corrections.findLast((each) => each.key === key);
      const built = earlier ? await this.again(correction, earlier, input) : await this.builders[key].build(input);
      if (built === 'same') skipped.push(name);
      if (!built || built === 'same') continue;
      const isReplaced = 'replaces' in built;
      const late = history && !earlier && tooLate(correction, history, input.recipe);
      if (earlier && !isReplaced) {
        const text = `has had another ${name} already. Start from the raw frames, or do without this one.`;
        notices.push(conflict('already-applied', text, { file, setting }));
      } else if (late) {
        const text = `cannot take the ${name}, for its frames ${late}. Start from the raw frames.`;
        notices.push(conflict('already-applied', text, { file, setting }));
      }
      links.push({ ...built, correction });
      const offset = 'offset' in built.effect ? built.effect.offset : input.before.offset;
      input.before = { offset, holdsArea: input.before.holdsArea || Boolean(built.extras?.holdsArea) };
    }
    if (skipped.length > 0) {
      const text = `has had the ${listed(skipped)} already, so ${skipped.length > 1 ? 'they are' : 'it is'} not applied again.`;
      notices.push(note('already-applied', text, { file }));
    }
    return { links, holdsArea: input.before.holdsArea, notices };
  }

  /** A correction that follows from the geometry can be worked out as it was, and so be exchanged for the new one. */
  private async again(
    { key, needs }: Correction,
    earlier: EarlierCorrection,
    input: BuilderInput,
  ): Promise<'same' | (Built<CorrectionKey> & { replaces?: true }) | undefined> {
    const { recipe, opened } = input;
    const isAlike = isSame(recipe[key], earlier.recipe[key]);
    const isExchangeable = needs.includes('geometry') && !opened.series.history?.warpedFrom;
    const staysPut = !recipe.geometry || isSameGeometry(recipe.geometry, earlier.recipe.geometry);
    if (key === 'jungfrau' || (isAlike && (!isExchangeable || staysPut))) return 'same';
    const built = await this.builders[key].build(input);
    if (!built) return undefined;
    if (fingerprintOf(built.effect) === earlier.fingerprint) return 'same';
    if (!isExchangeable || !('divisor' in built.effect)) return built;
    const old = (await this.earlierBuilders[key].build({ ...input, recipe: earlier.recipe }))?.effect;
    if (!old || !('divisor' in old)) return built;
    const [wanted, had] = [built.effect.divisor.values, old.divisor.values];
    const ratio = this.ratios.get(key) ?? new Memo<Float32Array>();
    this.ratios.set(key, ratio);
    const values = await ratio.get([wanted, had], () => wanted.map((value, pixel) => value / at(had, pixel)));
    return { ...built, effect: { divisor: { values } }, note: 'in place of the earlier one', replaces: true };
  }
}
