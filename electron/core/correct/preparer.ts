import { correctionsOn, noiseOf, type Correction, type CorrectionKey } from '../../model/corrections.ts';
import type { Device } from '../../model/devices.ts';
import type { Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { Rules } from '../../model/series.ts';
import type { CorrectionMaps, Validity } from '../base/native/correction.ts';
import type { Distortion } from '../base/native/geometry.ts';
import { checkFrames, shapeOf } from '../frames/series/series.ts';
import { geometryNotices } from '../instrument/placement/geometry-notices.ts';
import { requireFittingShape } from '../instrument/placement/placement.ts';
import { kernelMapsOf, type Applied } from './corrections/applied.ts';
import type { BuilderInput, Built, Extras } from './corrections/builder.ts';
import { newBuilders, type Builders } from './corrections/builders.ts';
import { DistortionBuilder } from './corrections/distortion-builder.ts';
import { MaskBuilder } from './masks/mask-builder.ts';
import { rulesOf, SeriesOpener, type OpenedSeries } from './opening/opener.ts';

/** A recipe with its files read and its maps computed: all that the kernels need. */
export interface Prepared extends OpenedSeries, Pick<Extras, 'assembly' | 'beamPath'> {
  /** With the pixel size and the gain that are in force. */
  recipe: Recipe;
  validity: Validity;
  rules: Rules;
  /** Those that change the values, in the kernel's order. */
  corrections: Applied[];
  /** Their maps and the mask, as the kernel takes them. */
  maps: CorrectionMaps & { mask: Uint8Array };
  /** How each map was obtained. */
  mapNotes: Partial<Record<CorrectionKey, string>>;
  distortion?: Distortion;
  /** Every file that was read. */
  files: string[];
  /** About the recipe; the series has its own. */
  notices: Notice[];
}

interface PrepareOptions {
  asInt32?: boolean;
  /** For the beam path. The default is the CPU. */
  devices?: Pick<Device, 'id'>[];
}

interface Parts {
  opener: SeriesOpener;
  distortion: DistortionBuilder;
  corrections: Builders;
  mask: MaskBuilder;
}

const newParts = (): Parts => ({
  opener: new SeriesOpener(),
  distortion: new DistortionBuilder(),
  corrections: newBuilders(),
  mask: new MaskBuilder(),
});

/** Turns recipes into kernel inputs. Each part remembers its results, so that an edit redoes only what it touches. */
export class Preparer {
  private parts = newParts();

  /** With `lazily`, the files of a long series are not looked at until their frames are taken. */
  constructor(private readonly options = { lazily: false }) {}

  open(...args: Parameters<SeriesOpener['open']>): Promise<OpenedSeries> {
    return this.parts.opener.open(...args);
  }

  /** For files that have changed in ways that the parts do not notice. */
  forget(): void {
    this.parts = newParts();
  }

  async prepare(given: Recipe, { asInt32 = false, devices }: PrepareOptions = {}): Promise<Prepared> {
    const opened = await this.open(given.series);
    if (!this.options.lazily) checkFrames(opened.series, 0, given.series.frames?.end ?? Infinity);
    const shape = shapeOf(opened.series);
    const distorted = await this.parts.distortion.build({ recipe: given, opened, shape });
    const recipe = { ...distorted.recipe, noise: noiseOf(given) };
    const { geometry } = recipe;
    if (geometry) requireFittingShape(geometry, shape);
    const input = { recipe, opened, shape, distortion: distorted.distortion };
    const built = await this.buildCorrections({ ...input, devices });
    const corrections = built.map(({ correction, effect }) => ({ ...correction, effect }));
    const maps = kernelMapsOf(corrections);
    const { shadow, doublePixels, assembly, beamPath } = built.reduce<Extras>(
      (all, { extras }) => ({ ...all, ...extras }),
      {},
    );
    const { validity, rules } = rulesOf(recipe, opened, asInt32);
    const masked = await this.parts.mask.build({ ...input, validity, maps, shadow, doublePixels });
    const placed = { files: [], notices: geometry ? geometryNotices(geometry, opened.series.header) : [] };
    const parts = [...built, placed, distorted, masked];
    return {
      ...opened,
      recipe,
      validity,
      rules: { ...rules, masked: [...rules.masked, ...masked.rules] },
      corrections,
      maps: { ...maps, mask: masked.mask },
      mapNotes: Object.fromEntries(built.flatMap(({ correction, note }) => (note ? [[correction.key, note]] : []))),
      assembly,
      distortion: distorted.distortion,
      beamPath,
      get files() {
        return opened.series.files.concat(parts.flatMap(({ files = [] }) => files));
      },
      notices: parts.flatMap(({ notices = [] }) => notices),
    };
  }

  private async buildCorrections(input: BuilderInput): Promise<(Built<CorrectionKey> & { correction: Correction })[]> {
    const all = [];
    for (const correction of correctionsOn(input.recipe)) {
      const built = await this.parts.corrections[correction.key].build(input);
      if (built) all.push({ ...built, correction });
    }
    return all;
  }
}
