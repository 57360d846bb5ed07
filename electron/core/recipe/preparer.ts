import type { BeamPathSummary } from '../../contract/beam-path.ts';
import type { Device } from '../../contract/devices.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { Rules } from '../../contract/series.ts';
import { BeamPathBuilder } from '../beam-path/beam-path-builder.ts';
import { DistortionBuilder } from '../distortion/distortion-builder.ts';
import { GeometryBuilder } from '../geometry/geometry-builder.ts';
import { MaskBuilder } from '../masks/mask-builder.ts';
import type { CorrectionMaps, Distortion, Validity } from '../native/module.ts';
import { ResponseBuilder, type Response } from '../response/response-builder.ts';
import { rulesOf, SeriesOpener, type OpenedSeries } from '../series/opener.ts';
import { checkFrames, shapeOf } from '../series/series.ts';

/** A recipe with its files read and its maps computed: all that the kernels need. */
export interface Prepared extends OpenedSeries {
  recipe: Recipe;
  validity: Validity;
  rules: Rules;
  maps: CorrectionMaps & { mask: Uint8Array };
  mapNotes: Response['notes'];
  /** How JUNGFRAU modules are put together in a corrected series. */
  assembly?: Response['assembly'];
  distortion?: Distortion;
  beamPath?: BeamPathSummary;
  /** Every file that was read. */
  files: string[];
  /** About the recipe; the series has its own. */
  warnings: string[];
}

interface PrepareOptions {
  asInt32?: boolean;
  /** For the beam path. The default is the CPU. */
  devices?: Pick<Device, 'id'>[];
}

/** Turns recipes into kernel inputs. Each part remembers its results, so that an edit redoes only what it touches. */
export class Preparer {
  private readonly opener = new SeriesOpener();
  private readonly distortion = new DistortionBuilder();
  private readonly geometry = new GeometryBuilder();
  private readonly response = new ResponseBuilder();
  private readonly beamPath = new BeamPathBuilder();
  private readonly mask = new MaskBuilder();

  readonly open = this.opener.open.bind(this.opener);

  /** With `lazily`, the files of a long series are not looked at until their frames are taken. */
  constructor(private readonly options = { lazily: false }) {}

  async prepare(given: Recipe, { asInt32 = false, devices }: PrepareOptions = {}): Promise<Prepared> {
    const opened = await this.open(given.series);
    if (!this.options.lazily) checkFrames(opened.series, 0, given.series.frames?.end ?? Infinity);
    const shape = shapeOf(opened.series);
    const distorted = await this.distortion.build({ recipe: given, opened, shape });
    const { recipe } = distorted;
    const input = { recipe, opened, shape, distortion: distorted.distortion };
    const geometry = await this.geometry.build(input);
    const response = await this.response.build(input);
    const beamPath = await this.beamPath.build({ ...input, devices });
    const maps = { ...response.maps, ...geometry.maps, transmission: beamPath.transmission };
    const { validity, rules } = rulesOf(recipe, opened, asInt32);
    const masked = await this.mask.build({
      ...input,
      validity,
      maps,
      shadow: beamPath.shadow,
      doublePixels: response.doublePixels,
    });
    const parts = [response, geometry, distorted, beamPath, masked];
    return {
      ...opened,
      recipe,
      validity,
      rules: { ...rules, masked: [...rules.masked, ...masked.rules] },
      maps: { ...maps, mask: masked.mask },
      mapNotes: response.notes,
      assembly: response.assembly,
      distortion: distorted.distortion,
      beamPath: beamPath.summary,
      get files() {
        return [...new Set([opened.series, ...parts].flatMap(({ files }) => files))];
      },
      warnings: parts.flatMap(({ warnings }) => warnings),
    };
  }
}
