// npm run bench -- [PART...] [--device ID[,ID]] [--json]. docs/performance.md describes the method.
import { parseArgs } from 'node:util';
import { findDevices, listDevices } from '../../electron/core/base/devices.ts';

// A part exports measure({ devices }), which gives its figures, and describe(figures), which gives them as text.
const parts = Object.fromEntries(
  Object.entries(import.meta.glob('./parts/*.ts')).map(([path, load]) => [path.slice('./parts/'.length, -3), load]),
);

const { values: options, positionals: named } = parseArgs({
  options: { device: { type: 'string' }, json: { type: 'boolean' } },
  allowPositionals: true,
});
const unknown = named.find((name) => !(name in parts));
if (unknown) throw new Error(`There is no part ${unknown}. The parts are ${Object.keys(parts).join(', ')}.`);
const devices = await findDevices(options.device?.split(',') ?? [(await listDevices()).default]);

const figures = {};
for (const name of named.length > 0 ? named : Object.keys(parts)) {
  const { measure, describe } = await parts[name]();
  figures[name] = await measure({ devices });
  if (!options.json) console.log(`== ${name} ==\n${describe(figures[name])}\n`);
}
// One part's figures stand alone. Those of `correction` are at the top level in any case.
if (options.json)
  console.log(JSON.stringify(named.length === 1 ? figures[named[0]] : { ...figures.correction, ...figures }));
