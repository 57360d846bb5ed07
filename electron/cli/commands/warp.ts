import type { Command } from 'commander';

export function addWarp(_program: Command): void {}
