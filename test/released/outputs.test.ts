// Every command still gives the numbers that release 0.1.0 gave, bit for bit, on simulated data. Where a default
// has changed since, the command takes the way back that the changelog names. A fit has none, nor has
// the floor of a pattern's σ, so those were recorded anew.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { beforeAll, expect, it } from 'vitest';
import { formatsWith } from '../../electron/model/exports.ts';
import { fiducial } from '../support/cli.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { digestsOf, numbersOf, recordedIn } from './recorded.ts';

const powder = 'demo/simulated-powder.h5';
const two = `${powder} --frames 2:4`;
const planted = '--poni demo/planted.poni';
const maps = '--dark maps/out.h5 --flat maps/out.h5 --mask maps/out.h5';
const noise = '--gain 2 --read-noise 3';
const angles = '--solid-angle --polarization 0.95';
const path =
  '--gas He,to=40 --window Kapton,25,distance=40,tilt=10 --gas air,from=40 --beamstop 3,80,arm-width=1 --sensor-efficiency Si,450,table=pyfai';
const linearity = '--linearity 2e-6,-1e-11';
const everything = `${maps} ${noise} ${planted} ${angles} ${path} ${linearity}`;
const spline = '--spline distortion/out.spline';
const displaced = '--row-displacement in/row-shift.h5 --column-displacement in/column-shift.h5';
const jungfrau = 'in/jungfrau.h5 --pedestals pedestals/out.h5 --gains in/gains.h5';
const ceria = `calibrate ${two} --calibrant CeO2`;
const modules = '--modules 238,297 --module-gaps 4,6';
const levels = [1, 2, 3, 4, 5, 6].map((level) => `in/level-${level}.h5`).join(' ');
const shape = '--shape 480,600';
const formats = ['pyfai', 'dioptas', 'nxmx', 'dials', 'xds', 'crystfel', 'fit2d'];

/** The release kept the hand that a geometry states. */
const asReleased = (format) => `--format ${format}${formatsWith.mirror.includes(format) ? ' --no-mirror' : ''}`;

