// A file that a link leads to is an input like any other.
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { identityOf } from '../../electron/core/parts/identity.ts';
import { fiducialJson } from '../support/cli.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { recipeFrom } from '../support/series.ts';

const folder = scratch();
python('oracle/linked_inputs.py', folder);
const at = (name: string) => join(folder, name);

describe.for([
  ['own-mask', 'own-mask.h5', [], {}],
  ['detector', 'detector.h5', [], {}],
  ['header', 'header.h5', [], {}],
  ['raw', 'raw.h5', [], {}],
  ['mask', 'plain.h5', ['--mask', at('mask.h5')], { mask: { file: at('mask.h5') } }],
  [
    'monitor',
    'monitor.h5',
    ['--normalize', '/entry/monitor'],
    { normalize: { enabled: true, by: ['/entry/monitor'] } },
  ],
])('the second file of %s', ([name, frames, flags, settings]) => {
  const side = at(`${name}-side.h5`);

  it('is never replaced', () => {
    const words = ['correct', at(frames), ...flags, '--device', 'cpu', '--out', side, '--overwrite'];
    expect(() => fiducialJson(words)).toThrow(/is an input of this work/);
  });

  it('keeps earlier parts from being used once it has changed', async () => {
    const prepared = await new Preparer().prepare(recipeFrom({ series: { files: [at(frames)] }, ...settings }));
    const inputs = () => identityOf({ job: 'correct', params: {} }, prepared, Infinity).inputs;
    const before = inputs();
    expect(inputs()).toBe(before);
    utimesSync(side, 1e9, 1e9);
    expect(inputs()).not.toBe(before);
  });
});

it('parts from before and after a change to a linked mask are not merged', () => {
  const part = (range: string) =>
    fiducialJson(['correct', at('own-mask.h5'), '--frames', range, '--out', join(scratch(), 'part.h5')]).out;
  const first = part('0:6');
  utimesSync(at('own-mask-side.h5'), 2e9, 2e9);
  expect(() => fiducialJson(['merge', first, part('6:'), '--out', join(scratch(), 'all.h5')])).toThrow(/other inputs/);
});
