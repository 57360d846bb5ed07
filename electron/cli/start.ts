// The `fiducial` command's entry. Compiling the command takes longer than a small job, so V8's work is kept on disk.
// Node.js 20, which compute nodes have, cannot do that for a module by itself.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { ifPossible } from '../core/base/files/if-possible.ts';
import { cacheFolder } from '../core/base/cache-folder.ts';
import type * as Command from './cli.ts';
import { wakeEarly } from './wake-early.ts';

wakeEarly(process.argv.slice(2));

const file = createRequire(import.meta.url).resolve('#command');
const source = readFileSync(file);

// Each command compiles other functions, and so has a file of its own. V8 itself compares only the source's length.
const digestOf = (data: Uint8Array | string): Buffer => createHash('sha1').update(data).digest();
const verb = process.argv.slice(2).find((word) => /^[a-z][a-z-]*$/.test(word));
const place = join(cacheFolder(), `compiled-${digestOf(`${file} ${process.version} ${verb}`).toString('hex', 0, 8)}`);
const stamp = digestOf(source);
const kept = ifPossible(() => readFileSync(place));
const cachedData = kept?.subarray(0, stamp.length).equals(stamp) ? kept.subarray(stamp.length) : undefined;

const script = new Script(`(function (exports, require, __filename, __dirname) {${source.toString('latin1')}\n})`, {
  filename: file,
  cachedData,
});
const command = {} as typeof Command;
(script.runInThisContext() as (...given: unknown[]) => void)(command, createRequire(file), file, dirname(file));
await command.main();

if (process.exitCode === 0 && script.cachedDataRejected !== false) {
  const temporary = `${place}.${process.pid}`;
  ifPossible(() => {
    mkdirSync(cacheFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(temporary, Buffer.concat([stamp, script.createCachedData()]), { flush: true });
    renameSync(temporary, place);
  });
  ifPossible(() => rmSync(temporary, { force: true }));
}
