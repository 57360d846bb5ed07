import { join } from 'node:path';
import { z } from 'zod';
import { fiducialHome } from '../core/base/home.ts';
import { KeptFile } from './kept-file.ts';

/** The outputs that a window has begun to write and not seen finished. What is left of each lies beside it. */
export class LongOutputs {
  private readonly file = new KeptFile(join(fiducialHome(), 'unfinished.json'), z.array(z.string()));

  get all(): string[] {
    return this.file.read() ?? [];
  }

  set(output: string, isUnfinished: boolean): void {
    const others = this.all.filter((each) => each !== output);
    try {
      this.file.write(isUnfinished ? [...others, output] : others);
    } catch (error) {
      console.error('The list of unfinished jobs cannot be kept.', error);
    }
  }
}
