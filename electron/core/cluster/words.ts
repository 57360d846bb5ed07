// Users' text on its way to Slurm. No shell ever interprets it.
import { FiducialError } from '../../model/errors.ts';

/** One word for `sh`, whatever it holds. */
export const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** Those that decide what runs and how it is found again. sbatch also takes the start of a long name. */
const ownOptions = ['--array', '--wrap', '--wait', '--test-only', '--quiet'];
const ownLetters = /^-[aWQ]/;

const refusal = (cause: string): FiducialError => new FiducialError('bad-option', `The options for sbatch ${cause}.`);

/** Splits at white space. Quotes and backslashes keep a word together as in a shell, and nothing is expanded. */
export function sbatchWords(options: string): string[] {
  const piece = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\]+)/gs;
  const word = new RegExp(`(?:${piece.source})+`, 'gs');
  if (options.replace(word, '').trim() !== '') throw refusal('have a quote that is not closed');
  const unquoted = (_: string, single?: string, double?: string, escaped?: string, plain?: string): string =>
    single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? plain ?? '';
  const words = (options.match(word) ?? []).map((each) => each.replace(piece, unquoted));
  words.forEach((each, at) => {
    const [name = ''] = each.split('=');
    const isOwn = ownLetters.test(each) || (name.length > 3 && ownOptions.some((option) => option.startsWith(name)));
    if (isOwn) throw refusal(`cannot hold ${name}, since Fiducial submits the array and waits for it`);
    // sbatch would take it for the script to run.
    const isStray =
      each === '--' || each === ':' || (!each.startsWith('-') && !/^(-\w|--[\w-]+)$/.test(words[at - 1] ?? ''));
    if (isStray) throw refusal(`hold “${each}”, which is neither an option nor the value of one`);
  });
  return words;
}
