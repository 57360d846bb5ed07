import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { runJob } from '../../electron/core/jobs/run-job.ts';
import { rerun } from '../../electron/core/runs/rerun.ts';
import { saveRun } from '../../electron/core/runs/save.ts';
import { jobNames } from '../../electron/model/jobs.ts';
import { workOf } from '../../electron/model/results/work.ts';
import { digestsOf } from '../released/recorded.ts';
import { command } from '../support/cli.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { fitRings, newStore, recipeFor, smallInputs, smallShape, workplace } from '../support/runs.ts';
import { splineFile, splineOf } from '../support/splines.ts';

const shape: [number, number] = [96, 112];
const levels = [1, 2, 3, 4, 5, 6].map((level) => `level-${level}.h5`).join(' ');
const newFile = (name) => join(scratch(), name);
const saying = (...patterns) => expect.arrayContaining(patterns.map((pattern) => expect.stringMatching(pattern)));
const shiftedBy = (pixels) =>
  splineOf(
    (i) => pixels * Math.sin(i),
    (i, j) => pixels * Math.cos(j),
    shape,
  );

/** A workplace with a geometry and a spline for its frames. */
function place() {
  const here = workplace();
  textFile('g.poni', poniG({ Distance: 0.036, Poni1: 0.009, Poni2: 0.012 }), here.data);
  splineFile(shiftedBy(1), here.data);
  return here;
}

const reduceHalves = ({ json }) => {
  for (const frames of ['0:2', '2:4']) json(`reduce sample.h5 --frames ${frames} --partial --out part-${frames[0]}.h5`);
};
/** The first frame stays, so only the job's own output can tell. */
const laterFrames = (name) => (here) => here.scale(name, 2, 1);
const jobs = {
  transfer: [`--darks level-darks.h5 --flats ${levels}`, (here) => here.scale('level-2.h5', 1.01), 'photon transfer'],
  pedestals: ['--g0 g0.h5 --g1 g1.h5 --g2 g2.h5', (here) => here.scale('g1.h5', 1.001), 'pedestals'],
  'dark-current': ['dark-1s.h5 dark-4s.h5 dark-9s.h5', laterFrames('dark-9s.h5'), 'dark current'],
  maps: ['--darks darks.h5 --flats flats.h5', (here) => here.scale('flats.h5', 1.01, 1), 'maps'],
  distortion: ['holes.h5 --pixel-size 200', (here) => here.scale('holes.h5', 0.3), 'measured distortion'],
  calibrate: [fitRings.replace('calibrate ', ''), (here) => here.scale('rings.h5', 0.3), 'fitted geometry'],
  reduce: ['sample.h5 --median', laterFrames('sample.h5'), 'statistics'],
  merge: ['part-0.h5 part-2.h5', (here) => (here.scale('sample.h5', 2, 1), reduceHalves(here)), 'merged parts'],
  'beam-path': [
    'sample.h5 --poni g.poni --spline made.spline --gas air',
    (here) => splineFile(shiftedBy(2), here.data),
    "beam path's transmission",
  ],
  correct: ['sample.h5 --dark darks.h5 --variance', laterFrames('sample.h5'), 'corrected frames'],
  warp: ['sample.h5 --spline made.spline', laterFrames('sample.h5'), 'warped frames'],
  integrate: ['sample.h5 --poni g.poni --bins 30', laterFrames('sample.h5'), 'patterns'],
};

