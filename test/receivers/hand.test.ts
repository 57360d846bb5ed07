// The axes of an export against those that dxtbx reads from the frame itself.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fiducialJson } from '../support/cli.ts';
import { poniG, textFile } from '../support/fixtures.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { beamRow, columns, pilatusFrame, pixel, rows, truth } from './pilatus-frame.ts';
import { distanceBetween, receive, receivers } from './receivers.ts';

const cornersOf = ([height, width]) => [0, height - 1].flatMap((row) => [0, width - 1].map((column) => [row, column]));
const withHand = ['dxtbx for DIALS', 'dxtbx for XDS', 'dxtbx for NXmx', 'cfelpyutils'] as const;

/** For each receiver, how far its furthest corner is from where dxtbx has it for the frame, in metres. */
async function offsets(frame: string, shape, source: string[]) {
  const probes = cornersOf(shape);
  const [own] = await receive('dxtbx for a frame', [{ files: { frame }, shape, probes }]);
  const found = [];
  for (const receiver of withHand) {
    const exported = fiducialJson(['export', ...source, '--format', receivers[receiver].format, '--out', scratch()]);
    const [{ positions }] = await receive(receiver, [{ ...exported, shape, probes }]);
    found.push(Math.max(...positions.map((position, at) => distanceBetween(position, own.positions[at]))));
  }
  return found;
}

const frame = pilatusFrame();
const ofFrame = (file: string) => [
  '--recipe',
  textFile('r.json', JSON.stringify({ version: 2, series: { files: [file] } })),
];

it.each([[[]], [['--orientation', '1']], [['--orientation', '2']]])(
  'a PILATUS calibrated with %j has its corners where DIALS reads them from the frame',
  async (flags) => {
    const poni = join(scratch(), 'fitted.poni');
    fiducialJson(['calibrate', frame, '--calibrant', 'LaB6', '--device', 'cpu', '--out', poni, ...flags]);
    const found = await offsets(frame, [rows, columns], ['--poni', poni, '--shape', `${rows},${columns}`]);
    expect(Math.max(...found) / pixel).toBeLessThan(0.1);
  },
);

it('so has one whose PONI is from Dioptas, with or without its orientation, and none that is left mirrored', async () => {
  const values = { Poni1: (rows - beamRow) * pixel, Poni2: truth.poni2 };
  const config = { pixel1: pixel, pixel2: pixel, orientation: 2 };
  const sourceOf = (version) => [
    ...ofFrame(frame),
    '--poni',
    textFile('d.poni', poniG({ version, config, ...values })),
  ];
  for (const version of [1, 2.1]) {
    expect(Math.max(...(await offsets(frame, [rows, columns], sourceOf(version)))) / pixel).toBeLessThan(0.01);
  }
  const mirrored = await offsets(frame, [rows, columns], [...sourceOf(1), '--mirror']);
  expect(Math.min(...mirrored) / pixel).toBeGreaterThan(rows);
});

it.skipIf(!realData)("a real Bruker PHOTON keeps DIALS's other hand", async () => {
  const file = real('bruker-ceo2/powCeO2_00.sfrm');
  const found = await offsets(file, [1024, 768], [...ofFrame(file), '--poni', real('bruker-ceo2/converted_00.poni')]);
  // The two programs take the header's centre differently. A mirror image would be 138 mm off.
  expect(Math.max(...found)).toBeLessThan(2e-3);
});
