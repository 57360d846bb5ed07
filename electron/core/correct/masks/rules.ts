import { FiducialError } from '../../../model/errors.ts';
import { hasFreePanels } from '../../../model/geometry/detector.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import { formatInput } from '../../../model/input.ts';
import { Flag } from '../../../model/mask/pixel.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import { nameOfRule, needsGeometry, type MaskRule, type MaskShape } from '../../../model/recipe/mask.ts';
import type { Setting } from '../../../model/settings.ts';
import { leavesOf } from '../../base/leaves.ts';
import { keyOf, Memo } from '../../base/memo.ts';
import { native } from '../../base/native/addon.ts';
import type { CorrectionMaps, Validity } from '../../base/native/correction.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import { runNative } from '../../base/native/run-native.ts';
import type { FlaggedImage } from '../../base/native/view.ts';
import { readFrame } from '../../frames/read-frame.ts';
import { planOfFirstFrame, planOfFrame } from '../../frames/series/series.ts';
import { chipEdgesOf, moduleRectangles } from '../../instrument/catalogue/gaps.ts';
import { tableFilesOf } from '../../instrument/placement/corner-tables.ts';
import { pixelAngleOf, placementOf } from '../../instrument/placement/placement.ts';
import type { PartInput } from '../opening/part.ts';
import { composeMask, spread } from '../painting/compose.ts';
import { bitmapAsRead, contextOf, keyOfMask, readStoredMask } from './mask-files.ts';

export interface RuleInput extends PartInput {
  validity: Validity;
  /** The other corrections, for rules that rest on corrected values. */
  maps: Omit<CorrectionMaps, 'mask'>;
  /** The gaps and the file's own mask. */
  fixed: Uint8Array;
}

/** What each of the recipe's rules found. Undefined for one that is switched off. */
type RuleBitmaps = (Uint8Array | undefined)[];

type Rule<Kind extends MaskRule['kind']> = MaskRule & { kind: Kind };
type Planes = Record<'value' | 'variance', Float32Array> & { flags: Uint8Array };

const refuse = (rule: MaskRule, cause: string, setting?: Setting): FiducialError =>
  new FiducialError('bad-option', `The mask's rule “${nameOfRule(rule)}” ${cause}, or switch the rule off.`, {
    setting,
  });

function geometryFor(rule: MaskRule, { recipe }: RuleInput): Geometry {
  if (recipe.geometry) return recipe.geometry;
  throw refuse(rule, 'needs a geometry. Give one', 'geometry');
}

/** In radians. A q or d that the wavelength cannot reach lies at 180°. */
function twoThetaOf(value: number, rule: Rule<'range'>, { beam: { wavelength } }: Geometry): number {
  if (rule.unit === '2th_deg') return (value * Math.PI) / 180;
  if (wavelength === null) throw refuse(rule, 'needs the wavelength. Give the geometry one');
  const spacing = (rule.unit === 'd_A' ? value : (2 * Math.PI) / value) * 1e-10;
  return 2 * Math.asin(Math.min(1, wavelength / (2 * spacing)));
}

function hasFrame({ opened: { series } }: RuleInput, frame: number): boolean {
  try {
    planOfFrame(series, frame);
    return true;
  } catch {
    return false;
  }
}

const planOf = (input: RuleInput, frame: number): ReturnType<typeof planOfFrame> =>
  hasFrame(input, frame) ? planOfFrame(input.opened.series, frame) : planOfFirstFrame(input.opened.series);

function mark(image: FlaggedImage, low: number, high: number, inside: boolean): Uint8Array {
  const into = new Uint8Array(image.flags.length);
  native.markByValue({ image, low, high, inside, into });
  return into;
}

function floatImage(pixels: Float32Array, { shape: [rows, columns], fixed }: RuleInput): FlaggedImage {
  return { dtype: 'float32', rows, columns, pixels, flags: fixed, hiddenFlags: 0xff };
}