describe('every job', () => {
  it.each(jobNames)('%s reruns to the same, also from a bundle after a move, until an input changes', (job) => {
    const [words, change, product] = jobs[job];
    const here = place();
    const name = { calibrate: 'out.poni', distortion: 'out.spline' }[job] ?? 'out.h5';
    const [first, again] = [newFile(name), newFile(name)];
    if (job === 'merge') reduceHalves(here);
    here.json(`${job} ${words} --out ${first} --save run`);
    expect(here.json('runs show run').jobs).toMatchObject([{ job, standing: 'current' }]);
    const alike = { same: true, differences: [], uncompared: [], run: { job, relation: 'rerun' } };
    expect(here.json('runs rerun run')).toMatchObject(alike);
    expect(here.json(`runs rerun run --out ${again}`)).toMatchObject(alike);
    expect(digestsOf(again)).toEqual(digestsOf(first));

    const [there, bundle] = [workplace(), newFile('run.fiducial')];
    here.json(`runs bundle run --out ${bundle}`);
    rmSync(there.data, { recursive: true });
    renameSync(here.data, there.data);
    rmSync(first);
    there.json(`runs import ${bundle}`);
    // It fails for a file of maps, of which the run has its own copy.
    there.run(`runs relink run ${there.data}`);
    expect(there.json('runs rerun run')).toMatchObject(alike);

    change(there);
    for (const more of ['', ` --out ${again}`]) {
      expect(there.json(`runs rerun run${more}`)).toMatchObject({
        same: false,
        differences: saying(`^The ${product} differ`, /frames differ|content of .* differs/),
      });
    }
    expect([...readdirSync(here.temporary), ...readdirSync(there.temporary)]).toEqual([]);
  });

  it.for(['integrate scan --poni g.poni', 'maps --darks scan'])(
    '%s is saved with its output among its frames',
    (line) => {
      const { json, at } = place();
      mkdirSync(at('scan'));
      for (const number of [1, 2]) cpSync(at('darks.h5'), at(`scan/frames_${number}.h5`));
      expect(json(`${line} --out scan/out.h5 --save run`).notices).not.toContainEqual(
        expect.objectContaining({ code: 'out-of-date' }),
      );
      expect(json('runs rerun run').same).toBe(true);
    },
  );

  it('refuses invalid parameters by name', async () => {
    const request = { job: 'correct', work: workOf(recipeFor(smallInputs())), params: { out: 'victim' } };
    await expect(runJob(request)).rejects.toMatchObject({
      code: 'bad-option',
      message: expect.stringMatching(/job correct.*"out"/),
    });
  });

  it.for([
    ['change', (folder) => imageFile('uint16', smallShape, () => 9, join(folder, 'frame_1.h5'))],
    ['grow', (folder) => imageFile('uint16', smallShape, () => 9, join(folder, 'frame_3.h5'))],
  ])('tells of frames that %s while it runs, and its run is out of date', async ([, meddle]) => {
    const frames = join(scratch(), 'scan');
    mkdirSync(frames);
    for (const number of [1, 2]) imageFile('uint16', smallShape, () => number, join(frames, `frame_${number}.h5`));
    const work = workOf(recipeFor({ frames }));
    const cpu = { id: 'cpu', name: 'CPU', kind: 'cpu' };
    // The devices are asked for once the job has taken note of its inputs.
    const listDevices = async () => (meddle(frames), { devices: [cpu], default: 'cpu', notice: null });
    const { result, notices } = await runJob(
      { job: 'correct', work, out: { file: newFile('out.h5') } },
      { listDevices },
    );
    expect(notices).toMatchObject([{ code: 'input-changed', text: 'scan was modified during the job.' }]);
    const saved = await saveRun(newStore(), { ...work, results: [result] }, { label: { name: 'run' }, devices: [cpu] });
    expect(saved.notices).toMatchObject([{ code: 'out-of-date', text: expect.stringMatching(/content of scan/) }]);
  });
});

