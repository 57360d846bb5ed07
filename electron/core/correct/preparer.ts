import type { CorrectionKey } from '../../model/corrections.ts';
import type { Device } from '../../model/devices.ts';
import { FiducialError, toFailure } from '../../model/errors.ts';
import type { FrameValue } from '../../model/frame-values.ts';
import { noticesOf, warning, type Notice } from '../../model/notice.ts';
import { wholeFile } from '../../model/input.ts';
import type { Recipe } from '../../model/recipe.ts';
import { leavesOf } from '../base/leaves.ts';
import { keyOf, Memo } from '../base/memo.ts';
import type { CorrectionMaps } from '../base/native/correction.ts';
import { disagreementsIn } from '../frames/series/file-facts.ts';
import { checkRange, headerOfFrames, knownFrames, shapeOf, type Series } from '../frames/series/series.ts';
import { carriedValues, tableFor } from '../frames/values/frame-values.ts';
import { withFramesLeftOut } from '../frames/values/left-out.ts';
import { geometryNotices, otherPartNotices } from '../instrument/placement/geometry-notices.ts';
import { requireFittingShape } from '../instrument/placement/placement.ts';
import { setupNotices } from '../instrument/placement/setup.ts';
import { kernelMapsOf, type Applied } from './corrections/applied.ts';
import type { BuilderInput, Extras, MeanFrame } from './corrections/builder.ts';
import { CorrectionChain } from './corrections/chain.ts';
import { DistortionBuilder } from './corrections/distortion-builder.ts';
import { rawWordsNotice } from './corrections/jungfrau.ts';
import { motionValuesIn, positioned, type MotionValues, type Positioned } from './frame-positions.ts';
import { EarlierMaps } from './history/earlier-maps.ts';
import { inherit } from './history/inherit.ts';
import { LinkedFiles } from './linked-files.ts';
import { MaskBuilder } from './masks/mask-builder.ts';
import { meanFrameOf } from './mean-frame.ts';
import { noiseFor } from './noise.ts';
import { withFramesPanels } from './opening/flat-geometry.ts';
import { rulesOf, SeriesOpener, type OpenedSeries } from './opening/opener.ts';
import type { PartResult } from './opening/part.ts';
import type { Prepared } from './prepared.ts';

export interface PrepareOptions {
  asInt32?: boolean;
  /** Adds the solid angle that patterns are divided by. */
  forPatterns?: boolean;
  /** A recipe with no geometry takes the one that Fiducial wrote beside the frames. */
  takesGeometry?: boolean;
  /** More frames and more rows of the table are to come. */
  isGrowing?: boolean;
  /** The detector is expected to move, though the geometry does not yet say how. */
  isScan?: boolean;
  /** The one frame that is wanted, where the detector moves. */
  frame?: number;
  /** Nothing is asked of the frames outside the recipe's range, not even the mean of their scales. */
  isRangeAlone?: boolean;
  /** The job of which the recipe's frames are a part. Its frames decide whether the detector moves. */
  whole?: Pick<Recipe['series'], 'frames'>;
  /** For the beam path and the background. The default is the CPU. */
  devices?: Pick<Device, 'id'>[];
}

interface Parts {
  opener: SeriesOpener;
  distortion: DistortionBuilder;
  corrections: CorrectionChain;
  earlier: EarlierMaps;
  mask: MaskBuilder;
  table: Memo<FrameValue[]>;
  motions: Memo<MotionValues>;
  kept: Memo<ReturnType<typeof withFramesLeftOut>>;
  linked: LinkedFiles;
  /** Made when there first is a background. */
  background?: { preparer: Preparer; mean: Memo<MeanFrame> };
}

const newParts = (): Parts => ({
  opener: new SeriesOpener(),
  distortion: new DistortionBuilder(),
  corrections: new CorrectionChain(),
  earlier: new EarlierMaps(),
  mask: new MaskBuilder(),
  table: new Memo(),
  motions: new Memo(),
  kept: new Memo(),
  linked: new LinkedFiles(),
});

/** Turns recipes into kernel inputs. Each part remembers its results, so that an edit redoes only what it touches. */
export class Preparer {
  private parts = newParts();

