import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { out, root } from './shell.ts';

function filesUnder(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

interface Step {
  name: string;
  /** Files and folders of the checkout that the step reads. */
  sources: string[];
  /** Anything else that its result depends on. */
  settings?: string;
  product: string;
}

/** Does a step unless its product exists and was made from the same sources. */
export function whenStale({ name, sources, settings = '', product }: Step, make: () => void): void {
  const hash = createHash('sha256').update(root).update(settings);
  for (const file of sources.flatMap((source) => filesUnder(join(root, source)))) {
    hash.update(file).update(readFileSync(file));
  }
  const wanted = hash.digest('hex');
  const stamp = join(out, 'stamps', name);
  if (existsSync(product) && existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  rmSync(stamp, { force: true });
  make();
  mkdirSync(join(out, 'stamps'), { recursive: true });
  writeFileSync(stamp, wanted);
}