describe('a rerun', () => {
  const convert = 'correct jungfrau.h5 --pedestals pedestals.h5 --gains gains.h5';
  it.for([
    ['darks.h5', 'correct sample.h5 --dark darks.h5', /the map dark/],
    ['flats.h5', 'reduce sample.h5 --flat flats.h5', /the map flat/],
    ['mask.h5', 'integrate sample.h5 --poni g.poni --mask mask.h5', /the mask/, 0],
    ['gains.h5', convert, /The JUNGFRAU conversion differs/],
    ['row-shift.h5', 'warp sample.h5 --row-displacement row-shift.h5', /The distortion differs/],
  ])('names a changed %s, also in a run with no job, and uses its copy of a lost one', ([file, line, said, factor]) => {
    const { json, scale, at } = place();
    if (line === convert) json('pedestals --g0 g0.h5 --g1 g1.h5 --g2 g2.h5 --out pedestals.h5');
    json(`${line} --out out.h5 --save run`);
    json('runs branch run --save bare');
    scale(file, factor ?? 1.5);
    expect(json('runs rerun run')).toMatchObject({ same: false, differences: saying(said, `${file} differs`) });
    expect(json('runs rerun bare')).toMatchObject({ same: false, differences: saying(said) });
    rmSync(at(file));
    expect(json('runs rerun run')).toMatchObject({ same: true, warnings: saying(/own copy is used/) });
  });

  it('of a run with no job finds a changed later frame', () => {
    const { json, scale } = place();
    json('correct sample.h5 --out out.h5 --save run');
    json('runs branch run --save bare');
    scale('sample.h5', 2, 1);
    for (const more of ['', ' --out again.h5'])
      expect(json(`runs rerun bare${more}`).differences).toEqual(['The frames differ in their content.']);
  });

  it('is the same where only frames that were not taken have changed, but not for a merge of older partials', () => {
    const here = place();
    here.json('integrate sample.h5 --frames 0:1 --poni g.poni --out p.xye --save pattern');
    reduceHalves(here);
    here.json('merge part-0.h5 part-2.h5 --out merged.h5 --save merged');
    here.scale('sample.h5', 2, 1);
    for (const more of ['', ' --out p.csv', ' --out p.h5'])
      expect(here.json(`runs rerun pattern${more}`).same).toBe(true);
    expect(here.run('runs rerun pattern --out p.txt').stderr).toMatch(/can be written as .h5, .xy/);
    expect(here.json('runs rerun merged')).toMatchObject({
      same: false,
      warnings: saying(/merged parts are out of date/),
    });
  });

  it('keeps a read noise that was set in place of the measured one', () => {
    const { json } = place();
    json(`transfer ${jobs.transfer[0]} --out transfer.h5 --save transfer`);
    json('runs branch transfer --read-noise 7 --linearity 1e-7 --save own');
    expect(json('runs rerun own')).toMatchObject({ same: true, differences: [] });
  });

  it('checks a run and promotes nothing', () => {
    const { json } = place();
    for (const name of ['old', 'new'])
      json(`correct sample.h5 --out out.h5 --save ${name} --tag approved --serial S-1`);
    expect(json('runs rerun old').run).toMatchObject({ tags: [], serialNumber: 'S-1' });
    json('runs rerun old --out again.h5 --tag approved');
    for (const filter of ['--tag approved', '--detector S-1']) {
      expect(json(`runs current ${filter}`).run.name).toBe('new');
      expect(json(`runs drift ${filter}`).runs.map(({ name }) => name)).toEqual(['old', 'new']);
    }
    expect(json('runs list').runs).toHaveLength(4);
  });

  it('with nowhere to write says so, and is not the same', () => {
    const { json, temporary } = place();
    json('correct sample.h5 --out out.h5 --save run');
    rmSync(temporary, { recursive: true });
    expect(json('runs rerun run')).toMatchObject({ same: false, differences: saying(/frames were not made again/) });
  });

  it('that is cancelled between its jobs saves nothing and leaves nothing', async () => {
    const { json, store, home, temporary } = place();
    json('maps --darks darks.h5 --flats flats.h5 --out maps.h5 --save maps');
    json('runs reopen maps --out r.json');
    json('correct sample.h5 --recipe r.json --out out.h5 --save run');
    vi.stubEnv('FIDUCIAL_HOME', home).stubEnv('TMPDIR', temporary);
    onTestFinished(() => void vi.unstubAllEnvs());
    const controller = new AbortController();
    const seen = [];
    // Each job asks for its cache as it starts. The second has its scratch folder by then.
    const cacheFor = () => {
      if (seen.push(readdirSync(temporary).length) === 2) controller.abort();
    };
    const rerunning = rerun(store, await store.find('run'), {
      deviceIds: ['cpu'],
      signal: controller.signal,
      cacheFor,
    });
    await expect(rerunning).rejects.toMatchObject({ name: 'AbortError' });
    expect(seen).toEqual([0, 1]);
    expect([readdirSync(temporary), readdirSync(join(home, 'maps')), (await store.list()).length]).toEqual([[], [], 2]);
  });

  it('ends at Ctrl-C, with no process of its own and nothing left', async () => {
    const { json, env, temporary, store, at } = place();
    imageFile('uint16', [400, 256, 256], (i) => i % 251, at('long.h5'));
    json('warp long.h5 --shift 0.5,0.5 --frames 0:1 --out out.h5 --save short');
    json('runs reopen short --out r.json');
    json('correct --recipe r.json --frames 0:400 --out out.h5 --save long');
    const child = spawn('sh', [command, 'runs', 'rerun', 'long', '--device', 'cpu'], {
      env: { ...process.env, ...env },
    });
    const closed = once(child, 'close');
    await expect.poll(() => readdirSync(temporary), { timeout: 120_000, interval: 2 }).not.toEqual([]);
    const children = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8');
    child.kill('SIGINT');
    expect([(await closed)[1], children]).toEqual(['SIGINT', '']);
    expect([readdirSync(temporary), (await store.list()).length]).toEqual([[], 2]);
  });
});

