// What release 0.1.0 stored still opens whole, and gives the values that 0.1.0 gave from it.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { formatsWith } from '../../electron/model/exports.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { madeIn, releasedFixtures } from './fixtures.ts';
import { digestsOf, numbersOf, recordedIn } from './recorded.ts';

const expectRecorded = recordedIn('stored.json');
const newFile = (name: string) => join(scratch(), name);
const pick = (from, keys: string) => Object.fromEntries(keys.split(' ').map((key) => [key, from[key]]));

/** Oldest first. */
const names = [
  ...['maps', 'dark-current', 'transfer', 'pedestals', 'calibrate', 'doubtful', 'modules', 'parallax', 'correct'],
  ...['int32', 'jungfrau', 'reduce', 'partial', 'integrate', 'warp', 'spline', 'other-frames', 'branch', 'rerun'],
  ...['binned', 'window'],
];
const calibrations = ['calibrate', 'doubtful', 'modules', 'parallax', 'rerun'];

/** All of a shown run that is not its recipe. */
function factsOf(run) {
  return {
    ...pick(run, 'uuid name createdAt operator notes tags job parent relation series detector serialNumber'),
    ...pick(run, 'simulated device appVersion dtype'),
    ...numbersOf(pick(run, 'shape frames header figures results')),
    ...Object.fromEntries(run.maps.map(({ name, sha256 }) => [`map ${name}`, sha256])),
    ...Object.fromEntries(run.inputs.map(({ path, sha256 }) => [`input ${basename(path)}`, sha256])),
  };
}

describe('the store, with its inputs gone', () => {
  let json, env;
  beforeAll(() => {
    expect(existsSync(madeIn), `whether ${madeIn} exists`).toBe(false);
    ({ json, env } = releasedFixtures({ relink: false }));
  });

  it('is sound', () => expect(json('runs', 'verify')).toMatchObject({ sound: true, runs: names.length }));

  it('lists, searches and filters its runs', () => {
    const list = (...args) => json('runs', 'list', ...args).runs.map(({ name }) => name);
    expect(list()).toEqual(names.filter((name) => name !== 'binned').reverse());
    expect(list('--bin')).toEqual(['binned']);
    expect(list('--tag', 'approved')).toEqual(['rerun', 'calibrate']);
    expect(list('--job', 'reduce')).toEqual(['partial', 'reduce']);
    expect(list('UBERPRUFT')).toEqual(['calibrate']);
    const { createdAt } = json('runs', 'show', 'warp');
    expect(json('runs', 'current', '--detector', 'SIM-1', '--at', createdAt).run.name).toBe('calibrate');
  });

  it.each(names)('shows %s', (name) => {
    const run = json('runs', 'show', name);
    expect(run).toMatchObject({ id: names.indexOf(name) + 1, inputState: 'missing' });
    expectRecorded(`show ${name}`, factsOf(run));
  });

  it.each([
    ['correct', 'branch'],
    ['calibrate', 'window'],
  ])('compares %s with %s', (a, b) => {
    const out = newFile('differences.h5');
    const { same, figures, pixels, maps } = json('runs', 'diff', a, b, '--out', out);
    const byName = (list) => Object.fromEntries(list.map((each) => [each.name, each]));
    const numbers = numbersOf({ figures: byName(figures), maps: byName(maps), pixels });
    expectRecorded(`diff ${a} ${b}`, { same, ...numbers, ...digestsOf(out)[0] });
  });

  it.each(['window', 'doubtful', 'transfer'])('reports %s', (name) => {
    const out = newFile('report.pdf');
    const { uuid } = json('runs', 'report', name, '--out', out).run;
    const pages = python('oracle/read_report.py', out);
    expect(pages).toHaveLength(1);
    expect(pages[0].text).toContain(uuid);
    expect(pages[0].pictures).not.toEqual([]);
  });

  it.each([
    ['window', 'pyfai'],
    ['window', 'nxmx'],
    ['modules', 'dials'],
    ['parallax', 'pyfai'],
    ['correct', 'crystfel'],
    ['spline', 'fit2d'],
    ['other-frames', 'xds'],
    ['jungfrau', 'jungfrau'],
  ])('exports %s for %s', (name, format) => {
    const out = scratch();
    json(
      'export',
      name,
      '--format',
      format,
      '--out',
      out,
      ...(formatsWith.mirror.includes(format) ? ['--no-mirror'] : []),
    );
    expectRecorded(`export ${name} ${format}`, digestsOf(out)[0]);
  });

  it('writes a bundle that another store takes', () => {
    const [out, other] = [newFile('all.fiducial'), { env: { FIDUCIAL_HOME: scratch() } }];
    fiducialJson(['runs', 'bundle', ...names.filter((name) => name !== 'binned'), '--out', out], { env });
    fiducialJson(['runs', 'import', out], other);
    expect(fiducialJson(['runs', 'verify'], other)).toMatchObject({ sound: true, runs: names.length - 1 });
  });

  it('takes a run out of the bin', () => {
    const fresh = releasedFixtures({ relink: false });
    fresh.json('runs', 'restore', 'binned');
    expect(fresh.json('runs', 'list').runs).toHaveLength(names.length);
  });
});

