import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { z } from 'zod';
import { partialPath } from '../core/base/files/partial-files.ts';

/** A value that outlives the application, as a JSON file. */
export class KeptFile<Value> {
  constructor(
    private readonly path: string,
    private readonly schema: z.ZodType<Value>,
  ) {}

  /** A file that cannot be understood is set aside, never overwritten, and `onUnreadable` is told where. */
  read(onUnreadable?: (keptAs: string) => void): Value | undefined {
    if (!existsSync(this.path)) return undefined;
    try {
      return this.schema.parse(JSON.parse(readFileSync(this.path, 'utf8')));
    } catch (error) {
      console.error(`${this.path} cannot be read.`, error);
      const keptAs = `${this.path}.unreadable`;
      try {
        renameSync(this.path, keptAs);
        onUnreadable?.(keptAs);
      } catch {
        onUnreadable?.(this.path);
      }
      return undefined;
    }
  }

  /** A crash leaves the old content or the new. */
  write(value: unknown): void {
    const partial = partialPath(this.path);
    mkdirSync(dirname(this.path), { recursive: true });
    try {
      writeFileSync(partial, JSON.stringify(value));
      renameSync(partial, this.path);
    } finally {
      rmSync(partial, { force: true });
    }
  }
}
