import { formatInput, type Input } from '../../../model/input.ts';
import { Flag } from '../../../model/mask/pixel.ts';
import { conflict, type Notice } from '../../../model/notice.ts';
import { maskFilesOf, nameOfRule, type MaskReading } from '../../../model/recipe/mask.ts';
import { keyOf, Memo } from '../../base/memo.ts';
import { firstFrameStatistics } from '../../frames/first-frame.ts';
import { filesOfMask, nxmxRejectingBits, readMaskFile, rowOrderOf } from '../../frames/read-mask.ts';
import { gapsOfGeometry } from '../opening/opener.ts';
import type { PartResult } from '../opening/part.ts';
import { composeMask, type MaskPart } from '../painting/compose.ts';
import { describeImport } from './imported.ts';
import { withRules } from './layers.ts';
import { bitmapAsRead, contextOf, keyOfMask, readStoredMask, type StoredMask } from './mask-files.ts';
import { findMaskRows, type MaskRows } from './mask-rows.ts';
import { PanelMaskBuilder, type PanelMasks } from './panel-masks.ts';
import { RuleEvaluator, type RuleInput } from './rules.ts';
import { StepPainter } from './steps.ts';

interface MaskInput extends Omit<RuleInput, 'fixed'> {
  /** Nonzero where the beam path casts a shadow. */
  shadow?: Uint8Array;
  /** Nonzero at JUNGFRAU's double pixels, where the recipe masks them. */
  doublePixels?: Uint8Array;
}

/** Defects are a detector's own map, which is never flipped. */
function defectsNotices(defects: Input | null): Notice[] {
  if (!defects || rowOrderOf(defects) !== 'reversed') return [];
  const text = 'has its rows in reverse order, but defects are read as they are stored. Import it as a mask instead.';
  return [conflict('mask-rows', text, { file: defects.file, setting: 'mask' })];
}

function inWords(
  { recipe: { mask }, shadow, doublePixels }: MaskInput,
  panels: PanelMasks,
  reading: MaskReading,
): string[] {
  return [
    panels.unplaced && 'the pixels that lie in no panel',
    panels.bad && "the panels' own masks",
    mask.file && describeImport(mask.file, reading),
    mask.defects && `the defects in ${formatInput(mask.defects)}`,
    doublePixels && 'the double pixels',
    shadow && "the beam path's shadow",
    ...mask.rules.map(
      (rule) =>
        rule.enabled &&
        (rule.kind === 'file' ? describeImport(rule.file, rule.reading) : `the rule “${nameOfRule(rule)}”`),
    ),
    mask.shapes.length > 0 && 'the drawn shapes',
    mask.firstFrameErrors && 'the error pixels of the first frame',
  ].filter((rule) => typeof rule === 'string');
}

/** Builds a recipe's mask: its layers together, and then its shapes and operations in order. */
export class MaskBuilder {
  private readonly panels = new PanelMaskBuilder();
  private readonly fixed = new Memo<Uint8Array>();
  private readonly rows = new Memo<MaskRows>();
  private readonly importedFile = new Memo<StoredMask | undefined>();
  private readonly imported = new Memo<Uint8Array | undefined>();
  private readonly defects = new Memo<Uint8Array | undefined>();
  private readonly firstFrameFlags = new Memo<Uint8Array | undefined>();
  private readonly rules = new RuleEvaluator();
  private readonly layers = new Memo<Uint8Array>();
  private readonly steps = new StepPainter();
  private readonly mask = new Memo<Uint8Array>();

  async build(input: MaskInput): Promise<PartResult & { mask: Uint8Array; rules: string[] }> {
    const { recipe, opened, shape, shadow, doublePixels } = input;
    const { defects, rules, shapes } = recipe.mask;
    const panels = await this.panels.build(recipe.geometry?.detector, shape);
    const ofDetector: MaskPart[] = [
      { layer: 'gaps', bitmap: doublePixels },
      { layer: 'gaps', bitmap: panels.unplaced },
      { layer: 'file', bitmap: panels.bad },
    ];
    const named = gapsOfGeometry(recipe, opened);
    const gaps: MaskPart[] = named ? [{ layer: 'gaps', shapes: named.shapes }] : [];
    const fixedParts = [...opened.maskParts, ...gaps, ...ofDetector];
    const fixed = await this.fixed.get([opened, named?.name, ...ofDetector.map(({ bitmap }) => bitmap)], () =>
      composeMask(shape, fixedParts),
    );
    const { bitmaps, notices } = await this.rules.evaluate({ ...input, fixed });
    const rows = await this.findRows(input);
    const reading = { ...recipe.mask.reading, flipRows: rows.flipRows };
    const [{ file }, context] = [recipe.mask, contextOf(input)];
    const stored = await this.importedFile.get([keyOfMask(file, context)], () =>
      file === null ? undefined : readStoredMask(file, context),
    );
    const read = await this.readLayers(input, fixed, stored, reading);
    const ofRules = bitmaps.map((bitmap, index): MaskPart => ({
      layer: rules[index]?.kind === 'file' ? 'imported' : 'rules',
      bitmap,
    }));
    const parts: MaskPart[] = [...read, { layer: 'shadow', bitmap: shadow }, ...ofRules];
    const layers = await this.layers.get([fixed, ...parts.map(({ bitmap }) => bitmap)], () =>
      parts.some(({ bitmap }) => bitmap) ? composeMask(shape, [...fixedParts, ...parts]) : fixed,
    );
    const mask = await this.mask.get([layers, JSON.stringify(shapes)], async () =>
      withRules(
        await this.steps.paint(layers, shape, shapes),
        ofRules,
        read.find(({ layer }) => layer === 'imported'),
      ),
    );
    const files = [...maskFilesOf(recipe.mask), ...panels.inputs].flatMap((one) => filesOfMask(one));
    const told = [...rows.notices, ...(stored?.notices ?? []), ...defectsNotices(defects), ...notices];
    return { mask, rules: inWords(input, panels, reading), files, notices: told };
  }

  private async findRows({ recipe, opened, validity }: MaskInput): Promise<MaskRows> {
    const { file, reading } = recipe.mask;
    if (!file || reading.flipRows !== null) return { flipRows: reading.flipRows, notices: [] };
    return this.rows.get([opened, keyOf([reading, validity], file)], () =>
      findMaskRows(file, reading, recipe, () => opened),
    );
  }

  private async readLayers(
    { recipe, opened, shape, validity }: MaskInput,
    fixed: Uint8Array,
    stored: StoredMask | undefined,
    reading: MaskReading,
  ): Promise<MaskPart[]> {
    const { defects, firstFrameErrors } = recipe.mask;
    const imported = await this.imported.get(
      [stored, keyOf(reading)],
      () => stored && bitmapAsRead(stored, shape, reading),
    );
    const defective = await this.defects.get([keyOf(shape, defects)], () =>
      defects === null ? undefined : readMaskFile(defects, shape, nxmxRejectingBits),
    );
    const flags = await this.firstFrameFlags.get([fixed, keyOf(firstFrameErrors && validity)], async () => {
      if (!firstFrameErrors) return undefined;
      const into = new Uint8Array(fixed.length);
      await firstFrameStatistics(opened.series, validity, fixed, into);
      return into;
    });
    return [
      { layer: 'imported', bitmap: imported },
      { layer: 'defects', bitmap: defective },
      { layer: 'errors', bitmap: flags, bits: Flag.error },
    ];
  }
}
