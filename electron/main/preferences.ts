import { EventEmitter } from 'node:events';
import { z } from 'zod';
import { recentSchema, type Recent } from '../contract/calls/desktop.ts';
import { parseInput } from '../core/base/files/inputs.ts';
import { inputSchema } from '../model/input.ts';
import { isSame } from '../model/same.ts';
import { KeptFile } from './kept-file.ts';

export const themes = ['system', 'light', 'dark'] as const;
const mostRecent = 8;

const schema = z.object({
  theme: z.enum(themes).default('system'),
  recent: z
    .array(
      recentSchema.extend({ files: z.array(z.union([z.string().transform((text) => parseInput(text)), inputSchema])) }),
    )
    .default([]),
});
type Values = z.infer<typeof schema>;

class Preferences extends EventEmitter<{ change: [] }> {
  private readonly file = new KeptFile('preferences.json', schema);
  values: Values = this.file.read() ?? schema.parse({});

  set(change: Partial<Values>): void {
    this.values = { ...this.values, ...change };
    this.emit('change');
    try {
      this.file.write(this.values);
    } catch (error) {
      console.error('The preferences cannot be kept.', error);
    }
  }

  noteOpened(opened: Recent): void {
    const isOpened = ({ files }: Recent): boolean => isSame(files, opened.files);
    const { recent } = this.values;
    if (recent[0] && isOpened(recent[0])) return;
    this.set({ recent: [opened, ...recent.filter((other) => !isOpened(other))].slice(0, mostRecent) });
  }
}

export const preferences = new Preferences();
