import { FiducialError } from '../../contract/errors.ts';
import type { CorrectionStep, PixelChain, PixelReport } from '../../contract/view.ts';
import { placementOf, twoThetaAt } from '../geometry/placement.ts';
import { layersAt } from '../masks/layers.ts';
import type { CorrectionMaps } from '../native/module.ts';
import { shapeOf } from '../series/series.ts';
import type { EvaluatedFrame } from './frame-evaluator.ts';
import type { Scene } from './scene.ts';

/** The gain stage for each value of a JUNGFRAU word's top two bits. */
const gainStages = [0, 1, undefined, 2];

/** The corrections in the kernel's order, with the value after each. */
function stepsAt(raw: number, maps: CorrectionMaps, at: number, pixels: number): CorrectionStep[] {
  const steps: CorrectionStep[] = [];
  let value = raw;
  const take = (sign: '−' | '÷' | '×', name: string, by: number | undefined, unit = ''): void => {
    if (by === undefined) return;
    value = sign === '−' ? value - by : sign === '÷' ? value / by : value * by;
    steps.push({ name: `${sign} ${name}`, by, unit, gives: value });
  };
  const stage = gainStages[raw >> 14];
  if (maps.jungfrau && stage !== undefined) {
    take('−', `bits of stage G${stage}`, raw & 0xc000);
    take('−', 'pedestal', maps.jungfrau.pedestals[stage * pixels + at], 'ADU');
    take('÷', 'gain', maps.jungfrau.gains[stage * pixels + at]);
  }
  take('−', 'dark', maps.dark?.[at], maps.jungfrau ? '' : 'ADU');
  const linearity = maps.linearity?.reduce((sum, coefficient, power) => sum + coefficient * value ** (power + 1), 1);
  take('×', 'linearity', linearity);
  take('÷', 'flat', maps.flat?.[at]);
  take('÷', 'solid angle', maps.solidAngle?.[at]);
  take('÷', 'polarization', maps.polarization?.[at]);
  take('÷', 'transmission', maps.transmission?.[at]);
  return steps;
}

/** One pixel's way from raw count to result. The maps' values and the result are the kernel's own. */
export function followPixel(frame: EvaluatedFrame, row: number, column: number): PixelChain {
  const { series, maps, recipe, distortion } = frame.prepared;
  const at = row * series.columns + column;
  const raw = Number(frame.raw[at]);
  const chain: PixelChain = {
    raw,
    steps: stepsAt(raw, maps, at, frame.raw.length),
    value: frame.value[at] ?? NaN,
    variance: frame.variance[at] ?? NaN,
    flags: frame.flags[at] ?? 0,
    maskLayers: layersAt(maps.mask, at),
  };
  if (!recipe.geometry) return chain;
  const twoTheta = twoThetaAt(placementOf(recipe.geometry, shapeOf(series), distortion), row, column);
  const { wavelength } = recipe.geometry;
  if (wavelength === null) return { ...chain, twoTheta };
  const d = wavelength / (2 * Math.sin(twoTheta / 2));
  return { ...chain, twoTheta, d, q: (2 * Math.PI) / d };
}

export function inspectPixel({ image, layer, frame }: Scene, row: number, column: number): PixelReport {
  if (row >= image.rows || column >= image.columns) {
    throw new FiducialError('bad-option', `There is no pixel at row ${row}, column ${column}.`);
  }
  const shown = Number((layer === 'flags' ? image.flags : image.pixels)[row * image.columns + column]);
  return { row, column, shown, chain: frame && followPixel(frame, row, column) };
}