describe('the store, relinked', () => {
  let json;
  beforeAll(() => void ({ json } = releasedFixtures()));

  /** 0.1.0 stored a fit's residual beside other frames too. A new run claims none there, and the fit keeps its own. */
  function withResidualOf(parent: string, { figures }) {
    expect(figures.rmsPixels).toBeUndefined();
    return { figures: { ...figures, rmsPixels: json('runs', 'show', parent).figures.rmsPixels } };
  }

  it('has every input as it was', () => expect(json('runs', 'verify', ...names).sound).toBe(true));

  // The fit has changed since 0.1.0, so its repeat must not pass for the same.
  const refitted = [...calibrations, 'window'];
  it.each(refitted)('reruns %s to nearly the same geometry, and says that it differs', (name) => {
    const { same, run } = json('runs', 'rerun', name, '--save', 'again');
    expect(same).toBe(false);
    const [before, after] = [json('runs', 'show', name).figures, run.figures];
    for (const key of ['distance', 'beamRow', 'beamColumn'])
      expect(Math.abs(after[key].value - before[key].value), key).toBeLessThan(
        3 * Math.hypot(before[key].sigma, after[key].sigma),
      );
    expectRecorded(`rerun ${name}`, numbersOf(pick(run, 'figures')));
  });

  it.each(names.filter((name) => !refitted.includes(name)))('reruns %s to the same results', (name) => {
    const { same, run } = json('runs', 'rerun', name, '--save', 'again');
    expect(same).toBe(true);
    expectRecorded(
      `rerun ${name}`,
      numbersOf(name === 'other-frames' ? withResidualOf(name, run) : pick(run, 'figures')),
    );
  });

  it.each(names)('repeats the job of %s', (name) => {
    const out = newFile(calibrations.includes(name) ? 'out.poni' : 'out.h5');
    json('runs', 'rerun', name, '--out', out, '--save', 'again');
    expectRecorded(`repeat ${name}`, digestsOf(out)[0]);
  });

  it.each(['correct', 'spline', 'other-frames', 'window'])('reopens %s as a recipe', (name) => {
    const [recipe, out] = [newFile('recipe.json'), newFile('out.h5')];
    json('runs', 'reopen', name, '--out', recipe);
    json('integrate', '--recipe', recipe, '--solid-angle', '--out', out);
    expectRecorded(`reopen ${name}`, digestsOf(out)[0]);
  });

  it('branches a run', () => {
    const { run } = json('runs', 'branch', 'window', 'sample.h5', '--solid-angle');
    expectRecorded('branch window', { ...pick(run, 'parent relation'), ...numbersOf(withResidualOf('window', run)) });
  });
});

