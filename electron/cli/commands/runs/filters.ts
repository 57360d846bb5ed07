import { InvalidArgumentError, type Command } from 'commander';
import type { RunFilter } from '../../../model/runs.ts';
import { repeatedName } from '../../saving.ts';

/** ISO 8601, in local time unless it names a zone. A date alone means the whole day, so `end` says which end of it. */
export function timeFrom(end: 'start' | 'end'): (text: string) => string {
  return (text) => {
    const [, date = '', clock, zone = ''] =
      /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/.exec(text.trim()) ?? [];
    const time = new Date(`${date}T${clock ?? (end === 'start' ? '00:00' : '23:59:59.999')}${zone}`);
    // Date takes 30 February for a day in March.
    if (!Number.isNaN(time.getTime()) && new Date(date).toISOString().startsWith(date)) return time.toISOString();
    throw new InvalidArgumentError('Write 2026-03-14, 2026-03-14T09:30 for local time, or 2026-03-14T09:30Z for UTC.');
  };
}

export function addFilterOptions(command: Command): Command {
  return command
    .option('--detector <name>', 'only this serial number or model')
    .option('--operator <name>', 'only this operator')
    .option('--tag <tag>', 'only runs with this tag; may be repeated', repeatedName)
    .option('--job <command>', 'only runs saved by this command')
    .option('--since <time>', 'only runs saved from then on', timeFrom('start'))
    .option('--until <time>', 'only runs saved up to then', timeFrom('end'));
}

export function filterOf(command: Command, words: string[] = []): RunFilter {
  const { detector, operator, tag, job, since, until } = command.opts<RunFilter & { tag?: string[] }>();
  return { text: words.join(' '), detector, operator, tags: tag, job, since, until };
}
