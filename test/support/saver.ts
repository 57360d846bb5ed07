// A process that saves runs, for tests that kill it or fill its disk: saver.js MODE HOME NAME
import { appendFileSync, rmSync, statfsSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { emptyBin, setDeleted } from '../../electron/core/runs/bin.ts';
import { RunStore } from '../../electron/core/runs/store.ts';
import { verifyStore } from '../../electron/core/runs/verify.ts';
import { newRecipe } from '../../electron/model/recipe.ts';

const [mode, home, name] = process.argv.slice(2);
const store = new RunStore(home);
const shape = [64, 96];
const say = (line: object) => writeSync(1, `${JSON.stringify(line)}\n`);

/** Each run has a dark of its own, and all share a flat. */
function save(label: string) {
  const plane = (value: number) => new Float32Array(shape[0] * shape[1]).fill(value);
  const snapshot = {
    ...{ recipe: newRecipe([{ file: '/data/frames.h5' }]), series: 'frames.h5', detector: null, serialNumber: null },
    ...{
      simulated: true,
      shape,
      header: {},
      dtype: null,
      frames: 1,
      results: [],
      notices: [],
      figures: {},
      inputs: [],
    },
    ...{ packedMask: deflateSync(new Uint8Array(shape[0] * shape[1])), unmaskedErrors: 0 },
    maps: { dark: plane(Math.random()), flat: plane(1) },
  };
  return store.save({ name: label, notes: 'x'.repeat(6000) }, snapshot, { device: 'CPU' });
}

const modes = {
  async forever() {
    await store.check();
    say({ ready: true });
    for (let count = 0; ; count++) say({ saved: (await save(`${name}-${count}`)).name });
  },

  async some() {
    for (let count = 0; count < 10; count++) await save(`${name}-${count}`);
  },

  /** Removes the flat that the others are just about to share. */
  async churn() {
    for (let count = 0; count < 10; count++) {
      await setDeleted(store, [(await save(`${name}-${count}`)).id], true);
      await emptyBin(store);
    }
  },

  /** Saves with more and more room, a page at a time, until that works. HOME must be a small disk of its own. */
  async fill() {
    const filler = join(home, 'filler');
    for (const label of ['into a new store', 'into an old store']) {
      for (let room = 0; ; room += 4096) {
        const { bavail, bsize } = statfsSync(home);
        appendFileSync(filler, Buffer.alloc(bavail * bsize - room));
        const failure = await save(label).then(
          () => undefined,
          ({ code, message }) => ({ code, message }),
        );
        rmSync(filler);
        say({ label, failure, ...(await verifyStore(store)) });
        if (!failure) break;
      }
    }
  },
};
await modes[mode]();
