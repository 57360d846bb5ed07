import { FiducialError } from '../../contract/errors.ts';
import { Flag } from '../../contract/pixel.ts';
import type { Geometry, Recipe, Shape } from '../../contract/recipe.ts';
import type { Rules } from '../../contract/series.ts';
import { gapRectangles } from '../detectors/gaps.ts';
import { fingerprint, splitInput } from '../files/inputs.ts';
import { polarizationMap, solidAngleMap } from '../geometry/correction-maps.ts';
import { requireFittingShape } from '../geometry/placement.ts';
import { readMap, type CorrectionMap } from '../maps/read-map.ts';
import { composeMask, type MaskPart } from '../masks/compose.ts';
import { nxmxRejectingBits, readBitmap, readMaskFile } from '../masks/read-mask.ts';
import type { CorrectionMaps, Validity } from '../native/module.ts';
import { openSeries, shapeOf, type Series } from '../series/series.ts';
import { firstFrameStatistics, surveySeries, type Survey } from '../series/survey.ts';
import { typeRanges, validityOf } from '../series/validity.ts';
import { Memo } from './memo.ts';
import { recipeWarnings } from './warnings.ts';

export interface OpenedSeries {
  series: Series;
  survey: Survey;
  /** The gaps and the file's own mask. */
  maskParts: MaskPart[];
}

/** A recipe with its files read and its maps computed: all that the kernels need. */
export interface Prepared extends OpenedSeries {
  recipe: Recipe;
  validity: Validity;
  rules: Rules;
  maps: CorrectionMaps & { mask: Uint8Array };
  mapNotes: { dark?: string; flat?: string };
  /** Every file that was read. */
  files: string[];
  /** About the recipe; the series has its own. */
  warnings: string[];
}

/** Changes when the settings do, or when one of the files is replaced. */
function keyOf(settings: unknown, ...inputs: (string | null)[]): string {
  return JSON.stringify([settings, inputs.map((input) => input && [input, fingerprint(splitInput(input).file)])]);
}

function geometryFor(correction: string, { geometry }: Recipe): Geometry {
  if (geometry) return geometry;
  throw new FiducialError('bad-option', `The ${correction} correction needs a geometry. Give a PONI file (--poni).`);
}

function rulesOf(recipe: Recipe, opened: OpenedSeries, asInt32: boolean): Pick<Prepared, 'validity' | 'rules'> {
  const { dtype, header, ownMasks, source } = opened.series;
  const { model, smallNegativesAreMarkers } = opened.survey;
  const { markers, dummy, mask } = recipe;
  const saturation = recipe.saturation.enabled
    ? { value: recipe.saturation.value, source: 'as set' }
    : header.saturation;
  if (saturation && saturation.value < typeRanges[dtype][0]) {
    throw new FiducialError(
      'bad-option',
      `${source}: every ${dtype} value is above the saturation ${saturation.value}.`,
    );
  }
  const settings = { dtype, markers, smallNegativesAreMarkers, saturation, asInt32 };
  const { validity, rules } = validityOf({ ...settings, dummy: dummy.enabled ? dummy : undefined });
  const masked = [
    model && gapRectangles(model).length > 0 && `the gaps of the ${model.name}`,
    ownMasks.length > 0 && "the low 16 bits of the file's own mask",
    mask.file && `nonzero in ${mask.file}`,
    mask.shapes.length > 0 && 'the drawn shapes',
    mask.firstFrameErrors && 'the error pixels of the first frame',
  ].filter((rule) => typeof rule === 'string');
  return { validity, rules: { masked, ...rules } };
}

/** Turns recipes into kernel inputs. It remembers each part, so that an edit redoes only what it touches. */
export class Preparer {
  private readonly series = new Memo<OpenedSeries>();
  private readonly importedMask = new Memo<Uint8Array | undefined>();
  private readonly firstFrameFlags = new Memo<Uint8Array | undefined>();
  private readonly mask = new Memo<Uint8Array>();
  private readonly maps = { dark: new Memo<CorrectionMap>(), flat: new Memo<CorrectionMap>() };
  private readonly solidAngle = new Memo<Float32Array>();
  private readonly polarization = new Memo<Float32Array>();

