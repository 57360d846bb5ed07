// Which conflicts stop which work, and which of them the user has allowed.
import { z } from 'zod';
import { noticeSchema, type Notice, type NoticeCode } from './notice.ts';

/** A conflict that the user went on with. Its text holds the facts, so the allowance ends when they change. */
export const allowanceSchema = noticeSchema.pick({ code: true, text: true });
export type Allowance = z.infer<typeof allowanceSchema>;

/** Its words hold no facts of one series, so that a recipe from before the conflict can allow it. */
export const flatOnJungfrau: Allowance = {
  code: 'not-flat',
  text:
    'describes one even grid, but unassembled JUNGFRAU frames have pixels of double size between their chips, and ' +
    'no gaps between their modules. Calibrate these frames, or give a geometry that states the shape of the assembled image.',
};

export const allowancesOf = (notices: Notice[]): Allowance[] =>
  notices.filter(({ severity }) => severity === 'conflict').map(({ code, text }) => ({ code, text }));

export const isAllowed = (notice: Allowance, allowed: readonly Allowance[]): boolean =>
  allowed.some(({ code, text }) => code === notice.code && text === notice.text);

export const withAllowances = (allowed: Allowance[], more: Allowance[]): Allowance[] => [
  ...allowed,
  ...more.filter((each) => !isAllowed(each, allowed)),
];

export const openConflicts = (notices: Notice[], allowed: readonly Allowance[]): Notice[] =>
  notices.filter((notice) => notice.severity === 'conflict' && !isAllowed(notice, allowed));

/** What a piece of work takes from a recipe: the corrected values, where the pixels lie, and that the frames are alike. */
export type Reliance = 'values' | 'geometry' | 'likeness';

const reliedOn: Partial<Record<NoticeCode, Reliance>> = {
  'exposure-differs': 'values',
  'flat-applied': 'values',
  'raw-flat': 'values',
  'raw-words': 'values',
  'already-applied': 'values',
  'counted-twice': 'values',
  'gain-order': 'values',
  'gain-sign': 'values',
  'detector-moved': 'geometry',
  'setup-changed': 'geometry',
  'position-unknown': 'geometry',
  'position-differs': 'geometry',
  'not-flat': 'geometry',
  'binning-assumed': 'geometry',
};

/** A conflict stops only the work that it would spoil. To any other it is a warning. */
export function forWorkOn(relies: Record<Reliance, boolean>, notices: Notice[]): Notice[] {
  return notices.map((notice) => {
    // Each frame of a mixed folder has its own right result, but their mean has none.
    if (notice.code === 'mixed-names' && relies.likeness) return { ...notice, severity: 'conflict' };
    const needed = reliedOn[notice.code];
    return notice.severity === 'conflict' && needed && !relies[needed] ? { ...notice, severity: 'warning' } : notice;
  });
}
