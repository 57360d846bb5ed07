import { FiducialError } from '../../../model/errors.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import type { Context } from '../../base/context.ts';
import { inSteps } from '../../base/progress.ts';
import { at } from '../../base/typical.ts';
import type { DerivedMaps } from '../../frames/maps-file.ts';
import { levelsOf, type Level } from './levels.ts';
import { openSource, requireSameShape, varianceOfMean, withoutCosmics, type OpenedSource } from './sources.ts';

function exposureOf({ exposure, source }: Level): number {
  if (exposure !== undefined) return exposure;
  throw new FiducialError('bad-option', `${source.files[0]?.file ?? ''}: states no exposure time. Give them.`, {
    setting: 'exposures',
  });
}

/** A straight line through the levels, weighted by their frames, is a sum of their means with these factors. */
function lineFactors(levels: Level[]): { slope: number[]; valueAt: (exposure: number) => number[] } {
  const points = levels.map((level) => ({ time: exposureOf(level), weight: level.frames }));
  if (new Set(points.map(({ time }) => time)).size < 2) {
    throw new FiducialError('bad-option', 'The dark current needs darks at two or more different exposure times.');
  }
  const total = points.reduce((sum, { weight }) => sum + weight, 0);
  const centre = points.reduce((sum, { time, weight }) => sum + weight * time, 0) / total;
  const spread = points.reduce((sum, { time, weight }) => sum + weight * (time - centre) ** 2, 0);
  const slope = points.map(({ time, weight }) => (weight * (time - centre)) / spread);
  return {
    slope,
    valueAt: (exposure) => points.map(({ weight }, i) => weight / total + (exposure - centre) * at(slope, i)),
  };
}

/** Each pixel's dark as offset + current · exposure. One level is in memory at a time. */
export async function deriveDarkCurrent(recipe: Recipe, context: Context): Promise<DerivedMaps> {
  const settings = recipe.maps.darkCurrent;
  const levels = levelsOf(settings, 1);
  const line = lineFactors(levels);
  const first = await openSource(recipe, (levels[0] as Level).source);
  const { rows, columns, simulated } = first.series;
  const results = [
    ...(settings.at === null ? [] : [{ name: 'dark', unit: 'ADU', factors: line.valueAt(settings.at) }]),
    { name: 'dark_current', unit: 'ADU/s', factors: line.slope },
    { name: 'dark_offset', unit: 'ADU', factors: line.valueAt(0) },
  ].map((result) => ({ ...result, sum: new Float64Array(rows * columns), variance: new Float32Array(rows * columns) }));

  const frames = levels.reduce((sum, level) => sum + level.frames, 0);
  const step = inSteps(context, frames);
  const notices: Notice[] = [];
  const files: string[] = [];
  for (const [index, level] of levels.entries()) {
    const source: OpenedSource = index === 0 ? first : await openSource(recipe, level.source);
    requireSameShape(source, first);
    const darks = await withoutCosmics(source, step(level.frames));
    for (const { factors, sum, variance } of results) {
      const factor = at(factors, index);
      for (let i = 0; i < sum.length; i++) {
        sum[i] = at(sum, i) + factor * at(darks.mean, i);
        variance[i] = at(variance, i) + factor ** 2 * varianceOfMean(darks, i);
      }
    }
    notices.push(...darks.notices);
    files.push(...source.files);
  }

  const hasVariance = levels.every((level) => level.frames > 1);
  if (!hasVariance)
    notices.push(warning('few-frames', 'A level of one frame gives no variance, and keeps its cosmic rays.'));
  const planes: DerivedMaps['planes'] = {};
  for (const { name, unit, sum, variance } of results) {
    planes[name] = { values: new Float32Array(sum), unit };
    if (hasVariance) planes[`${name}_variance`] = { values: variance, unit: unit.replace(/(\w+)/g, '$1^2') };
  }
  return {
    report: { kind: 'darkCurrent', rows, columns, framesUsed: { darks: frames }, notices },
    ...{ planes, exposure: settings.at ?? undefined, recipe, simulated, files },
  };
}