function freePanelsOf({ recipe: { geometry } }: RuleInput): PixelBox[] {
  const panels = geometry && hasFreePanels(geometry.detector) ? geometry.detector.panels : [];
  return panels.map(({ top, left, height, width }) => ({ top, left, height, width }));
}

/** Of the catalogue's modules and of free panels. Where there are neither, the image is one module. */
function moduleEdges({ width }: Rule<'moduleEdges'>, input: RuleInput): Uint8Array {
  const { opened, shape } = input;
  const known: MaskShape[] = [
    ...(opened.recognised.model ? moduleRectangles(opened.recognised.model) : []),
    ...freePanelsOf(input).map((box): MaskShape => ({ kind: 'rectangle', ...box })),
  ];
  const whole: MaskShape = { kind: 'rectangle', top: 0, left: 0, height: shape[0], width: shape[1] };
  const shapes = (known.length > 0 ? known : [whole])
    .filter((module) => module.kind === 'rectangle')
    .flatMap((module) => {
      const [height, breadth] = [Math.min(width, module.height), Math.min(width, module.width)];
      return [
        { ...module, height },
        { ...module, height, top: module.top + module.height - height },
        { ...module, width: breadth },
        { ...module, width: breadth, left: module.left + module.width - breadth },
      ];
    });
  return composeMask(shape, [{ layer: 'rules', shapes }]);
}

function chipEdges(rule: MaskRule, { opened: { recognised }, shape }: RuleInput): Uint8Array {
  const { rows = [], columns = [] } = recognised.model ? chipEdgesOf(recognised.model) : {};
  const shapes = [
    ...rows.map((top): MaskShape => ({ kind: 'rectangle', top, left: 0, height: 1, width: shape[1] })),
    ...columns.map((left): MaskShape => ({ kind: 'rectangle', top: 0, left, height: shape[0], width: 1 })),
  ];
  if (shapes.length === 0) throw refuse(rule, 'needs a detector whose chips the catalogue knows. Choose one');
  return composeMask(shape, [{ layer: 'rules', shapes }]);
}

/** Evaluates the mask's rules, each again only when what it rests on has changed. */
export class RuleEvaluator {
  private found: Memo<Uint8Array>[] = [];
  private readonly saidOfFiles = new Map<string, Notice[]>();
  private readonly angles = new Memo<Float32Array>();
  private readonly corrected = new Memo<Planes>();

  async evaluate(input: RuleInput): Promise<{ bitmaps: RuleBitmaps; notices: Notice[] }> {
    const { rules } = input.recipe.mask;
    this.found = rules.map((_, index) => this.found[index] ?? new Memo());
    const memos = this.found;
    const bitmaps: RuleBitmaps = [];
    for (const [index, rule] of rules.entries()) {
      const find = async (): Promise<Uint8Array> => {
        const bitmap = await this.find(rule, input);
        return rule.grow > 0 ? spread(bitmap, input.shape, rule.grow) : bitmap;
      };
      bitmaps.push(rule.enabled ? await memos[index]?.get(groundsOf(rule, input), find) : undefined);
    }
    const notices = rules.flatMap((rule) =>
      rule.enabled && 'frame' in rule && !hasFrame(input, rule.frame)
        ? warning(
            'mask-rule',
            `The mask's rule “${nameOfRule(rule)}” names frame ${rule.frame}, which this series lacks. ` +
              'It judges the first frame that has data.',
          )
        : [],
    );
    const ofFiles = rules.flatMap((rule) =>
      rule.enabled && rule.kind === 'file' ? (this.saidOfFiles.get(formatInput(rule.file)) ?? []) : [],
    );
    return { bitmaps, notices: [...notices, ...ofFiles] };
  }

