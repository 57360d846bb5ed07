import type { Command } from 'commander';
import { listDevices } from '../../core/base/devices.ts';
import { printResult, table } from '../output.ts';

export function addDevices(program: Command): void {
  const command = program.command('devices').description('list what can compute');
  command.action(async () => {
    const list = await listDevices();
    if (list.notice) console.error(list.notice);
    const rows = list.devices.map(({ id, kind, name }) => [id, kind, name, id === list.default ? '(default)' : '']);
    printResult(command, list, table(rows));
  });
}
