import { FiducialError } from '../../../model/errors.ts';
import { rangesOf } from '../../../model/frame-ranges.ts';
import type { Input } from '../../../model/input.ts';
import { Defect } from '../../../model/mask/defects.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import type { Context } from '../../base/context.ts';
import type { Summary } from '../../base/native/statistics.ts';
import { inSteps } from '../../base/progress.ts';
import { at, countPixels } from '../../base/typical.ts';
import { largestAdc } from '../../correct/corrections/jungfrau-files.ts';
import { requireRawWords, stageNames } from '../../correct/corrections/jungfrau.ts';
import type { DerivedMaps } from '../../frames/maps-file.ts';
import { keptFrames, requireFrames } from '../../frames/series/kept-frames.ts';
import { doubleLines } from '../../instrument/jungfrau-assembly.ts';
import { gather } from '../statistics/gather.ts';
import { measureIntensities } from '../statistics/intensities.ts';
import { summarise } from '../statistics/totals.ts';
import { evidenceDatasets, markDefects, scoreDefects } from './defects.ts';
import { openSource, requireSameShape, wholeSource, type OpenedSource } from './sources.ts';

/** A word's top two bits for G0, G1 and G2. */
const stageBits = [0x0000, 0x4000, 0xc000];

async function openRun(recipe: Recipe, files: Input[]): Promise<OpenedSource | undefined> {
  if (files.length === 0) return undefined;
  // A saturation that a header gives for converted values would reject the gain bits.
  const run = await openSource({ ...recipe, saturation: { enabled: true, value: 0xfffe } }, wholeSource(files));
  requireRawWords(run.series);
  return run;
}

/** A frame's mean word has the gain bits of most of its pixels. */
async function sortByStage(run: OpenedSource, context: Context): Promise<(OpenedSource | undefined)[]> {
  const { frames, means } = await measureIntensities(run, run.selection, context);
  const stageOf = (mean: number | null = null): number => (mean === null ? -1 : Math.min(2, Math.floor(mean / 0x4000)));
  return stageBits.map((_, stage) => {
    const others = frames.filter((_frame, i) => stageOf(means[i]) !== stage);
    if (others.length === frames.length) return undefined;
    const selection = keptFrames(run.series, null, rangesOf(others));
    return { ...run, selection, frames: selection.indices.length };
  });
}

async function measureStage(
  run: OpenedSource,
  stage: number,
  context: Context,
): Promise<Summary & { notices: Notice[] }> {
  const name = stageNames[stage] ?? '';
  requireFrames(run.series, run.selection, 2, `the noise of ${name}`);
  const bits = at(stageBits, stage);
  // 0x4000 is an error and 0xC000 an overload.
  const window = { low: bits + Math.min(stage, 1), high: bits + largestAdc };
  const { totals, notices } = await gather(run, run.selection.plan, { window }, context);
  const offset = new Float32Array(totals.rows * totals.columns).fill(bits);
  const summary = await summarise({ ...totals, line: { offset } });
  if (countPixels(offset.length, (i) => at(summary.outside, i) > at(summary.count, i)) > offset.length / 2) {
    throw new FiducialError(
      'bad-option',
      `${run.series.source}: is given as ${name}, but most samples have another gain.`,
    );
  }
  return { ...summary, notices: [...run.series.notices, ...notices] };
}

/** The mean and noise of each gain stage, over the samples that are in that stage. */
export async function derivePedestals(recipe: Recipe, context: Context): Promise<DerivedMaps> {
  const { g0, g1, g2, mixed } = recipe.maps.pedestals;
  const mixedRun = await openRun(recipe, mixed);
  const named = [await openRun(recipe, g0), await openRun(recipe, g1), await openRun(recipe, g2)];
  const step = inSteps(
    context,
    [mixedRun, mixedRun, ...named].reduce((sum, run) => sum + (run?.frames ?? 0), 0),
  );
  const sorted = mixedRun ? await sortByStage(mixedRun, step(mixedRun.frames)) : [];
  const runs = named.map((run, stage) => run ?? sorted[stage]);
  const [first] = runs;
  if (!first)
    throw new FiducialError('bad-option', 'Pedestals need a dark run in G0, and none of these frames is one.');
  const { rows, columns, header, simulated } = first.series;
  const pixels = rows * columns;

  const stack = (): Float32Array => new Float32Array(3 * pixels).fill(NaN);
  const [pedestal, variance, noise, wrong] = [stack(), stack(), stack(), new Uint32Array(3 * pixels)];
  const [framesUsed, wrongGain]: [Record<string, number>, Record<string, number>] = [{}, {}];
  const stuck = new Uint8Array(pixels);
  const notices: Notice[] = [];
  let evidence;
  for (const [stage, name] of stageNames.entries()) {
    const run = runs[stage];
    if (!run) {
      notices.push(
        warning('pedestal-absent', `There is no dark run in ${name}, so samples in ${name} will be invalid.`),
      );
      continue;
    }
    requireSameShape(run, first);
    const summary = await measureStage(run, stage, step(run.frames));
    pedestal.set(summary.mean, stage * pixels);
    wrong.set(summary.outside, stage * pixels);
    summary.variance.forEach((value, i) => {
      noise[stage * pixels + i] = Math.sqrt(value);
      variance[stage * pixels + i] = value / at(summary.count, i);
      if (at(summary.outside, i) > at(summary.count, i)) stuck[i] = 1;
    });
    framesUsed[name] = run.frames;
    wrongGain[name] = summary.outside.reduce((sum, count) => sum + count, 0);
    notices.push(...summary.notices);
    evidence ??= await scoreDefects(
      [run],
      { darks: { ...summary, quantum: 0, isWhole: true } },
      context,
      doubleLines([rows, columns]),
    );
  }
  if (!evidence) throw new Error('G0 gives the evidence');
  const { certain } = evidence.scores;
  stuck.forEach((isStuck, i) => {
    if (isStuck) certain[i] = at(certain, i) | Defect.dead | Defect.stuck;
  });
  const { mask, counts } = await markDefects(evidence, recipe.maps.thresholds);
  return {
    report: { kind: 'pedestals', rows, columns, framesUsed, wrongGain, defects: counts, notices },
    planes: {
      pedestal: { values: pedestal, unit: 'ADU' },
      pedestal_variance: { values: variance, unit: 'ADU^2' },
      noise: { values: noise, unit: 'ADU' },
      wrong_gain_count: { values: wrong, unit: '' },
      pixel_mask: { values: mask, unit: '' },
    },
    others: evidenceDatasets(evidence),
    ...{ exposure: header.exposure?.value, recipe, simulated },
    files: runs.flatMap((run) => run?.files ?? []),
  };
}
