import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { runJob } from '../../electron/core/jobs/run-job.ts';
import { importBundle, writeBundle } from '../../electron/core/runs/bundle.ts';
import { checkInputs, glanceAt, worstState } from '../../electron/core/runs/input-states.ts';
import { relink } from '../../electron/core/runs/relink.ts';
import { reopen } from '../../electron/core/runs/reopen.ts';
import { writeReport } from '../../electron/core/runs/report/report.ts';
import { takeSnapshot } from '../../electron/core/runs/snapshot.ts';
import { standingOf } from '../../electron/model/results/standing.ts';
import { workAfter } from '../../electron/model/results/use-fit.ts';
import { workOf } from '../../electron/model/results/work.ts';
import { scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';
import { newStore, saveAs } from '../support/runs.ts';
import { darksFile } from '../support/scenes.ts';
import { recipeFrom } from '../support/series.ts';

it('finds a run whole whose derived maps came in its bundle, and reports them by their darks', async () => {
  const [here, there, data] = [newStore(), newStore(), scratch()];
  vi.stubEnv('FIDUCIAL_HOME', here.home);
  const [frames, darks] = ['frames', 'darks'].map((name, seed) =>
    darksFile(join(data, `${name}.h5`), 100, seed + 1, [40, 60]),
  );
  const work = workOf(recipeFrom({ series: { files: [frames] }, maps: { darks: { files: [darks] } } }));
  const { result } = await runJob({ job: 'maps', work }, { deviceIds: ['cpu'] });
  await saveAs(here, 'with maps', await takeSnapshot(workAfter(work, result)));
  const [bundle, moved, report] = ['runs.fiducial', 'moved', 'report.pdf'].map((name) => join(scratch(), name));
  await writeBundle(here, [1], bundle, {});
  rmSync(here.home, { recursive: true });
  renameSync(data, moved);

  await importBundle(there, bundle);
  expect((await relink(there, 1, moved)).notFound).toEqual([]);
  const found = await there.find(1);
  const { inputs } = found.snapshot;
  expect([worstState(await checkInputs(inputs)), await glanceAt(inputs, found.run.createdAt)]).toEqual([
    'unchanged',
    'unchanged',
  ]);
  const { recipe, results, notices } = await reopen(there, found);
  expect([notices, standingOf(results[0], recipe).kind]).toEqual([[], 'current']);
  expect(recipe.dark.file.file.startsWith(there.home)).toBe(true);

  await writeReport(there, 1, report, {});
  const text = JSON.stringify(python('oracle/read_report.py', report));
  expect(text).toContain('Maps from darks.h5');
  expect(text).not.toMatch(/maps-[0-9a-f]{12}|missing/);
});
