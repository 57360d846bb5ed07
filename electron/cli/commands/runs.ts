import type { Command } from 'commander';
import { addAmending } from './runs/amend.ts';
import { addBrowsing } from './runs/browse.ts';
import { addDiff } from './runs/diff.ts';
import { addRepeating } from './runs/repeat.ts';
import { addUpkeep } from './runs/upkeep.ts';

export function addRuns(program: Command): void {
  const runs = program.command('runs').description('search, compare, repeat and check the saved runs');
  for (const add of [addBrowsing, addAmending, addDiff, addRepeating, addUpkeep]) add(runs);
}
