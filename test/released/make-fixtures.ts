// How test/fixtures/released/0.1.0.tar.xz was made. Its README says how to run this.
import { expect } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fiducialJson } from '../support/cli.ts';
import { python } from '../support/python.ts';
import { launch } from '../support/window.ts';
import { archive, madeIn } from './fixtures.ts';

const [home, data, files, outputs] = ['home', 'data', 'files', 'outputs'].map((name) => join(madeIn, name));
const env = { FIDUCIAL_HOME: home, FIDUCIAL_OPERATOR: 'operator' };
const run = (line: string) => fiducialJson([...line.split(' '), '--device', 'cpu'], { env, cwd: data });

function saveFromCommands() {
  const save = (name: string, line: string, out = `../outputs/${name}.h5`) =>
    run(`${line} --out ${out} --save ${name}`);
  const maps = '--dark maps.h5 --flat maps.h5 --mask maps.h5 --gain 2 --read-noise 3';
  const rings = 'calibrate rings.h5 --calibrant LaB6 --pixel-size 200 --dark maps.h5';
  const levels = [1, 2, 3, 4, 5, 6].map((level) => `level-${level}.h5`).join(' ');

  save('maps', 'maps --darks darks.h5 --flats flats.h5', 'maps.h5');
  save('dark-current', 'dark-current dark-1s.h5 dark-4s.h5 dark-9s.h5 --at 5');
  save('transfer', `transfer --darks level-darks.h5 --flats ${levels}`, 'transfer.h5');
  save('pedestals', 'pedestals --g0 g0.h5 --g1 g1.h5 --g2 g2.h5', 'pedestals.h5');
  save('calibrate', `${rings} --wavelength 0.5 --tag approved --notes Überprüft --serial SIM-1`, 'rings.poni');
  save('doubtful', `${rings} --wavelength 0.8 --accept-doubts`, '../outputs/doubtful.poni');
  const modules = '--modules 47,112 --module-gaps 2,0 --refine-modules';
  save('modules', `${rings} --poni rings.poni --mask mask.h5 ${modules}`, 'modules.poni');

  const parallax = '--parallax --sensor Si,450 --orientation 2 --pick 44.3,82.4,1 --lock tilts';
  save('parallax', `${rings} --wavelength 0.5 ${parallax}`, '../outputs/parallax.poni');

  const angles = '--solid-angle --polarization 0.95';
  const path = '--gas air --window Kapton,25 --beamstop 1,20,arm-width=0.4 --sensor-efficiency Si,450';
  save('correct', `correct sample.h5 ${maps} --poni rings.poni ${angles} ${path} --linearity 2e-6 --variance --flags`);
  save('int32', 'correct counts.h5 --saturation 50000 --mask-errors --int32 --flags');
  save('jungfrau', 'correct jungfrau.h5 --pedestals pedestals.h5 --gains gains.h5 --photon-energy 12.4');
  save('reduce', `reduce sample.h5 ${maps} --median --clip 3 --leave-out 1`);
  save('partial', 'reduce counts.h5 --frames 0:2 --partial', '../files/partial-0-2.h5');
  run('reduce counts.h5 --frames 2:6 --partial --out ../files/partial-2-6.h5');
  const corrected = `reduce sample.h5 ${maps} --poni modules.poni ${angles} --gas air --partial`;
  run(`${corrected} --frames 0:2 --out ../files/corrected-partial-0-2.h5`);
  save('integrate', `integrate sample.h5 ${maps} --poni modules.poni ${angles} --bins 40 --azimuth-bins 4 --clip 4`);
  save('warp', 'warp sample.h5 --frames 0:1 --dark maps.h5 --poni modules.poni --project --kernel area');

  const shapes = [
    { kind: 'ellipse', top: 10, left: 20, height: 9, width: 14 },
    { kind: 'grow', pixels: 1 },
  ];
  const mask = { shapes, rules: [{ kind: 'threshold', above: 240 }] };
  const drawn = { version: 1, series: { files: [join(data, 'sample.h5')] }, mask };
  writeFileSync(join(outputs, 'drawn.json'), JSON.stringify(drawn));
  run('distortion holes.h5 --pixel-size 200 --out holes.spline');
  save(
    'spline',
    `integrate --recipe ../outputs/drawn.json --poni rings.poni --spline holes.spline ${angles} --bins 40`,
  );

  run('runs reopen calibrate --out ../outputs/calibrate.json');
  save('other-frames', 'integrate sample.h5 --recipe ../outputs/calibrate.json --bins 40 --unit q_A^-1');
  run('runs branch correct --mask mask.h5 --polarization 0.5 --save branch');
  run('runs rerun calibrate --save rerun');
  save('binned', 'correct floats.h5 --dummy 3');
  run('runs delete binned');
}

/** Goes on from the refined modules: derives maps, uses them, fits again and saves. */
async function saveFromWindow() {
  const window = await launch({ home, env });
  const { page, button, step } = window;
  await page.getByRole('button', { name: /^rerun / }).waitFor();
  await step('Runs');
  await button('modules').click();
  await button('Reopen').click();
  await expect(page.getByRole('banner')).toContainText('Saved as “modules”');

  await step('Maps');
  await window.choose('Choose the darks', join(data, 'darks.h5'));
  await window.choose('Choose the flats', join(data, 'flats.h5'));
  await button('Make the maps').click();
  for (const use of ['dark', 'flat', 'mask']) {
    await button(`Use as ${use}`).click();
    await expect(button(`Use as ${use}`)).toHaveAttribute('aria-pressed', 'true');
  }
  const before = await window.keptRecipe(({ mask }) => mask.defects);

  await step('Geometry');
  await button('Calibrate').click();
  await window.keptRecipe(({ geometry }) => geometry.fit && geometry.distance !== before.geometry.distance);
  await page.keyboard.press('Control+s');
  await page.keyboard.press('Control+a');
  await page.keyboard.type('window');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('banner')).toContainText('Saved as “window”');
  await window.app.close();
}

// Fails if the folder is there, so that only what is made here is removed.
mkdirSync(madeIn);
try {
  for (const folder of [home, data, files, outputs]) mkdirSync(folder);
  python('released/simulate.py', data, 'fixtures');
  saveFromCommands();
  await saveFromWindow();
  run('runs reopen window --out ../files/recipe.json');
  run('runs bundle window int32 --out ../files/runs.fiducial');

  const ofHome = ['runs.sqlite', 'objects', 'maps', 'session.json'].map((name) => `home/${name}`);
  const plain = ['--format=posix', '--pax-option=delete=atime,delete=ctime', '--owner=0', '--group=0', '--sort=name'];
  execFileSync('tar', [...plain, '--numeric-owner', '-cJf', archive, '-C', madeIn, 'data', 'files', ...ofHome]);
} finally {
  rmSync(madeIn, { recursive: true });
}
