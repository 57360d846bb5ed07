import { termOf } from '../../model/corrections.ts';
import { FiducialError } from '../../model/errors.ts';
import { noticesOf, warning, type Notice } from '../../model/notice.ts';
import { listed } from '../../model/text/words.ts';
import { planWarp } from '../analysis/warp/plan-warp.ts';
import { writeCorrected, type CorrectedSeries } from '../analysis/write-corrected.ts';
import { assumedGainNotice } from '../correct/noise.ts';
import type { Prepared } from '../correct/prepared.ts';
import { writeFrameFiles } from '../exports/frame-files.ts';
import { isFloat } from '../frames/series/validity.ts';
import { digestDatasets } from './digests.ts';
import { defineJob, requireDestination } from './job.ts';

/** Each text starts with the setting's name, for which the command line puts its flag. */
function int32Notices({ recipe, series, corrections, assembly }: Prepared, isWarpOn: boolean): Notice[] {
  const skipped = [...corrections.map(termOf), ...(isWarpOn ? ['warp'] : [])];
  return noticesOf(
    skipped.length > 0 &&
      warning(
        'correction-skipped',
        `int32 writes raw counts: ${listed(skipped)} ${skipped.length > 1 ? 'are' : 'is'} not applied.`,
        { setting: 'int32' },
      ),
    assembly &&
      recipe.jungfrau.doublePixels === 'share' &&
      warning('counted-twice', 'int32 cannot share a double pixel: its whole word is written to each of its places.', {
        setting: 'int32',
      }),
    isFloat(series.dtype) &&
      warning('values-rounded', 'int32 rounds its floats to the nearest integer.', {
        file: series.source,
        setting: 'int32',
      }),
  );
}

/** The next job works the variance out from the values and their history, unless that is not enough. */
function isVarianceLost({ noise, corrections, series }: Prepared, isWarped: boolean): boolean {
  const needsRawCounts = noise.settings.model === 'pyfai' && corrections.length > 0;
  const isOfOneExposure =
    !series.history?.isStatistic && corrections.every(({ kind }) => kind !== 'per frame' && kind !== 'background');
  return isWarped || noise.isStored || needsRawCounts || !isOfOneExposure;
}

export const correctJob = defineJob('correct', async (given, { int32, variance, flags, format, compress }, context) => {
  const { file } = requireDestination(context);
  if (format && (variance || flags || compress))
    throw new FiducialError(
      'bad-option',
      `${file}: only an HDF5 file can hold the variance or the flags, or be compressed.`,
    );
  const recipe = { ...given, warp: { ...given.warp, enabled: given.warp.enabled && !int32 } };
  const prepared = await context.prepare(recipe, { asInt32: int32 });
  const warp = recipe.warp.enabled ? await planWarp(prepared, context) : undefined;
  const limits = int32
    ? int32Notices(prepared, given.warp.enabled)
    : noticesOf(variance && assumedGainNotice(prepared));
  context.notify([...(warp?.summary.notices ?? []), ...limits]);

  const wanted = { variance: variance || (!int32 && isVarianceLost(prepared, warp !== undefined)), flags };
  const extras = (['variance', 'flags'] as const).filter((name) => wanted[name]);
  // The file's recipe names corrections that were not applied, so the file says that too.
  const described = { ...prepared, notices: [...prepared.notices, ...limits] };
  const output = { ...context, file, warp };
  const { digests, ...written }: CorrectedSeries & { digests?: Record<string, string>; files?: string[] } = format
    ? await writeFrameFiles(described, { ...output, format, int32 })
    : await writeCorrected(described, { ...output, compress, planes: [int32 ? 'counts' : 'value', ...extras] });
  return {
    answer: { ...written, warp: warp?.summary },
    summary: { frames: written.frames.length },
    digests: () => digests ?? digestDatasets(file, ['data', ...extras], context),
  };
});
