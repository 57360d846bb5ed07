import { appVersion } from '../../core/base/version.ts';
import { usualSiteFile } from '../../core/site/site-file.ts';
import { capitalised } from '../../model/text/words.ts';
import { withAllBelow, type Outline } from './outline.ts';

const roffNames: Partial<Record<string, string>> = { '\\': '\\e', '-': '\\-', "'": '\\(aq', '"': '\\(dq' };

/** The page is ASCII, so that it reads alike in any locale. `\&` keeps a leading dot from being a request. */
function roff(text: string): string {
  const numbered = (sign: string): string => `\\[u${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}]`;
  return `\\&${text.replace(/\s+/g, ' ').replace(/[\\'"-]|[^ -~]/gu, (sign) => roffNames[sign] ?? numbered(sign))}`;
}

const item = (term: string, description: string): string[] => ['.TP', `\\fB${roff(term)}\\fR`, roff(description)];
const items = (described: Record<string, string>): string[] =>
  Object.entries(described).flatMap(([term, description]) => item(term, description));

function sectionOf({ path, usage, description, operands, flags }: Outline): string[] {
  const listed = [...operands, ...flags].filter(({ term }) => !term.endsWith('--help'));
  return [
    `.SS "${roff(`${path} ${usage}`)}"`,
    roff(`${capitalised(description)}.`),
    ...listed.flatMap((each) => item(each.term, each.description)),
  ];
}

export function manualPage(program: Outline): string {
  const lines = [
    `.TH FIDUCIAL 1 "" "Fiducial ${appVersion}" "User Commands"`,
    // A hyphen must not break an option's name.
    ...['.nh', '.ad l'],
    ...['.SH NAME', `fiducial \\- ${program.description}`],
    ...['.SH SYNOPSIS', '.B fiducial', '.br', '.B fiducial', roff(program.usage)],
    '.SH DESCRIPTION',
    roff(
      "Fiducial turns a detector's image series into a calibration that other programs can use. " +
        'Without a command it opens its window, whose Help menu has the full manual. The commands need no display.',
    ),
    '.SH OPTIONS',
    ...program.flags.flatMap(({ term, description }) => item(term, description)),
    '.SH COMMANDS',
    ...program.commands.flatMap(withAllBelow).flatMap(sectionOf),
    '.SH EXIT STATUS',
    ...items({
      0: 'The command is done.',
      1: 'Fiducial itself has a fault.',
      2: 'The input or the machine has a fault, which the message names.',
      3: 'The input is sound, but gives no result that can be trusted.',
    }),
    '.SH ENVIRONMENT',
    ...items({
      FIDUCIAL_HOME: 'The folder for the saved runs and what the window keeps, in place of ~/.local/share/fiducial.',
      FIDUCIAL_STORE: 'The folder for the saved runs alone. It outranks FIDUCIAL_HOME and the site file.',
      FIDUCIAL_SITE_FILE: 'Another site file, or none if it is empty.',
      FIDUCIAL_OPERATOR: 'The operator of new runs, in place of the login name.',
    }),
    '.SH FILES',
    ...item(usualSiteFile, "The site file, with the store's place, default exports, detectors and calibrants."),
  ];
  return `${lines.join('\n')}\n`;
}
