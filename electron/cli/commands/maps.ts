import type { Command } from 'commander';

export function addMaps(_program: Command): void {}
