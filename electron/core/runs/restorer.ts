import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { wholeFile } from '../../model/input.ts';
import { MaskLayer } from '../../model/mask/pixel.ts';
import type { Recipe } from '../../model/recipe.ts';
import { emptyMask, isOperation, plainReading } from '../../model/recipe/mask.ts';
import { hashBytes } from '../base/files/hashing.ts';
import { publishInHome, type Output } from '../base/files/publish.ts';
import { restoredFolder } from '../base/home.ts';
import { native } from '../base/native/addon.ts';
import { bitmapOf } from '../correct/painting/compose.ts';
import { intoStore } from '../site/store-place.ts';
import { maskOf, type Run, type StoredMap } from './contents.ts';
import { RunStore } from './store.ts';

/** Writes a run's kept files and maps out as files that a recipe can name. */
export class Restorer {
  constructor(
    private readonly store: RunStore,
    private readonly found: Run,
  ) {}

  async copyOf(path: string): Promise<string | undefined> {
    const object = this.found.objects.find(({ kind, name }) => kind === 'file' && name === path);
    if (!object) return undefined;
    const bytes = await this.store.objects.read(object.sha256, `run ${this.found.run.id}'s copy of ${path}`);
    // The name may come from a bundle.
    const name =
      basename(path)
        .replace(/^\.|[\p{Cc}:]/gu, '_')
        .slice(-60) || 'file';
    return this.write(object.sha256, name, (file) => writeFile(file, bytes));
  }

  async map(name: string): Promise<string | undefined> {
    const plane = (await this.store.mapsOf(this.found, [name]))[name];
    const object = this.found.objects.find((each) => each.kind === 'float32' && each.name === name);
    return plane && object && this.writePlane(object.sha256, name, plane);
  }

  /** The settings with the stored layer in place of the mask's file. */
  async importedMask(settings: Recipe['mask']): Promise<Recipe['mask']> {
    // What has been grown or inverted once must not be so again, and imports share a layer. Then only the whole mask will do.
    const isPlain = !settings.shapes.some(isOperation) && settings.rules.every(({ kind }) => kind !== 'file');
    const plane = bitmapOf({ mask: maskOf(this.found.snapshot), layers: isPlain ? MaskLayer.imported : undefined });
    const file = wholeFile(await this.writePlane(hashBytes(plane), 'mask', plane));
    return isPlain ? { ...settings, file, reading: plainReading } : { ...emptyMask, file };
  }

  private writePlane(sha256: string, name: string, pixels: StoredMap): Promise<string> {
    const [rows, columns] = this.found.run.shape;
    const dtype = pixels instanceof Float32Array ? 'float32' : 'uint8';
    return this.write(sha256, `${name}-${rows}x${columns}.tif`, (file) => {
      native.writeTiff({ file, dtype, rows, columns, pixels });
    });
  }

  private async write(sha256: string, name: string, write: Output['write']): Promise<string> {
    const path = join(restoredFolder(this.store.home), sha256, name);
    await intoStore(this.store.home, publishInHome)([{ path, write }]);
    return path;
  }
}
