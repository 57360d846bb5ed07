import { FiducialError } from '../../contract/errors.ts';
import type { Recipe, Shape } from '../../contract/recipe.ts';
import { splitInput } from '../files/inputs.ts';
import type { CorrectionMaps } from '../native/module.ts';
import { keyOf, Memo } from '../recipe/memo.ts';
import type { PartInput, PartResult } from '../recipe/part.ts';
import type { Series } from '../series/series.ts';
import { at, typicalOf } from '../statistics/typical.ts';
import { assemblyOf, doublePixelMask, type Assembly } from './assembly.ts';
import { readGains, readPedestals } from './jungfrau-files.ts';

export const stageNames = ['G0', 'G1', 'G2'] as const;

export interface JungfrauPart extends PartResult {
  conversion?: CorrectionMaps['jungfrau'];
  /** Nonzero where they are to be masked. */
  doublePixels?: Uint8Array;
  assembly?: Assembly;
}

/** Of the recipe's results. */
export function unitOf({ jungfrau }: Recipe): string {
  return !jungfrau.enabled ? 'ADU' : jungfrau.photonEnergy === null ? 'keV' : 'photons';
}

export function requireRawWords({ dtype, source }: Series): void {
  if (dtype === 'uint16') return;
  throw new FiducialError('unsupported-file', `${source}: holds ${dtype} frames, but raw JUNGFRAU frames are uint16.`);
}

function stageWarnings({ jungfrau, dark, noise }: Recipe, pedestals: Float32Array, gains: Float32Array): string[] {
  const pixels = pedestals.length / 3;
  const typical = (planes: Float32Array, stage: number): number =>
    typicalOf(pixels, (i) => at(planes, stage * pixels + i));
  const warnings = stageNames.flatMap((name, stage) => [
    Number.isNaN(typical(pedestals, stage)) &&
      `${jungfrau.pedestals[0] ?? ''}: has no ${name} pedestal, so samples in ${name} are invalid.`,
    typical(gains, stage) > 0 !== (stage === 0) &&
      `${jungfrau.gains[0] ?? ''}: its ${name} gains have the wrong sign. G0 is positive; G1 and G2 are negative.`,
  ]);
  warnings.push(dark.enabled && 'A dark is subtracted on top of the pedestals, so it must be in the converted unit.');
  warnings.push(
    jungfrau.photonEnergy === null &&
      noise.gain === 1 &&
      'The result is in keV, and its variance takes 1 keV for a photon. Give the photon energy, or set the gain to it.',
  );
  return warnings.filter((warning) => typeof warning === 'string');
}

/** The conversion of raw JUNGFRAU words, and what is done with the double pixels. */
export class JungfrauBuilder {
  private readonly pedestals = new Memo<Float32Array>();
  private readonly gains = new Memo<Float32Array>();
  private readonly conversion = new Memo<NonNullable<CorrectionMaps['jungfrau']>>();
  private readonly layout = new Memo<Pick<JungfrauPart, 'doublePixels' | 'assembly'>>();

  async build({ recipe, opened, shape }: PartInput): Promise<JungfrauPart> {
    const settings = recipe.jungfrau;
    if (!settings.enabled) return { files: [], warnings: [] };
    requireRawWords(opened.series);
    const conversion = await this.convert(settings, shape);
    const layout = await this.layout.get([keyOf([shape, settings.doublePixels, settings.assembly])], () => ({
      doublePixels: settings.doublePixels === 'mask' ? doublePixelMask(shape) : undefined,
      assembly: assemblyOf(settings, shape),
    }));
    const files = [...settings.pedestals, ...settings.gains].map((input) => splitInput(input).file);
    return { conversion, ...layout, files, warnings: stageWarnings(recipe, conversion.pedestals, conversion.gains) };
  }

  private async convert(settings: Recipe['jungfrau'], shape: Shape): Promise<NonNullable<CorrectionMaps['jungfrau']>> {
    const { highGain, photonEnergy } = settings;
    const pedestals = await this.pedestals.get([keyOf([shape, highGain], ...settings.pedestals)], () =>
      readPedestals(settings.pedestals, shape, highGain),
    );
    const perKeV = await this.gains.get([keyOf([shape, highGain], ...settings.gains)], () =>
      readGains(settings.gains, shape, highGain),
    );
    return this.conversion.get([pedestals, perKeV, photonEnergy], () => ({
      pedestals,
      gains: photonEnergy === null ? perKeV : perKeV.map((gain) => gain * photonEnergy),
    }));
  }
}