describe('the results of its runs', () => {
  let json;
  beforeAll(() => void ({ json } = releasedFixtures({ relink: false })));

  const jobsOf = {
    ...{ doubtful: { calibrate: 'doubtful' }, branch: {}, window: { maps: 'current', calibrate: 'current' } },
    'other-frames': { calibrate: 'carried-over', integrate: 'current' },
  };
  const paramsOf = {
    ...{ correct: { variance: true, flags: true }, int32: { int32: true, flags: true } },
    partial: { partial: true },
  };

  it.each(names)('are those of %s, with their standing and no digests', (name) => {
    const { job, jobs, notices } = json('runs', 'show', name);
    expect(Object.fromEntries(jobs.map((each) => [each.job, each.standing]))).toEqual(
      jobsOf[name] ?? { [job]: 'current' },
    );
    for (const { params, outputs } of jobs) expect([params, outputs]).toEqual([paramsOf[name] ?? {}, {}]);
    // Only a command's own job is known to have read the very recipe that was saved.
    const assumed = notices.filter(({ code }) => code === 'basis-unrecorded');
    expect(assumed).toHaveLength(jobs.filter((each) => each.job !== job).length);
  });

  it('leave a tagged rerun out of what is current, and out of the drift', () => {
    expect(json('runs', 'current', '--tag', 'approved').run.name).toBe('calibrate');
    expect(json('runs', 'drift', '--detector', 'SIM-1').runs.map(({ name }) => name)).toEqual(['calibrate']);
  });
});

describe('a rerun, which has no digests to go by', () => {
  let json, data;
  beforeAll(() => void ({ json, data } = releasedFixtures()));
  const scale = (name: string, factor: string, first = '0') =>
    python('oracle/scale_frames.py', join(data, name), factor, first);

  it('says that the outputs could not be compared', () => {
    const said = /The patterns could not be compared, because “integrate” holds no digest/;
    const { run, ...verdict } = json('runs', 'rerun', 'integrate');
    expect(verdict).toMatchObject({ same: true, uncompared: ['integrate'] });
    expect(verdict.warnings).toContainEqual(expect.stringMatching(said));
    expect(json('runs', 'diff', String(run.id), 'integrate').warnings).toContainEqual(expect.stringMatching(said));
    expect(json('runs', 'rerun', String(run.id))).toMatchObject({ same: true, uncompared: [] });
  });

  it('is not the same once a later frame has changed', () => {
    scale('sample.h5', '2', '1');
    for (const name of ['integrate', 'correct', 'reduce', 'other-frames', 'branch']) {
      const { same, differences } = json('runs', 'rerun', name);
      expect([same, differences], name).toEqual([
        false,
        expect.arrayContaining(['The frames differ in their content.']),
      ]);
    }
  });

  it('takes the gain that changed flats give, and names them', () => {
    for (const level of [1, 2, 3, 4]) scale(`level-${level}.h5`, '1.02');
    const { same, differences } = json('runs', 'rerun', 'transfer');
    expect(same).toBe(false);
    for (const said of [/^The photon transfer differs/, /^The gain or the noise differs/, /level-1.h5 differs/])
      expect(differences).toContainEqual(expect.stringMatching(said));
  });

  it('is not the same where its maps could not be made again', () => {
    rmSync(join(data, 'flats.h5'));
    expect(json('runs', 'rerun', 'maps')).toMatchObject({
      same: false,
      differences: [expect.stringMatching(/^The maps were not made again/)],
    });
  });

  it('finds a fit out of date when its frames have changed', () => {
    scale('rings.h5', '2');
    const { warnings } = json('runs', 'reopen', 'calibrate', '--out', newFile('recipe.json'));
    expect(warnings).toContainEqual(expect.stringMatching(/geometry is out of date: the content of rings.h5/));
  });
});