  /** With `afresh`, reads the files' structure again even if it is remembered. */
  open(files: string[], { afresh = false } = {}): Promise<OpenedSeries> {
    if (afresh) this.series.clear();
    return this.series.get([JSON.stringify(files)], async () => {
      const series = openSeries(files);
      const survey = await surveySeries(series);
      const maskParts: MaskPart[] = [{ layer: 'gaps', shapes: survey.model && gapRectangles(survey.model) }];
      for (const plan of series.ownMasks) {
        maskParts.push({ layer: 'file', bitmap: await readBitmap(plan, nxmxRejectingBits) });
      }
      return { series, survey, maskParts };
    });
  }

  async prepare(recipe: Recipe, { asInt32 = false } = {}): Promise<Prepared> {
    const opened = await this.open(recipe.series.files);
    const { series } = opened;
    const shape = shapeOf(series);
    if (recipe.geometry) requireFittingShape(recipe.geometry, shape);
    const dark = await this.readMap('dark', recipe, shape);
    const flat = await this.readMap('flat', recipe, shape);
    const { validity, rules } = rulesOf(recipe, opened, asInt32);
    const maskFiles = recipe.mask.file === null ? [] : [splitInput(recipe.mask.file).file];
    return {
      ...opened,
      validity,
      rules,
      recipe,
      maps: {
        mask: await this.composeMask(recipe.mask, opened, validity),
        dark: dark?.values,
        darkVariance: dark?.variance,
        flat: flat?.values,
        flatVariance: flat?.variance,
        ...(await this.geometryMaps(recipe, shape)),
      },
      mapNotes: { dark: dark?.note, flat: flat?.note },
      files: [...new Set([series.files, dark?.files ?? [], flat?.files ?? [], maskFiles].flat())],
      warnings: [
        dark?.warnings ?? [],
        flat?.warnings ?? [],
        recipeWarnings(recipe, series.header, dark?.header),
      ].flat(),
    };
  }

  private async readMap(role: 'dark' | 'flat', recipe: Recipe, shape: Shape): Promise<CorrectionMap | undefined> {
    const { enabled, file, variance } = recipe[role];
    if (!enabled || file === null) return undefined;
    return this.maps[role].get([keyOf([shape, recipe.markers], file, variance)], () =>
      readMap(role, { file, variance }, shape, recipe.markers),
    );
  }

  private async composeMask(settings: Recipe['mask'], opened: OpenedSeries, validity: Validity): Promise<Uint8Array> {
    const { file, shapes, firstFrameErrors } = settings;
    const { series, maskParts } = opened;
    const shape = shapeOf(series);
    const imported = await this.importedMask.get([keyOf(shape, file)], () =>
      file === null ? undefined : readMaskFile(file, shape),
    );
    const flags = await this.firstFrameFlags.get([opened, keyOf(firstFrameErrors && validity)], async () => {
      if (!firstFrameErrors) return undefined;
      const into = new Uint8Array(series.rows * series.columns);
      await firstFrameStatistics(series, validity, composeMask(shape, maskParts), into);
      return into;
    });
    return this.mask.get([opened, imported, flags, keyOf(shapes)], () =>
      composeMask(shape, [
        ...maskParts,
        { layer: 'imported', bitmap: imported },
        { layer: 'errors', bitmap: flags, bits: Flag.error },
        { layer: 'drawn', shapes },
      ]),
    );
  }

  private async geometryMaps(recipe: Recipe, shape: Shape): Promise<CorrectionMaps> {
    const { geometry, solidAngle, polarization } = recipe;
    const maps: CorrectionMaps = {};
    if (solidAngle.enabled) {
      maps.solidAngle = await this.solidAngle.get([keyOf([geometry, shape, solidAngle])], () =>
        solidAngleMap(geometryFor('solid-angle', recipe), shape, solidAngle.absolute),
      );
    }
    if (polarization.enabled) {
      maps.polarization = await this.polarization.get([keyOf([geometry, shape, polarization])], () =>
        polarizationMap(geometryFor('polarization', recipe), shape, polarization),
      );
    }
    return maps;
  }
}
