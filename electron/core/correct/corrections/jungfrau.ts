import { FiducialError } from '../../../model/errors.ts';
import { noticesOf, warning, type Notice } from '../../../model/notice.ts';
import type { Recipe, Shape } from '../../../model/recipe.ts';
import { keyOf, Memo } from '../../base/memo.ts';
import type { JungfrauMaps } from '../../base/native/correction.ts';
import { at, typicalOf } from '../../base/typical.ts';
import type { Series } from '../../frames/series/series.ts';
import { assemblyOf, doublePixelMask } from '../../instrument/jungfrau-assembly.ts';
import type { Builder, BuilderInput, Built, Extras } from './builder.ts';
import { readGains, readPedestals } from './jungfrau-files.ts';

export const stageNames = ['G0', 'G1', 'G2'] as const;

/** Of the recipe's results. */
export function unitOf({ jungfrau }: Recipe): string {
  return !jungfrau.enabled ? 'ADU' : jungfrau.photonEnergy === null ? 'keV' : 'photons';
}

export function requireRawWords({ dtype, source }: Series): void {
  if (dtype === 'uint16') return;
  throw new FiducialError('unsupported-file', `${source}: holds ${dtype} frames, but raw JUNGFRAU frames are uint16.`);
}

function stageNotices({ jungfrau, dark, noise }: Recipe, pedestals: Float32Array, gains: Float32Array): Notice[] {
  const pixels = pedestals.length / 3;
  const typical = (planes: Float32Array, stage: number): number =>
    typicalOf(pixels, (i) => at(planes, stage * pixels + i));
  const notices = stageNames.flatMap((name, stage) => [
    Number.isNaN(typical(pedestals, stage)) &&
      warning('pedestal-absent', `has no ${name} pedestal, so samples in ${name} are invalid.`, {
        file: jungfrau.pedestals[0]?.file,
      }),
    typical(gains, stage) > 0 !== (stage === 0) &&
      warning('gain-sign', `its ${name} gains have the wrong sign. G0 is positive; G1 and G2 are negative.`, {
        file: jungfrau.gains[0]?.file,
      }),
  ]);
  notices.push(
    dark.enabled &&
      warning('unit-mixed', 'A dark is subtracted on top of the pedestals, so it must be in the converted unit.'),
  );
  notices.push(
    jungfrau.photonEnergy === null &&
      noise.gain === 1 &&
      warning(
        'unit-mixed',
        'The result is in keV, and its variance takes 1 keV for a photon. Give the photon energy, or set the gain to it.',
      ),
  );
  return noticesOf(...notices);
}

/** The conversion of raw JUNGFRAU words, and what is done with the double pixels. */
export class JungfrauBuilder implements Builder<'jungfrau'> {
  private readonly pedestals = new Memo<Float32Array>();
  private readonly gains = new Memo<Float32Array>();
  private readonly conversion = new Memo<JungfrauMaps>();
  private readonly layout = new Memo<Extras>();

  async build({ recipe, opened, shape }: BuilderInput): Promise<Built<'jungfrau'>> {
    const settings = recipe.jungfrau;
    requireRawWords(opened.series);
    const conversion = await this.convert(settings, shape);
    const layout = await this.layout.get([keyOf([shape, settings.doublePixels, settings.assembly])], () => ({
      doublePixels: settings.doublePixels === 'mask' ? doublePixelMask(shape) : undefined,
      assembly: assemblyOf(settings, shape),
    }));
    const files = [...settings.pedestals, ...settings.gains].map((input) => input.file);
    const notices = stageNotices(recipe, conversion.pedestals, conversion.gains);
    return { effect: { jungfrau: conversion }, extras: layout, files, notices };
  }

  private async convert(settings: Recipe['jungfrau'], shape: Shape): Promise<JungfrauMaps> {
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
