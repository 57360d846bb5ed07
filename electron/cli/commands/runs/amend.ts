import type { Command } from 'commander';
import { amend, amendmentsOf } from '../../../core/runs/amendments.ts';
import { defaultOperator, RunStore } from '../../../core/runs/store.ts';
import { FiducialError } from '../../../model/errors.ts';
import { amendmentRequestSchema, describeAmendment, type AmendmentRequest } from '../../../model/run-amendments.ts';
import { runName } from '../../option-values.ts';
import { printResult } from '../../output.ts';
import { repeatedName } from '../../saving.ts';
import { oneLine } from './browse.ts';

interface Options {
  by?: string;
  reason?: string;
  name?: string;
  operator?: string;
  notes?: string;
  /** False is `--no-tag` or `--no-serial`. */
  tag?: string[] | false;
  serial?: string | false;
}

function requestFrom(kind: AmendmentRequest['kind'], options: Options): AmendmentRequest {
  const { by = defaultOperator(), reason = '', name, operator, notes, tag, serial } = options;
  const label = {
    name,
    operator,
    notes,
    tags: tag === false ? [] : tag,
    serialNumber: serial === false ? null : serial,
  };
  if (kind === 'relabelled' && Object.values(label).every((value) => value === undefined))
    throw new FiducialError('bad-option', 'Give --name, --operator, --serial, --tag or --notes.');
  const { data, error } = amendmentRequestSchema.safeParse({ kind, by, reason, label });
  if (error) throw new FiducialError('bad-option', `The text of ${String(error.issues[0]?.path.at(-1))} is too long.`);
  return data;
}

export function addAmending(runs: Command): void {
  const add = (name: string, kind: AmendmentRequest['kind'], description: string): Command =>
    runs
      .command(name)
      .description(description)
      .argument('<run>', 'its id, UUID or name')
      .option('--by <name>', 'who says so (default: $FIDUCIAL_OPERATOR, or the login name)', runName)
      .option('--reason <text>', 'why, for the record')
      .action(async (wanted: string, options: Options, command: Command) => {
        const store = new RunStore();
        const run = await amend(store, wanted, requestFrom(kind, options));
        const amendments = await amendmentsOf(store, run.id);
        const lines = amendments.map((each) => oneLine(`${each.at}  ${describeAmendment(each)}`));
        printResult(command, { run, amendments }, [oneLine(`Run ${run.id}: ${run.name}`), ...lines]);
      });

  add('approve', 'approved', "make a run its detector's reference");
  add('withdraw', 'withdrawn', 'mark a run as one not to use');
  add('relabel', 'relabelled', "correct a run's label; its results stay sealed")
    .option('--name <name>', 'its name', runName)
    .option('--operator <name>', 'its operator', runName)
    .option('--serial <number>', "the detector's serial number", runName)
    .option('--no-serial', 'take the serial number away')
    .option(
      '--tag <tag>',
      'its tags, in place of the earlier ones; may be repeated',
      (text, before?: string[] | false) => repeatedName(text, before || []),
    )
    .option('--no-tag', 'take its tags away')
    .option('--notes <text>', 'its notes');
}
