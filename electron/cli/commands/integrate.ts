import type { Command } from 'commander';

export function addIntegrate(_program: Command): void {}
