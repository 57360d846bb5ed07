import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { z } from 'zod';
import { holeGridChoiceSchema, recentSchema, type Recent } from '../contract/calls/desktop.ts';
import { parseInput } from '../core/base/files/inputs.ts';
import { fiducialHome } from '../core/base/home.ts';
import { inputSchema } from '../model/input.ts';
import { isSame } from '../model/same.ts';
import { KeptFile } from './kept-file.ts';

export const themes = ['system', 'light', 'dark'] as const;
const mostRecent = 8;

const schema = z.object({
  theme: z.enum(themes).default('system'),
  /** The grid of holes that was last measured. */
  holeGrid: holeGridChoiceSchema.optional(),
  /** Who last saved or amended a run in the window. */
  operator: z.string().optional(),
  recent: z
    .array(
      recentSchema.extend({ files: z.array(z.union([z.string().transform((text) => parseInput(text)), inputSchema])) }),
    )
    .default([]),
});
type Values = z.infer<typeof schema>;

class Preferences extends EventEmitter<{ change: [] }> {
  private readonly file = new KeptFile(join(fiducialHome(), 'preferences.json'), schema);
  values: Values = this.file.read() ?? schema.parse({});

  set(change: Partial<Values>): void {
    // Another window may have changed other values meanwhile.
    this.values = { ...(this.file.read() ?? this.values), ...change };
    this.emit('change');
    try {
      this.file.write(this.values);
    } catch (error) {
      console.error('The preferences cannot be kept.', error);
    }
  }

  noteOpened(opened: Recent): void {
    const isOpened = ({ files }: Recent): boolean => isSame(files, opened.files);
    if (this.values.recent[0] && isOpened(this.values.recent[0])) return;
    const { recent } = this.file.read() ?? this.values;
    this.set({ recent: [opened, ...recent.filter((other) => !isOpened(other))].slice(0, mostRecent) });
  }
}

export const preferences = new Preferences();
