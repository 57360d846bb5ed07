import type { Device } from '../../contract/devices.ts';
import { toFailure } from '../../contract/errors.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { RunLabel, RunSummary } from '../../contract/runs.ts';
import { editUsing } from '../../contract/use-maps.ts';
import { calibrate } from '../calibration/calibrate.ts';
import { splitInput } from '../files/inputs.ts';
import { deriveAndKeep } from '../maps/derivations.ts';
import { readReport } from '../maps/product.ts';
import { mapInputs } from '../recipe/map-inputs.ts';
import { Preparer } from '../recipe/preparer.ts';
import type { DeviceJob } from '../statistics/gather.ts';
import type { Run } from './contents.ts';
import { reopen } from './reopen.ts';
import { takeSnapshot } from './snapshot.ts';
import type { RunStore } from './store.ts';

export const deviceNames = (devices: Device[]): string => devices.map(({ name }) => name).join(', ');

export function rerunLabel({ name, tags, serialNumber }: RunSummary): RunLabel {
  return {
    name: `${name.replace(/ \(rerun\)$/, '').slice(0, 190)} (rerun)`,
    tags,
    serialNumber: serialNumber?.slice(0, 200) || undefined,
  };
}

/** The recipe with new maps wherever it named the old. Statistics come last, since they are taken with the others. */
async function deriveAgain(saved: Recipe, job: DeviceJob, warnings: string[]): Promise<Recipe> {
  let recipe = saved;
  for (const kind of ['pedestals', 'darkCurrent', 'maps', 'transfer', 'statistics'] as const) {
    const old = recipe.maps.results[kind];
    if (old === null) continue;
    try {
      const usesGain = kind === 'transfer' && readReport(old).transfer?.gain.value === recipe.noise.gain;
      const { file, report } = await deriveAndKeep(kind, recipe, job);
      recipe = mapInputs(recipe, (input) => (splitInput(input).file === old ? file + input.slice(old.length) : input));
      if (usesGain) recipe = { ...recipe, ...editUsing('response', recipe, file, report) };
    } catch (error) {
      const { code, message } = toFailure(error);
      if (code !== 'unreadable-file' && code !== 'bad-option') throw error;
      warnings.push(`${old}: was not derived again, and is used as it is. ${message}`);
    }
  }
  return recipe;
}

/** A geometry that was fitted to a calibrant is often used with a sample's frames, which have no rings to fit. */
function wasFittedHere({ snapshot: { recipe, inputs } }: Run): boolean {
  const source = `${recipe.geometry?.source}::`;
  return inputs.some(({ path, roles }) => roles.includes('frames') && source.includes(` ${path}::`));
}

/** Reads the inputs as they are now, works the maps, the mask and the fit out again, and saves that as a new run. */
export async function rerun(
  store: RunStore,
  found: Run,
  { label = rerunLabel(found.run), ...job }: DeviceJob & { label?: RunLabel },
): Promise<{ run: RunSummary; warnings: string[] }> {
  const { warnings, ...reopened } = await reopen(store, found, 'as now');
  let recipe = await deriveAgain(reopened.recipe, job, warnings);
  // A preparer that remembers nothing.
  const preparer = new Preparer();
  if (recipe.geometry?.fit) {
    if (wasFittedHere(found)) ({ recipe } = await calibrate(preparer, recipe, job));
    else warnings.push(`The geometry comes from other frames (${recipe.geometry.source}), and was not fitted again.`);
  }
  const snapshot = await takeSnapshot(await preparer.prepare(recipe), { flags: found.snapshot.flags });
  job.signal?.throwIfAborted();
  const parent = { uuid: found.run.uuid, relation: 'rerun' } as const;
  const run = await store.save(label, snapshot, { device: deviceNames(job.devices), job: found.run.job, parent });
  return { run, warnings };
}