describe('the bundle', () => {
  it('brings its runs, and their own copies of the maps', () => {
    const { bundle, folder, home } = releasedFixtures({ relink: false });
    const env = { FIDUCIAL_HOME: scratch() };
    const json = (...args) => fiducialJson([...args, '--device', 'cpu'], { env });
    json('runs', 'import', bundle);
    expect(json('runs', 'verify')).toMatchObject({ sound: true, runs: 2 });
    for (const name of ['window', 'int32']) expectRecorded(`show ${name}`, factsOf(json('runs', 'show', name)));

    rmSync(join(home, 'maps'), { recursive: true });
    rmSync(join(home, 'objects'), { recursive: true });
    // It finds the frames, and the maps came in the bundle.
    expect(fiducial(['runs', 'relink', 'window', folder], { env }).status).toBe(0);
    const [recipe, out] = [newFile('recipe.json'), newFile('out.h5')];
    json('runs', 'reopen', 'window', '--out', recipe);
    json('integrate', '--recipe', recipe, '--solid-angle', '--out', out);
    expectRecorded('reopen window', digestsOf(out)[0]);
  });

  it('adds nothing to the store that it came from', () => {
    const { bundle, json } = releasedFixtures({ relink: false });
    json('runs', 'import', bundle);
    expect(json('runs', 'verify')).toMatchObject({ sound: true, runs: names.length });
  });
});

describe('files', () => {
  let json, files, recipe, session;
  beforeAll(() => void ({ json, files, recipe, session } = releasedFixtures({ relink: false })));

  function expectOutput(title: string, args: string[], name = 'out.h5') {
    const out = newFile(name);
    expectRecorded(title, { ...numbersOf(json(...args, '--out', out)), ...digestsOf(out)[0] });
  }

  it('the recipe corrects, integrates, fits and derives maps', () => {
    expectOutput('recipe correct', ['correct', '--recipe', recipe, '--solid-angle', '--variance', '--flags']);
    expectOutput('recipe integrate', ['integrate', '--recipe', recipe, '--bins', '50']);
    expectOutput('recipe calibrate', ['calibrate', '--recipe', recipe], 'out.poni');
    expectOutput('recipe maps', ['maps', '--recipe', recipe]);
  });

  it("the window's kept recipe works as that one does", () => {
    const kept = newFile('recipe.json');
    writeFileSync(kept, JSON.stringify(JSON.parse(readFileSync(session, 'utf8')).recipe));
    expectOutput('recipe integrate', ['integrate', '--recipe', kept, '--bins', '50']);
  });

  it('partials merge with each other, and with a new one', () => {
    const [first, fresh] = [join(files, 'partial-0-2.h5'), newFile('partial.h5')];
    expectOutput('merge', ['merge', join(files, 'partial-2-6.h5'), first]);
    json('reduce', 'counts.h5', '--frames', '2:6', '--partial', '--out', fresh);
    expectOutput('merge', ['merge', fresh, first]);
  });

  it('a corrected partial merges with a new one only if the corrections are the same', () => {
    const old = join(files, 'corrected-partial-0-2.h5');
    const partial = (factor: string) => {
      const out = newFile('partial.h5');
      const maps = '--dark maps.h5 --flat maps.h5 --mask maps.h5 --gain 2 --read-noise 3';
      const divisors = `--poni modules.poni --solid-angle --polarization ${factor} --gas air`;
      json(...`reduce sample.h5 ${maps} ${divisors} --frames 2:4 --partial --out`.split(' '), out);
      return out;
    };
    expectOutput('merge corrected', ['merge', old, partial('0.95')]);
    expect(fiducial(['merge', old, partial('0.9'), '--out', newFile('out.h5')]).status).toBe(2);
  });

  it.each([
    ['maps', 'correct sample.h5 --dark maps.h5 --flat maps.h5 --mask maps.h5 --variance --flags'],
    ['transfer', 'correct level-6.h5 --dark level-darks.h5 --linearity transfer.h5 --allow exposure-differs'],
    ['pedestals', 'correct jungfrau.h5 --pedestals pedestals.h5 --gains gains.h5 --variance'],
    [
      'refined modules',
      'integrate rings.h5 --poni modules.poni --bins 200 --azimuth-bins 8 --no-solid-angle --error-model poisson',
    ],
  ])('the file of %s is used as before', (title, line) => expectOutput(`file of ${title}`, line.split(' ')));
});
