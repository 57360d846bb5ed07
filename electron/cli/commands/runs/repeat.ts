import type { Command } from 'commander';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { FiducialError } from '../../../contract/errors.ts';
import type { Recipe } from '../../../contract/recipe.ts';
import { runSummarySchema, type RunLabel, type RunSummary } from '../../../contract/runs.ts';
import { cpuDevice } from '../../../core/devices/devices.ts';
import { publish } from '../../../core/files/publish.ts';
import { Preparer } from '../../../core/recipe/preparer.ts';
import { formatRecipe } from '../../../core/recipe/recipe-file.ts';
import { compareRuns } from '../../../core/runs/compare.ts';
import type { Run } from '../../../core/runs/contents.ts';
import { placeOf } from '../../../core/runs/input-states.ts';
import { reopen } from '../../../core/runs/reopen.ts';
import { rerun, rerunLabel } from '../../../core/runs/rerun.ts';
import { RunStore } from '../../../core/runs/store.ts';
import { interruptibly } from '../../interruption.ts';
import { printResult, progressReporter, warn } from '../../output.ts';
import { addCorrectionOptions, recipeFrom, type RecipeOptions } from '../../recipe-options.ts';
import { seriesFlags } from '../../options/series.ts';
import { runOnDevices } from '../../run-on-devices.ts';
import { addSaveOptions, hashInBackground, labelFrom, startSaving, type SaveOptions } from '../../saving.ts';
import { comparisonLines } from './diff.ts';
import { withOutput } from './upkeep.ts';

const jobs = ['correct', 'reduce', 'maps', 'dark-current', 'transfer', 'pedestals', 'calibrate', 'integrate', 'warp'];
/** A run may come from a bundle, so its flags must not be able to name a file or a place to write. */
const harmlessFlag = /^(--(?!out|save|overwrite|recipe)[a-z0-9-]+|[\w+,:^.-]*\d[\w,:]*|[a-z_]+)$/i;

async function withRecipeFile<T>(recipe: Recipe, use: (file: string) => T | Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'fiducial-'));
  try {
    await writeFile(join(folder, 'recipe.json'), formatRecipe(recipe));
    return await use(join(folder, 'recipe.json'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Runs the command that saved the run, as a process of its own. */
async function repeatJob(
  store: RunStore,
  found: Run,
  label: RunLabel,
  out: string,
  device?: string,
): Promise<{ run: RunSummary; warnings: string[] }> {
  const { run, snapshot } = found;
  const job = run.job ?? 'correct';
  if (!jobs.includes(job) || !snapshot.flags.every((flag) => harmlessFlag.test(flag))) {
    throw new FiducialError(
      'bad-option',
      `Run ${run.id} was saved by a command that cannot be repeated. Rerun it without --out.`,
    );
  }
  const { recipe, warnings } = await reopen(store, found, 'as now');
  const { name, notes, operator, serialNumber, tags = [] } = label;
  const values = [
    ...Object.entries({ out, device, save: name, notes, operator, serial: serialNumber, 'rerun-of': run.uuid }),
    ...tags.map((tag) => ['tag', tag]),
  ].flatMap(([flag, value]) => (value === undefined ? [] : `--${flag}=${value}`));
  return withRecipeFile(recipe, async (file) => {
    const words = [process.argv[1] ?? '', job, '--json', `--recipe=${file}`, ...values, ...snapshot.flags];
    const child = spawn(process.execPath, words, { stdio: ['ignore', 'pipe', 'inherit'] });
    const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
    if (child.exitCode === 0) return { ...z.object({ run: runSummarySchema }).parse(JSON.parse(output)), warnings };
    warn(warnings);
    throw new FiducialError(
      child.exitCode === 3 ? 'untrustworthy' : 'bad-option',
      `Run ${run.id}: ${job} did not finish.`,
    );
  });
}

async function rerunCommand(wanted: string, options: SaveOptions & { out?: string }, command: Command): Promise<void> {
  const store = new RunStore();
  const found = await store.find(wanted);
  const label = labelFrom(options, rerunLabel(found.run)) ?? rerunLabel(found.run);
  const out = options.out && resolve(options.out);
  const recompute = async (): Promise<{ run: RunSummary; warnings: string[] }> => {
    const { result } = await runOnDevices(command, (devices) =>
      interruptibly((signal) => rerun(store, found, { devices, label, signal, onProgress: progressReporter() })),
    );
    await hashInBackground(store, result.run);
    return result;
  };
  const { device } = command.optsWithGlobals<{ device?: string }>();
  const { run, warnings } = await (out ? repeatJob(store, found, label, out, device) : recompute());
  warn(warnings);
  const { comparison } = await compareRuns(store, found.run.id, run.id);
  printResult(command, { run, same: comparison.same, comparison, out, warnings }, [
    ...comparisonLines(comparison),
    out
      ? `Wrote ${out}.`
      : `No output was written or compared. --out repeats the whole ${found.run.job ?? 'correct'} job.`,
    `Saved run ${run.id}, with ${comparison.same ? 'the same results as' : 'other results than'} run ${found.run.id}.`,
  ]);
}

async function branch(wanted: string, files: string[], options: RecipeOptions, command: Command): Promise<void> {
  const store = new RunStore();
  const found = await store.find(wanted);
  const { name, uuid, serialNumber } = found.run;
  const save = await startSaving(command, {
    name: `${name.slice(0, 190)} (branch)`,
    // Other frames may be another detector's.
    serialNumber: (files.length === 0 && serialNumber) || undefined,
    job: null,
    parent: { uuid, relation: 'branch' },
  });
  const reopened = await reopen(store, found);
  const given = await withRecipeFile(reopened.recipe, (recipe) => recipeFrom(files, { ...options, recipe }));
  const warnings = [...reopened.warnings, ...given.warnings];
  warn(warnings);
  const prepared = await new Preparer().prepare(given.recipe);
  warn(prepared.warnings);
  const { run, lines } = await save({ prepared, devices: [cpuDevice()] });
  printResult(command, { run, warnings: [...warnings, ...prepared.warnings] }, lines);
}

async function writeRecipe(
  wanted: string,
  options: { out: string; overwrite?: boolean },
  command: Command,
): Promise<void> {
  const store = new RunStore();
  const { recipe, inputs, warnings } = await reopen(store, await store.find(wanted));
  warn(warnings);
  const out = resolve(options.out);
  await publish([{ path: out, write: (file) => writeFile(file, formatRecipe(recipe)) }], {
    overwrite: options.overwrite ?? false,
    inputs: [store.file, ...inputs.map(placeOf)],
  });
  printResult(command, { out, warnings }, [`Wrote ${out}, for --recipe.`]);
}

export function addRepeating(runs: Command): void {
  withOutput(runs.command('reopen').argument('<run>'), 'the recipe file to write')
    .description("write a run's recipe, with the run's own copies in place of lost inputs")
    .action(writeRecipe);

  const branching = runs
    .command('branch')
    .description("save a new run from a run's recipe, with other frames or corrections")
    .argument('<run>')
    .argument('[files...]', "a series in place of the run's");
  seriesFlags.add(branching);
  addSaveOptions(addCorrectionOptions(branching), "the new run's name").action(branch);

  addSaveOptions(runs.command('rerun').argument('<run>'), "the new run's name")
    .description('work a run out again from its inputs, save that, and compare the two')
    .option('--out <file>', 'also repeat the command that saved it, with this output')
    .action(rerunCommand);
}
