import type { Command } from 'commander';

export function addReduce(_program: Command): void {}
