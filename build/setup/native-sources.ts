import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './shell.ts';

export function nativeSources(): string[] {
  return ['native', 'test'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.(cpp|hpp|h|cl)$/.test(name))
      .map((name) => join(folder, name)),
  );
}
