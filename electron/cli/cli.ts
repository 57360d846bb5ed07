// First, since a schema reads the setting as it is made.
import './plain-schemas.ts';
import { Command, CommanderError } from 'commander';
import { appVersion } from '../core/base/version.ts';
import { site } from '../core/site/site-file.ts';
import { FiducialError, toFailure, type Failure } from '../model/errors.ts';
import { addBeamPath } from './commands/beam-path.ts';
import { addCalibrate } from './commands/calibrate.ts';
import { addCorrect } from './commands/correct.ts';
import { addDemo } from './commands/demo.ts';
import { addDevices } from './commands/devices.ts';
import { addDistortion } from './commands/distortion.ts';
import { addDoctor } from './commands/doctor.ts';
import { addExport } from './commands/export.ts';
import { addInfo } from './commands/info.ts';
import { addIntegrate } from './commands/integrate.ts';
import { addMaps } from './commands/maps.ts';
import { addMerge } from './commands/merge.ts';
import { addReduce } from './commands/reduce.ts';
import { addRuns } from './commands/runs.ts';
import { addShellSupport } from './commands/shell.ts';
import { addWarp } from './commands/warp.ts';
import { addOverwrite } from './guarding.ts';
import { addClusterStep } from './long-jobs.ts';
import { textOf, withFlag } from './messages.ts';
import { conflictCodes } from './option-values.ts';
import { print, printable, watchStreams } from './output.ts';

const exitStatus = { done: 0, fault: 1, badInput: 2, untrustworthy: 3 };
const needNoSite = ['doctor', 'completion', 'manual-page', 'cluster-step'];

function wayOut({ code, notices = [] }: Failure): string {
  if (code === 'file-exists') return ' Give another --out, or --overwrite.';
  const codes = [...new Set(notices.map((notice) => notice.code))].join(',');
  return code === 'conflict' ? ` Settle this conflict, or go on with --allow ${codes}.` : '';
}

function report(error: unknown): number {
  // Commander has printed its own message or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? exitStatus.done : exitStatus.badInput;
  const failure = toFailure(error);
  const { code } = failure;
  const message =
    code === 'conflict' && failure.notices ? failure.notices.map(textOf).join(' ') : withFlag(failure.message, failure);
  if (code === 'fault') {
    console.error('error: this is a fault of Fiducial, not of the input.\n', error);
    return exitStatus.fault;
  }
  console.error(`error: ${printable(message)}${wayOut(failure)}`);
  return code === 'untrustworthy' ? exitStatus.untrustworthy : exitStatus.badInput;
}

/** Runs the command that the process was started with, and sets its exit status. */
export async function main(): Promise<void> {
  const program = new Command('fiducial')
    .description('Calibration of X-ray area detectors')
    .version(appVersion)
    .option('--json', 'print one JSON object on standard output')
    .option('--device <ids>', 'cpu or opencl:N, or several with commas (default: the fastest)')
    .option('--allow <codes>', 'go on despite these conflicts, and record so in the output', conflictCodes)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: print })
    .exitOverride()
    .hook('preAction', (_program, command) => {
      // A fault in it is better found before the work than after.
      if (!needNoSite.includes(command.name())) site();
      // An unset shell variable must not come to mean the current folder.
      const at = process.argv.indexOf('');
      if (at >= 0) throw new FiducialError('bad-option', `The argument after ${process.argv[at - 1] ?? ''} is empty.`);
    });
  const jobs = [
    addCorrect,
    addReduce,
    addMerge,
    addMaps,
    addCalibrate,
    addIntegrate,
    addWarp,
    addDistortion,
    addBeamPath,
  ];
  const others = [addExport, addRuns, addDemo, addDoctor, addShellSupport, addClusterStep];
  for (const add of [addDevices, addInfo, ...jobs, ...others]) add(program);
  addOverwrite(program);

  watchStreams((error) => (process.exitCode = report(error)));
  process.exitCode = exitStatus.done;
  await program.parseAsync(process.argv, { from: 'node' }).catch((error: unknown) => {
    process.exitCode = report(error) || process.exitCode;
  });
}