  private async find(rule: MaskRule, input: RuleInput): Promise<Uint8Array> {
    switch (rule.kind) {
      case 'file': {
        const stored = await readStoredMask(rule.file, contextOf(input));
        this.saidOfFiles.set(formatInput(rule.file), stored.notices);
        return bitmapAsRead(stored, input.shape, rule.reading);
      }
      case 'moduleEdges':
        return moduleEdges(rule, input);
      case 'chipEdges':
        return chipEdges(rule, input);
      case 'threshold':
        return this.threshold(rule, input);
      case 'outliers':
        return this.outliers(rule, input);
      case 'range': {
        const geometry = geometryFor(rule, input);
        const ends = [rule.from, rule.to].map((value) => twoThetaOf(value, rule, geometry));
        const angles = floatImage(await this.twoTheta(geometry, input), input);
        return mark(angles, Math.min(...ends), Math.max(...ends), !rule.outside);
      }
    }
  }

  private async threshold({ of, frame, below, above }: Rule<'threshold'>, input: RuleInput): Promise<Uint8Array> {
    const [low, high] = [below ?? -Infinity, above ?? Infinity];
    if (of === 'raw') {
      const plan = planOf(input, frame);
      return mark({ ...plan, pixels: await readFrame(plan), flags: input.fixed, hiddenFlags: 0xff }, low, high, false);
    }
    const { value, flags } = await this.correct(frame, input);
    const mask = mark(floatImage(value, input), low, high, false);
    // A saturated pixel has no corrected value, and is above any threshold.
    if (above !== null) native.paintMask({ mask, set: 1, where: { mask: flags, layers: Flag.saturated } });
    return mask;
  }

  private async outliers(rule: Rule<'outliers'>, input: RuleInput): Promise<Uint8Array> {
    const geometry = geometryFor(rule, input);
    const twoTheta = await this.twoTheta(geometry, input);
    const { value, variance } = await this.correct(rule.frame, input);
    // Rings of half a pixel keep the flank of a sharp line from passing for spread.
    const ringWidth = pixelAngleOf(placementOf(geometry, input.shape)) / 2;
    const into = new Uint8Array(value.length);
    native.markRingOutliers({ value, variance, twoTheta, ringWidth, sigmas: rule.sigmas, into });
    return into;
  }

  private twoTheta(geometry: Geometry, input: RuleInput): Promise<Float32Array> {
    const { shape, distortion } = input;
    return this.angles.get(placeGrounds(input), () => {
      const twoTheta = new Float32Array(shape[0] * shape[1]);
      native.fillAngles({ placement: placementOf(geometry, shape, distortion), twoTheta });
      return twoTheta;
    });
  }

  private correct(frame: number, input: RuleInput): Promise<Planes> {
    const { validity, maps, fixed, recipe } = input;
    return this.corrected.get([frame, ...valueGrounds(input)], async () => {
      const plane = (): Float32Array => new Float32Array(fixed.length);
      const outputs = { value: plane(), variance: plane(), flags: new Uint8Array(fixed.length) };
      const request = { validity, maps: { ...maps, mask: fixed }, noise: recipe.noise, devices: [{}], outputs };
      await runNative(native.correct, { ...request, plan: planOf(input, frame) });
      return outputs;
    });
  }
}

function placeGrounds({ recipe, shape, distortion }: RuleInput): unknown[] {
  return [keyOf([recipe.geometry, shape], ...tableFilesOf(recipe.geometry?.detector)), distortion];
}

function valueGrounds({ fixed, validity, maps, recipe }: RuleInput): unknown[] {
  return leavesOf([fixed, validity, maps, recipe.noise]);
}

function groundsOf(rule: MaskRule, input: RuleInput): unknown[] {
  const usesValues = rule.kind === 'outliers' || (rule.kind === 'threshold' && rule.of === 'corrected');
  return [
    JSON.stringify({ ...rule, name: undefined, colour: undefined }),
    input.fixed,
    rule.kind === 'file' && keyOfMask(rule.file, contextOf(input)),
    rule.kind === 'moduleEdges' && JSON.stringify(freePanelsOf(input)),
    ...(needsGeometry(rule) ? placeGrounds(input) : []),
    ...(usesValues ? valueGrounds(input) : []),
  ];
}