/** Run in this order. Each writes into the folder of its own name, here `@`, from which later ones read. */
const commands: Record<string, string> = {
  demo: 'demo --out @',
  info: `info ${powder}`,
  'info-counts': 'info in/counts.h5 --saturation 50000',

  maps: 'maps --darks demo/simulated-dark.h5 --flats demo/simulated-flat.h5 --out @/out.h5',
  'maps-shape':
    'maps --darks in/level-darks.h5 --flats in/level-2.h5 --leave-out-darks 1 --remove-shape 8 --hot 4 --allow exposure-differs --out @/out.h5',
  'dark-current': 'dark-current in/dark-1s.h5 in/dark-4s.h5 in/dark-9s.h5 --at 5 --out @/out.h5',
  transfer: `transfer --darks in/level-darks.h5 --flats ${levels} --out @/out.h5`,
  pedestals: 'pedestals --g0 in/g0.h5 --g1 in/g1.h5 --g2 in/g2.h5 --out @/out.h5',
  distortion: 'distortion in/holes.h5 --pixel-size 200 --out @/out.spline',
  'beam-path': `beam-path ${powder} ${planted} ${path} --out @/out.h5`,
  'beam-path-spline': `beam-path ${powder} --poni in/orientation-2.poni ${spline} --gas air --sensor-efficiency CdTe,1000,table=elam --out @/out.h5`,

  'correct-int32': 'correct in/counts.h5 --int32 --flags --saturation 50000 --out @/out.h5',
  'correct-floats':
    'correct in/floats.h5 --dummy 3 --delta-dummy 0.8 --mask-errors --variance --flags --error-model pyfai --out @/out.h5',
  'correct-recipe': 'correct --recipe demo/recipe.json --frames 8: --variance --flags --out @/out.h5',
  'correct-everything': `correct ${two} ${everything} --saturation 5000 --variance --flags --out @/out.h5`,
  'correct-variances': `correct ${two} --dark demo/planted-maps.h5 --flat demo/planted-maps.h5 --dark-variance in/dark-variance.h5 --flat-variance in/flat-variance.h5 ${noise} --variance --out @/out.h5`,
  'correct-orientation-1': `correct ${two} --poni in/orientation-1.poni --absolute-solid-angle --polarization -0.5 --polarization-offset 0.3 --variance --out @/out.h5`,
  'correct-spline': `correct ${two} ${planted} --poni-flip-rows ${spline} ${angles} --out @/out.h5`,
  'correct-linearity':
    'correct in/level-5.h5 --dark in/level-darks.h5 --linearity transfer/out.h5 --variance --allow exposure-differs --out @/out.h5',
  'correct-jungfrau': `correct ${jungfrau} --photon-energy 12.4 --double-pixels share --variance --flags --out @/out.h5`,

  reduce: `reduce ${powder} --median --clip 3 --leave-out 4 --intensities --keep-biased --out @/out.h5`,
  'reduce-counts': 'reduce in/counts.h5 --median --clip 3 --saturation 50000 --keep-biased --out @/out.h5',
  'reduce-everything': `reduce ${powder} --frames :4 ${everything} --median --clip 3 --keep-biased --out @/out.h5`,
  'reduce-jungfrau': `reduce ${jungfrau} --double-pixels mask --assemble --keep-biased --out @/out.h5`,
  'partial-a': `reduce ${powder} ${maps} ${planted} ${angles} --frames :4 --partial --out @/out.h5`,
  'partial-b': `reduce ${powder} ${maps} ${planted} ${angles} --frames 4: --partial --out @/out.h5`,
  merge: 'merge partial-b/out.h5 partial-a/out.h5 --out @/out.h5',

  calibrate: `${ceria} --out @/out.poni`,
  'calibrate-corrected': `${ceria} ${maps} ${planted} ${angles} --lock rot2 --refine-wavelength --exclude-rings 3 --out @/out.poni`,
  'calibrate-modules': `${ceria} ${modules} --refine-modules --out @/out.poni`,
  'calibrate-parallax': `${ceria} --parallax --sensor Si,450 --orientation 2 --out @/out.poni`,

  integrate: `integrate ${powder} ${planted} --keep-biased --no-solid-angle --error-model poisson --out @/out.h5`,
  'integrate-everything': `integrate ${two} ${everything} --unit q_A^-1 --bins 700 --keep-biased --out @/out.h5`,
  'integrate-2d': `integrate --recipe demo/recipe.json --frames :2 --bins 200 --azimuth-bins 36 --unit q_nm^-1 --keep-biased --out @/out.h5`,
  'integrate-clip': `integrate ${two} ${planted} ${noise} --clip 3 --split none --error-model pyfai --keep-biased --no-solid-angle --out @/out.h5`,
  'integrate-orientation-1': `integrate ${two} --poni in/orientation-1.poni ${angles} --bins 100 --azimuth-bins 8 --keep-biased --error-model poisson --out @/out.h5`,
  'integrate-orientation-2': `integrate ${two} --poni in/orientation-2.poni ${spline} ${angles} --bins 100 --azimuth-bins 8 --keep-biased --error-model poisson --out @/out.h5`,
  'integrate-orientation-4': `integrate ${two} --poni in/orientation-4.poni ${displaced} ${angles} --bins 100 --azimuth-bins 8 --keep-biased --error-model poisson --out @/out.h5`,
  'integrate-jungfrau': `integrate ${jungfrau} --photon-energy 12.4 --poni in/jungfrau.poni --solid-angle --keep-biased --allow not-flat --out @/out.h5`,
  'integrate-xy': `integrate ${powder} --frames :1 --poni calibrate-modules/out.poni ${angles} --keep-biased --error-model poisson --out @/out.xy`,
  'integrate-xye': `integrate ${powder} --frames :1 --poni calibrate-parallax/out.poni ${angles} --keep-biased --error-model poisson --out @/out.xye`,
  'integrate-csv': `integrate ${powder} --frames :1 ${planted} --unit r_mm --range 5,90 --azimuth-range 170,-170 --keep-biased --no-solid-angle --error-model poisson --out @/out.csv`,

  'warp-spline': `warp ${two} ${spline} ${maps} ${noise} --keep-flux --out @/out.h5`,
  'warp-project': `warp ${two} --poni calibrate-modules/out.poni ${angles} --project --keep-flux --kernel area --out @/out.h5 --out-poni @/out.poni`,
  'warp-inverse': `warp ${two} ${displaced} --inverse --kernel bilinear --grid-pitch 8 --no-keep-flux --out @/out.h5`,
  'warp-shift': 'warp in/counts.h5 --shift 0.25,-1.5 --kernel lanczos2 --out @/out.h5',

  ...Object.fromEntries(
    formats.flatMap((format) => [
      [
        `export-${format}-poni`,
        `export --poni calibrate-modules/out.poni ${shape} --mask maps/out.h5 ${asReleased(format)} --out @`,
      ],
      [`export-${format}-recipe`, `export --recipe demo/recipe.json ${asReleased(format)} --out @`],
    ]),
  ),
  'export-pyfai-corners': `export --poni in/orientation-4.poni ${shape} ${spline} ${maps} --any-pyfai --image-format edf --format pyfai --out @`,
  'export-pyfai-parallax': `export --poni calibrate-parallax/out.poni ${shape} --image-format npy --format pyfai --out @`,
  'export-nxmx-mirror': `export --poni in/orientation-1.poni ${shape} --mirror --format nxmx --out @`,
  'export-fit2d-spline': `export --poni in/orientation-2.poni ${shape} ${spline} --flip-rows --format fit2d --out @`,
  'export-jungfrau': 'export --pedestals pedestals/out.h5 --shape 512,1024 --format jungfrau --out @',
};