describe('a calibration whose files have moved', () => {
  const moves = {
    mv: renameSync,
    cp: (from, to) => (cpSync(from, to, { recursive: true }), rmSync(from, { recursive: true })),
  };
  function inFolder({ at }, frames = 2) {
    mkdirSync(at('scan'));
    for (let number = 1; number <= frames; number++) cpSync(at('rings.h5'), at(`scan/rings_${number}.h5`));
  }

  it.for(['rings.h5', 'scan'].flatMap((series) => ['mv', 'cp'].map((how) => [series, how])))(
    'is fitted again in a branch: %s, moved by %s',
    ([series, how]) => {
      const here = place();
      inFolder(here);
      here.json(`${fitRings.replace('rings.h5', series)} --dark darks.h5 --out fit.poni --save fit`);
      const moved = newFile('moved');
      moves[how](here.data, moved);
      here.json(`runs relink fit ${moved}`);
      expect(here.json('runs branch fit --save branch').warnings).toEqual([]);
      const { same, warnings, run } = here.json('runs rerun branch');
      expect([same, warnings]).toEqual([true, []]);
      expect(here.json(`runs show ${run.id}`)).toMatchObject({
        jobs: [{ job: 'calibrate', standing: 'current' }],
        recipe: { geometry: { source: expect.stringContaining(moved) } },
      });

      here.scale(join(moved, series === 'scan' ? 'scan/rings_2.h5' : series), 0.3);
      expect(here.json('runs rerun branch').differences).toEqual(saying(/^The fitted geometry differs/));
    },
  );

  it.for([
    ['lost', ({ at }) => rmSync(at('scan/rings_3.h5'))],
    ['gained', ({ at }) => cpSync(at('rings.h5'), at('scan/rings_4.h5'))],
  ])('is out of date once its folder has %s a frame', ([, change]) => {
    const here = place();
    inFolder(here, 3);
    here.json(`${fitRings.replace('rings.h5', 'scan')} --out fit.poni --save fit`);
    change(here);
    expect(here.json('runs branch fit --save branch').warnings).toEqual(saying(/out of date: the content of scan/));
  });
});

describe('a comparison', () => {
  it.for([
    ['as a setting', '--poni g.poni --spline made.spline'],
    ['in a PONI', '--poni bent.poni'],
  ])('tells splines of one name %s by their content', ([, flags]) => {
    const { json, data } = place();
    const config = { splineFile: join(data, 'made.spline') };
    textFile('bent.poni', poniG({ config, Distance: 0.036, Poni1: 0.009, Poni2: 0.012 }), data);
    for (const [name, pixels] of Object.entries({ a: 1, b: 2 })) {
      splineFile(shiftedBy(pixels), data);
      json(`correct sample.h5 ${flags} --out out.h5 --save ${name}`);
    }
    const { same, differences, settings } = json('runs diff a b');
    expect([same, differences]).toEqual([false, ['The distortion differs.']]);
    expect(settings).toMatchObject([{ a: 'made.spline', b: 'made.spline, with other content' }]);
  });

  it('takes a spline of another name and the same content for the same', () => {
    const { json, at } = place();
    cpSync(at('made.spline'), at('copy.spline'));
    for (const name of ['made', 'copy']) json(`warp sample.h5 --spline ${name}.spline --out out.h5 --save ${name}`);
    expect(json('runs diff made copy')).toMatchObject({ same: true, differences: [] });
  });
});
