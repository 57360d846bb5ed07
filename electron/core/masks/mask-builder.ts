import { Flag } from '../../contract/pixel.ts';
import type { Recipe } from '../../contract/recipe.ts';
import { splitInput } from '../files/inputs.ts';
import type { CorrectionMaps, Validity } from '../native/module.ts';
import { keyOf, Memo } from '../recipe/memo.ts';
import type { PartInput, PartResult } from '../recipe/part.ts';
import { firstFrameStatistics } from '../series/survey.ts';
import { composeMask } from './compose.ts';
import { readMaskFile } from './read-mask.ts';

export interface MaskInput extends PartInput {
  validity: Validity;
  /** The other corrections, for rules that rest on corrected values. */
  maps: Omit<CorrectionMaps, 'mask'>;
  /** Nonzero where the beam path casts a shadow. */
  shadow?: Uint8Array;
}

function rulesOf(mask: Recipe['mask']): string[] {
  return [
    mask.file && `nonzero in ${mask.file}`,
    mask.shapes.length > 0 && 'the drawn shapes',
    mask.firstFrameErrors && 'the error pixels of the first frame',
  ].filter((rule) => typeof rule === 'string');
}

export class MaskBuilder {
  private readonly importedMask = new Memo<Uint8Array | undefined>();
  private readonly firstFrameFlags = new Memo<Uint8Array | undefined>();
  private readonly mask = new Memo<Uint8Array>();

  async build({
    recipe,
    opened,
    shape,
    validity,
  }: MaskInput): Promise<PartResult & { mask: Uint8Array; rules: string[] }> {
    const { file, shapes, firstFrameErrors } = recipe.mask;
    const { series, maskParts } = opened;
    const imported = await this.importedMask.get([keyOf(shape, file)], () =>
      file === null ? undefined : readMaskFile(file, shape),
    );
    const flags = await this.firstFrameFlags.get([opened, keyOf(firstFrameErrors && validity)], async () => {
      if (!firstFrameErrors) return undefined;
      const into = new Uint8Array(series.rows * series.columns);
      await firstFrameStatistics(series, validity, composeMask(shape, maskParts), into);
      return into;
    });
    const mask = await this.mask.get([opened, imported, flags, keyOf(shapes)], () =>
      composeMask(shape, [
        ...maskParts,
        { layer: 'imported', bitmap: imported },
        { layer: 'errors', bitmap: flags, bits: Flag.error },
        { layer: 'drawn', shapes },
      ]),
    );
    return { mask, rules: rulesOf(recipe.mask), files: file === null ? [] : [splitInput(file).file], warnings: [] };
  }
}