function poni(orientation: number, size: number, max_shape: number[]) {
  const config = JSON.stringify({ pixel1: size, pixel2: size, max_shape, orientation });
  const pose = 'Distance: 0.11\nPoni1: 0.0312\nPoni2: 0.0668\nRot1: 0.031\nRot2: -0.018\nRot3: 0.2';
  return `poni_version: 2.1\nDetector: Detector\nDetector_config: ${config}\n${pose}\nWavelength: 5e-11\n`;
}

const folder = scratch();
const names = Object.keys(commands);
const expectRecorded = recordedIn('outputs.json');
const outcomes = {};
let digests;

beforeAll(async () => {
  const inputs = join(folder, 'in');
  mkdirSync(inputs);
  python('released/simulate.py', inputs, 'digests');
  for (const n of [1, 2, 4]) writeFileSync(join(inputs, `orientation-${n}.poni`), poni(n, 2e-4, [480, 600]));
  writeFileSync(join(inputs, 'jungfrau.poni'), poni(3, 75e-6, [512, 1024]));

  for (const name of names) {
    mkdirSync(join(folder, name));
    const words = commands[name].replaceAll('@', name).split(' ');
    outcomes[name] = fiducial([...words, '--device', 'cpu', '--json'], { cwd: folder });
    await setImmediate();
  }
  const all = ['in', ...names];
  const found = digestsOf(...all.map((name) => join(folder, name)));
  digests = Object.fromEntries(all.map((name, index) => [name, found[index]]));
}, 900_000);

// If this one fails, the others say nothing about the program.
it('the simulated inputs are the recorded ones', () => expectRecorded('inputs', digests.in));

it.each(names)('%s gives the recorded numbers', (name) => {
  const { status, stdout, stderr } = outcomes[name];
  expect(status, stderr).toBe(0);
  expectRecorded(name, { ...numbersOf(JSON.parse(stdout)), ...digests[name] });
});
