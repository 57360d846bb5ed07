import type { Command } from 'commander';

export function addMerge(_program: Command): void {}
