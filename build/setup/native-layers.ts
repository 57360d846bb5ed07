import { readFileSync } from 'node:fs';
import { nativeSources } from './native-sources.ts';

/** A folder of `native/` includes only those before it. */
const layers = [
  ...['support', 'kernels', 'codecs', 'io', 'devices'],
  ...['correct', 'geometry', 'view', 'masks', 'maps', 'statistics', 'integration', 'warp', 'rings'],
  'binding',
];

export function requireNativeLayers(): void {
  const breaches = nativeSources().flatMap((file) => {
    const [top, folder = ''] = file.split('/');
    const allowed = layers.slice(0, layers.indexOf(folder) + 1);
    const includes = top === 'native' ? [...readFileSync(file, 'utf8').matchAll(/#include "(\w+)\/.*/g)] : [];
    return includes.filter(([, from = '']) => !allowed.includes(from)).map(([line]) => `${file}: ${line}`);
  });
  if (breaches.length > 0) throw new Error(`these reach into a later layer:\n${breaches.join('\n')}`);
}
