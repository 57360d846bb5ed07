import type { Command } from 'commander';
import { appVersion } from '../../core/base/version.ts';
import { examine } from '../../core/doctor/doctor.ts';
import { FiducialError } from '../../model/errors.ts';
import { capitalised } from '../../model/text/words.ts';
import { printResult } from '../output.ts';

export function addDoctor(program: Command): void {
  const command = program.command('doctor');
  command.description('check the devices, their drivers, the sandbox, the store and the site file').action(async () => {
    const topics = Object.entries(await examine());
    const checks = topics.flatMap(([topic, findings]) => findings.map((finding) => ({ topic, ...finding })));
    const lines = topics.flatMap(([topic, findings]) => [
      capitalised(topic),
      ...findings.flatMap(({ state, text, advice }) => [
        `  ${state.padEnd(9)}${text}`,
        ...(advice ? [`${' '.repeat(11)}${advice}`] : []),
      ]),
    ]);
    const faults = checks.filter(({ state }) => state === 'fault').length;
    const result = { version: appVersion, faults, checks };
    printResult(command, result, [`Fiducial ${appVersion}`, ...lines, ...(faults > 0 ? [] : ['No fault was found.'])]);
    if (faults > 0) throw new FiducialError('bad-option', `${faults} of the checks found a fault.`);
  });
}
