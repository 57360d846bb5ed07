// Whether a series has a file for each panel: because the user says so, or because the files are a Lambda's modules.
import { basename } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { mostPanelFiles, type Input } from '../../../model/input.ts';
import { noticesOf, warning, type Notice } from '../../../model/notice.ts';
import { listed } from '../../../model/text/words.ts';
import type { Images } from '../formats/format.ts';
import type { Listing } from './list-files.ts';
import {
  filesBeside,
  groupedBy,
  panelRefusal,
  panelsBeside,
  panelsByName,
  requireComplete,
  type PanelFiles,
  type Told,
} from './panel-names.ts';

/** Of a long series whose names tell nothing, so many files are asked for their module, and the last one. */
const mostAsked = 16;

function moduleInName(written: string): Told | undefined {
  const [, before = '', panel, after = ''] = /^(.*_)(m\d+)((?:_part\d+)?\.\w+(?:::.*)?)$/.exec(written) ?? [];
  // Each module may have a folder of its own.
  return panel === undefined ? undefined : { panel, rest: basename(`${before}*`) + after };
}

/** The same for all files of one module. */
export function identityOf({ module }: Images): string | undefined {
  return module && JSON.stringify([module.id, module.place]);
}

function modulesByContent(files: Input[], open: (input: Input) => Images): PanelFiles | undefined {
  const asked = [...files.slice(0, mostAsked), ...files.slice(-1)];
  if (new Set(asked.map((input) => identityOf(open(input)))).size < 2) return undefined;
  const modules = new Map<string | undefined, Input[]>();
  for (const input of files) {
    const identity = identityOf(open(input));
    if (identity === undefined) return undefined;
    modules.set(identity, [...(modules.get(identity) ?? []), input]);
  }
  const grouped = [...modules.values()];
  const found = { names: grouped.map((_, at) => `m${at + 1}`), files: grouped };
  requireComplete(found);
  return found;
}

function lambdaModules(files: Input[], open: (input: Input) => Images): PanelFiles | undefined {
  const named = groupedBy(files, moduleInName);
  if (!named) return modulesByContent(files, open);
  const modules = named.files.flatMap((own) => own.slice(0, 1).map((input) => open(input)));
  const isStated = modules.some(({ module }) => module?.id ?? module?.place);
  if (modules.length < 2 || (isStated && new Set(modules.map(identityOf)).size < 2)) return undefined;
  requireComplete(named);
  return named;
}

/** A data file that a master links to need not open by itself, and any other failure is told in its turn. */
function isModule(input: Input, open: (input: Input) => Images): boolean {
  try {
    return open(input).module !== undefined;
  } catch (error) {
    if (error instanceof FiducialError || (error instanceof Error && 'code' in error)) return false;
    throw error;
  }
}

/** Undefined where each file holds whole frames. */
export function findPanelFiles({ files }: Listing, open: (input: Input) => Images): PanelFiles | undefined {
  const [first] = files;
  const count = first?.read?.panels;
  if (!first || count === 1) return undefined;
  if (count !== undefined) return files.length === 1 ? panelsBeside(first, count) : panelsByName(files, count);
  const found = files.length > 1 && isModule(first, open) ? lambdaModules(files, open) : undefined;
  if (found && found.files.length > mostPanelFiles) {
    throw panelRefusal(first, `is one of ${found.files.length} modules, and the limit is ${mostPanelFiles}`);
  }
  return found;
}

/** Those that a gap in the numbers shows, and those that lie beside the chosen files. */
function modulesLeftOut(first: Input, chosen: Set<string>): string[] {
  const own = moduleInName(first.file);
  const beside = filesBeside(first).flatMap(({ file }) => {
    const told = moduleInName(file);
    return told && told.rest === own?.rest ? told.panel : [];
  });
  const numbers = [...chosen].map((name) => Number(name.slice(1)));
  const last = chosen.size > 1 ? Math.min(Math.max(...numbers), mostPanelFiles) : 0;
  const lower = Array.from({ length: last }, (_, at) => at + 1).filter((number) => !numbers.includes(number));
  const digits = (own?.panel.length ?? 0) - 1;
  const all = [...lower.map((number) => `m${String(number).padStart(digits, '0')}`), ...beside];
  return [...new Set(all)].filter((name) => !chosen.has(name));
}

/** For a Lambda that is read with some of its modules only, or with its modules one after the other. */
export function moduleNotices(files: Input[], opened: Images[]): Notice[] {
  const [first] = files;
  if (!first || !opened[0]?.module) return [];
  const chosen = new Set(files.flatMap(({ file }) => moduleInName(file)?.panel ?? []));
  const absent = chosen.size > 0 ? modulesLeftOut(first, chosen) : [];
  const lacking = `the ${absent.length > 1 ? 'modules' : 'module'} ${listed(absent)}`;
  const inTurn =
    "and the other files hold different modules of one detector. They are taken as frames in turn, all under this file's mask.";
  return noticesOf(
    absent.length > 0 &&
      warning('panel-files', `is read without ${lacking} of its detector. Open the files of all modules together.`, {
        file: first.file,
      }),
    new Set(opened.map(identityOf)).size > 1 &&
      warning('panel-files', `this ${inTurn}`, { file: first.file, setting: 'panelFiles' }),
  );
}
