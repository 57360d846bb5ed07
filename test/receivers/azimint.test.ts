// pyFAI's own integration of a configuration, against ours.
import { join } from 'node:path';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fiducialJson } from '../support/cli.ts';
import { textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { tiffFile } from '../support/row-orders.ts';
import { receive } from './receivers.ts';

const shape: [number, number] = [195, 487];
const image = (Type, value: (row: number, column: number) => number) =>
  tiffFile(
    Type.from({ length: 195 * 487 }, (_, at) => value(Math.floor(at / 487), at % 487)),
    shape,
  );
const frame = image(Float32Array, (row, column) => ((row + column) % 50 ? 200 + row + 90 * Math.sin(column / 20) : 7));
const poni = { dist: 0.1, poni1: 0.01, poni2: 0.03, rot1: 0.05, rot2: -0.1, rot3: 0.2, wavelength: 1e-10 };
const detector = { detector: 'Pilatus100k', detector_config: { orientation: 2 } };

const configurations = {
  'version 3': {
    ...{ version: 3, ...poni, ...detector, unit: 'q_nm^-1', method: ['no', 'csr', 'cython'] },
    ...{
      do_radial_range: true,
      radial_range_min: 5,
      radial_range_max: 20,
      do_polarization: true,
      polarization_factor: 0.9,
    },
    ...{
      do_azimuthal_range: true,
      azimuth_range_min: 10,
      azimuth_range_max: 100,
      do_dummy: true,
      val_dummy: 7,
      delta_dummy: 0.5,
    },
    ...{ do_mask: true, mask_file: image(Uint8Array, (row) => Number(row > 150)), normalization_factor: 4 },
    ...{ do_dark: true, dark_current: image(Float32Array, (row) => row / 4) },
    ...{ do_flat: true, flat_field: image(Float32Array, (_, column) => 1 + column / 900) },
  },
  'version 5': {
    ...{ version: 5, poni: { ...poni, ...detector }, unit: '2th_deg', method: ['bbox', 'csr', 'cython'] },
    ...{ radial_range: [4, 20], correct_solid_angle: false, polarization_description: [-0.5, 0] },
  },
};

it.each(Object.entries(configurations))(
  '%s gives the pattern that pyFAI does, also as pyFAI saves it',
  async (_, values) => {
    const written = textFile(
      'azimint.json',
      JSON.stringify({ application: 'pyfai-integrate', nbpt_rad: 20, ...values }),
    );
    const saved = join(scratch(), 'saved.json');
    const [{ x, y }] = await receive('pyFAI for azimint.json', [{ written, saved, image: frame }]);
    for (const file of [written, saved]) {
      const { out } = fiducialJson([
        'integrate',
        frame,
        '--geometry',
        file,
        '--device',
        'cpu',
        '--out',
        join(scratch(), 'p.xy'),
      ]);
      const lines = readFileSync(out, 'utf8')
        .match(/^[^#\n].*/gm)
        .map((line) => line.trim().split(/\s+/).map(Number));
      expect(lines.map(([angle]) => angle)).toEqual(x.map((angle) => expect.closeTo(angle, 4)));
      // pyFAI also counts pixels from just outside the range in the two outer bins.
      const ratios = lines.map(([, value], at) => value / y[at]).slice(1, -1);
      expect(ratios).toEqual(ratios.map(() => expect.closeTo(1, 4)));
    }
  },
);
