import type { Command } from 'commander';
import type { Device } from '../contract/devices.ts';
import type { RunSummary } from '../contract/runs.ts';
import type { Prepared } from '../core/recipe/preparer.ts';
import { takeSnapshot } from '../core/runs/snapshot.ts';
import { RunStore } from '../core/runs/store.ts';
import { runName } from './option-values.ts';

export interface SaveOptions {
  save?: string;
}

export function addSaveOptions(command: Command): Command {
  return command.option('--save <name>', 'also save the recipe as a run', runName);
}

/** A database that cannot take the run is better found before the work than after it. */
export async function checkSaving({ save }: SaveOptions): Promise<void> {
  if (save !== undefined) await new RunStore().check();
}

export async function saveIfAsked(
  { save }: SaveOptions,
  prepared: Prepared,
  devices: Device[],
): Promise<RunSummary | undefined> {
  if (save === undefined) return undefined;
  return new RunStore().save(save, devices.map(({ name }) => name).join(', '), await takeSnapshot(prepared));
}
