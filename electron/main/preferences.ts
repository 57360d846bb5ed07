import { EventEmitter } from 'node:events';
import { z } from 'zod';
import { recentSchema, type Recent } from '../contract/calls/desktop.ts';
import { KeptFile } from './kept-file.ts';

export const themes = ['system', 'light', 'dark'] as const;
const mostRecent = 8;

const schema = z.object({
  theme: z.enum(themes).default('system'),
  recent: z.array(recentSchema).default([]),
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
    const isSame = ({ files }: Recent): boolean =>
      files.length === opened.files.length && files.every((file, index) => file === opened.files[index]);
    const { recent } = this.values;
    if (recent[0] && isSame(recent[0])) return;
    this.set({ recent: [opened, ...recent.filter((other) => !isSame(other))].slice(0, mostRecent) });
  }
}

export const preferences = new Preferences();