  /** With `lazily`, the files of a long series are not looked at until their frames are taken. */
  constructor(private readonly options = { lazily: false }) {}

  open(...args: Parameters<SeriesOpener['open']>): Promise<OpenedSeries> {
    return this.parts.opener.open(...args);
  }

  peek(...args: Parameters<SeriesOpener['peek']>): Series {
    return this.parts.opener.peek(...args);
  }

  /** For files that have changed in ways that the parts do not notice. */
  forget(): void {
    this.parts = newParts();
  }

  /** The columns of a recipe's table of frame values. */
  tableOf(series: Series, { values: { table } }: Recipe, isGrowing = false): Promise<FrameValue[]> {
    const key = keyOf([series.frames, isGrowing], table === null ? null : wholeFile(table));
    return this.parts.table.get([series, key], () => tableFor(series, table, isGrowing || series.isBeingWritten));
  }

  private async positioned(
    recipe: Recipe,
    series: Series,
    table: FrameValue[],
    options: PrepareOptions,
  ): Promise<Positioned> {
    const { geometry } = recipe;
    const names = geometry?.pose.motions.map(({ value }) => value).join('\n');
    const known = await this.parts.motions.get([series, series.frames, table, names], (): MotionValues => {
      return geometry ? motionValuesIn({ series, inputs: recipe.series.files, table }, geometry) : new Map();
    });
    const { frames } = options.whole ?? recipe.series;
    const whole = { ...recipe, series: { ...recipe.series, frames } };
    const placed = positioned(whole, known, options.frame, options.isGrowing);
    return { ...placed, recipe: { ...placed.recipe, series: recipe.series } };
  }

  private async average(
    recipe: Recipe,
    check: (series: Series) => void,
    { devices }: PrepareOptions,
  ): Promise<MeanFrame> {
    const { preparer, mean } = (this.parts.background ??= { preparer: new Preparer(), mean: new Memo() });
    check((await preparer.open(recipe.series)).series);
    const prepared = await preparer.prepare(recipe).catch((error: unknown) => {
      const { code, message, setting } = toFailure(error);
      throw setting === 'values' ? new FiducialError(code, message, { setting: 'backgroundValues' }) : error;
    });
    const { series, validity, noise, corrections, maps } = prepared;
    const dependencies = [series, maps.mask, ...leavesOf([validity, noise, corrections.map(({ effect }) => effect)])];
    return mean.get(dependencies, () => meanFrameOf(prepared, devices));
  }

