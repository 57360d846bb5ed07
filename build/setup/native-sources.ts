import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './shell.ts';

export function nativeSources(): string[] {
  return readdirSync(join(root, 'native'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(cpp|hpp|h|cl)$/.test(name))
    .map((name) => join('native', name));
}
