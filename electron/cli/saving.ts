import { InvalidArgumentError, Option, type Command } from 'commander';
import { spawn } from 'node:child_process';
import type { Device } from '../contract/devices.ts';
import { FiducialError } from '../contract/errors.ts';
import { runLabelSchema, type RunLabel, type RunSummary } from '../contract/runs.ts';
import type { Prepared } from '../core/recipe/preparer.ts';
import { lockingWarnings } from '../core/runs/disk.ts';
import { deviceNames } from '../core/runs/rerun.ts';
import { takeSnapshot, type Findings } from '../core/runs/snapshot.ts';
import { RunStore, type Origin } from '../core/runs/store.ts';
import { runName } from './option-values.ts';
import { toJson, warn } from './output.ts';

export interface SaveOptions {
  save?: string;
  notes?: string;
  tag?: string[];
  operator?: string;
  serial?: string;
  rerunOf?: string;
}

/** Saves the job's run, if one was asked for. `lines` tell the user so. */
export type Save = (
  job: Findings & { prepared: Prepared; devices: Device[] },
) => Promise<{ run?: RunSummary; lines: string[] }>;

export const repeatedName = (text: string, before: string[] = []): string[] => [...before, runName(text)];

function notesFrom(text: string): string {
  if (runLabelSchema.shape.notes.safeParse(text).success) return text;
  throw new InvalidArgumentError('The notes are too long.');
}

export function addSaveOptions(command: Command, purpose = 'also save the recipe and its results as a run'): Command {
  return command
    .option('--save <name>', purpose, runName)
    .option('--notes <text>', "the run's notes", notesFrom)
    .option('--tag <tag>', 'a tag for the run; may be repeated', repeatedName)
    .option('--operator <name>', "the run's operator (default: $FIDUCIAL_OPERATOR, or the login name)", runName)
    .option('--serial <number>', "the detector's serial number, in place of the header's", runName)
    .addOption(new Option('--rerun-of <run>').hideHelp());
}

/** What the flags say, laid over `base`. Undefined if there is no name. */
export function labelFrom(options: SaveOptions, base?: Partial<RunLabel>): RunLabel | undefined {
  const { save: name = base?.name, notes, operator, tag: tags = base?.tags, serial = base?.serialNumber } = options;
  if (name !== undefined) return { name, notes, operator, tags, serialNumber: serial };
  if ([notes, operator, options.tag, options.serial].every((value) => value === undefined)) return undefined;
  throw new FiducialError(
    'bad-option',
    '--notes, --tag, --operator and --serial describe a run. Give --save NAME too.',
  );
}

/** Leaves the hashing of long inputs to a process that outlives this one. */
export async function hashInBackground(store: RunStore, { id }: RunSummary): Promise<string[]> {
  const { snapshot } = await store.find(id);
  const left = snapshot.inputs.filter(({ sha256 }) => sha256 === null).length;
  if (left === 0) return [];
  const hasher = spawn(process.execPath, [process.argv[1] ?? '', 'runs', 'hash', String(id)], {
    detached: true,
    stdio: 'ignore',
  });
  hasher.on('error', () => warn([`The inputs could not be hashed. Run "fiducial runs hash ${id}".`])).unref();
  return [`Inputs that are still being hashed in the background: ${left}.`];
}

/** Call it before the work: a database that cannot take the run is better found then than afterwards. */
export async function startSaving(
  command: Command,
  inherited: Partial<RunLabel> & Partial<Origin> = {},
): Promise<Save> {
  const options = command.opts<SaveOptions>();
  const label = labelFrom(options, inherited);
  if (!label) return () => Promise.resolve({ lines: [] });
  const store = new RunStore();
  await store.check();
  warn(lockingWarnings(store.home));
  const earlier = options.rerunOf === undefined ? undefined : await store.summary(options.rerunOf);
  const { job = command.name(), parent = earlier && { uuid: earlier.uuid, relation: 'rerun' as const } } = inherited;

  const startedAt = Date.now();

  return async ({ prepared, devices, results = {}, ...findings }) => {
    // The results are stored as they are printed, which may be with sums that JSON.stringify refuses.
    const snapshot = await takeSnapshot(prepared, {
      ...findings,
      results: JSON.parse(toJson(results)) as typeof results,
    });
    const grown = snapshot.inputs.find(({ roles, modifiedMs }) => roles.includes('frames') && modifiedMs > startedAt);
    if (grown) warn([`${grown.path}: was modified during the job. The run records it as it is now.`]);
    const run = await store.save(label, snapshot, { device: deviceNames(devices), job, parent });
    return { run, lines: [`Saved run ${run.id}.`, ...(await hashInBackground(store, run))] };
  };
}