  async prepare(given: Recipe, options: PrepareOptions = {}): Promise<Prepared> {
    const { asInt32 = false, forPatterns = false, takesGeometry = false, devices } = options;
    const stored = await this.open(given.series);
    const opened = given.jungfrau.enabled ? await this.parts.opener.asWords(stored) : stored;
    const { series } = opened;
    if (!this.options.lazily) checkRange(series, given.series.frames);
    const shape = shapeOf(series);
    const inherited = inherit(given, series, takesGeometry);
    const laidOut = withFramesPanels({ ...opened, recipe: inherited.recipe });
    const table = await this.tableOf(series, given, options.isGrowing);
    const placed = await this.positioned(laidOut.recipe, series, table, options);
    const distorted = await this.parts.distortion.build({ recipe: placed.recipe, opened, shape });
    const noise = noiseFor(distorted.recipe, opened);
    const ofFrames = { ...distorted.recipe, noise: noise.settings };
    const recipe = forPatterns ? withPatternsSolidAngle(ofFrames, series) : ofFrames;
    const { geometry } = recipe;
    if (geometry) requireFittingShape(geometry, shape);
    const input = { recipe, opened, shape, distortion: distorted.distortion };
    const average: BuilderInput['average'] = (other, check) => this.average(other, check, options);
    const { links, holdsArea, ...chain } = await this.parts.corrections.build({
      ...input,
      devices,
      table,
      average,
      forPatterns,
      // Scales that the frames have had already are told from others by all their numbers.
      scaled: options.isRangeAlone && !series.history ? recipe.series.frames : undefined,
    });
    const corrections = links.map(({ correction, effect }) => ({ ...correction, effect }));
    const earlierPlanes = await this.parts.earlier.read(series);
    const isInVariance = noise.isStored && !series.history?.isStatistic;
    const maps = await this.parts.earlier.join(kernelMapsOf(corrections), earlierPlanes, isInVariance);
    const {
      shadow,
      doublePixels,
      assembly,
      beamPath,
      leftOut,
      normalizedBy = [],
    } = links.reduce<Extras>((all, { extras }) => ({ ...all, ...extras }), {});
    const kept = await this.parts.kept.get([series, leftOut], () => withFramesLeftOut(series, leftOut));
    const { validity, rules } = rulesOf(recipe, opened, asInt32);
    // A rule judges the values of the picture, so that the patterns have the mask that is on show.
    // It takes no notice of what only scales them.
    const unjudged: CorrectionKey[] = recipe === ofFrames ? ['absoluteScale'] : ['absoluteScale', 'solidAngle'];
    const judged = withoutDivisors(maps, corrections, unjudged);
    const masked = await this.parts.mask.build({
      ...input,
      recipe: ofFrames,
      validity,
      maps: judged,
      shadow,
      doublePixels,
    });
    const doubts = [
      ...disagreementsIn(
        knownFrames(series, recipe.series.frames),
        options.isScan === true || placed.values.length > 0,
      ),
      ...placed.notices,
      ...noticesOf(rawWordsNotice(recipe, opened), forPatterns && keptSolidAngle(recipe, series)),
      ...(geometry
        ? [
            ...geometryNotices(geometry, series.header),
            ...otherPartNotices(geometry, series.input.file),
            ...setupNotices(geometry, headerOfFrames(series, recipe.series.frames), shape),
          ]
        : []),
    ];
    const parts: Partial<PartResult>[] = [
      inherited,
      laidOut,
      ...links,
      chain,
      kept,
      { notices: doubts },
      distorted,
      masked,
    ];
    const otherFiles = await this.parts.linked.addedTo(
      parts.flatMap(({ files = [] }) => files),
      recipe,
    );
    const at = (frame: number): Promise<Prepared> => this.prepare(given, { ...options, frame });
    const sources = { series, inputs: recipe.series.files, table };
    return {
      ...opened,
      travel: placed.moves ? { values: placed.values, at } : undefined,
      positionValues: placed.values,
      series: kept.series,
      frameValues: (which) => carriedValues(sources, [...normalizedBy, ...placed.values], which),
      ...{ recipe, validity, corrections, noise, earlierPlanes, holdsArea, assembly, beamPath },
      rules: { ...rules, masked: [...rules.masked, ...masked.rules] },
      maps: { ...maps, mask: masked.mask },
      mapNotes: Object.fromEntries(links.flatMap(({ correction, note }) => (note ? [[correction.key, note]] : []))),
      distortion: distorted.distortion,
      get files() {
        return series.files.concat(recipe.values.table ?? [], otherFiles);
      },
      notices: parts.flatMap(({ notices = [] }) => notices),
    };
  }
}

/** Frames that were divided by the solid angle in steradians stay so. */
function withPatternsSolidAngle(recipe: Recipe, { history }: Series): Recipe {
  if (recipe.solidAngle.enabled || !recipe.integration.solidAngle || !recipe.geometry) return recipe;
  const earlier = history?.corrections.findLast(({ key }) => key === 'solidAngle');
  return { ...recipe, solidAngle: earlier?.recipe.solidAngle ?? { enabled: true, absolute: false } };
}

/** Patterns that are asked for without the solid angle would be taken to lack it. */
function keptSolidAngle({ solidAngle, integration }: Recipe, { history, source }: Series): Notice | undefined {
  if (solidAngle.enabled || integration.solidAngle) return undefined;
  if (!history?.corrections.some(({ key }) => key === 'solidAngle')) return undefined;
  const text =
    'is divided by the solid angle already, so its patterns are too. For patterns without it, use the raw frames.';
  return warning('already-applied', text, { file: source });
}

function withoutDivisors(maps: CorrectionMaps, corrections: Applied[], keys: CorrectionKey[]): CorrectionMaps {
  const dropped = corrections.flatMap(({ key, effect }) =>
    keys.includes(key) && 'divisor' in effect ? effect.divisor : [],
  );
  return { ...maps, background: undefined, divisors: maps.divisors?.filter((map) => !dropped.includes(map)) };
}
