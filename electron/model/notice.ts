import { z } from 'zod';
import { remedyFields } from './settings.ts';

/** Scripts rely on these names, and docs/notices.md explains each. */
export const noticeCodes = [
  // Files and series
  ...['frames-missing', 'frames-dropped', 'file-absent', 'mixed-names', 'being-written', 'frame-count'],
  ...['malformed-header', 'values-not-scaled', 'own-mask-unused', 'unmapped-pixels', 'channel-assumed', 'more'],
  ...['detector-moved', 'exposure-varies', 'frames-mixed', 'frames-left-out', 'panel-files'],
  // Corrections and masks
  ...['exposure-differs', 'flat-applied', 'counted-twice', 'correction-skipped', 'values-rounded'],
  ...['raw-flat', 'flat-factor', 'already-applied', 'gain-assumed', 'raw-words', 'gain-order'],
  ...['pedestal-absent', 'gain-sign', 'unit-mixed', 'mask-rows', 'mask-rule', 'beam-path'],
  // Geometry
  ...['poni-read', 'orientation-assumed', 'pixel-size-differs', 'binning-assumed', 'spline-replaced'],
  ...['header-differs', 'parameter-held', 'correlated', 'misfit', 'hole-grid', 'warp-limited'],
  ...['orientation-found', 'calibrant-read', 'calibrant-chosen', 'foreign-rings', 'distortion-seen', 'assumed'],
  ...['setup-changed', 'wavelength-differs', 'not-flat', 'position-unknown', 'position-differs', 'motion-scale'],
  ...['geometry-read', 'part-chosen', 'settings-read'],
  // Statistics, maps and patterns
  ...['frames-unlike', 'few-frames', 'saturated', 'no-valid-pixels', 'flat-noisy', 'full-well', 'partials'],
  ...['range-dropped', 'empty-bins', 'below-horizon'],
  // A result's standing
  ...['carried-over', 'out-of-date', 'edited', 'doubtful', 'basis-unrecorded'],
  // Exports
  ...['not-exported', 'export-incomplete', 'export-hand', 'receiver', 'site-default'],
  // Devices and runs
  ...['cpu-default', 'device-failed', 'input-changed', 'copy-used', 'not-repeated', 'not-comparable', 'in-bin'],
  ...['local-locks', 'not-hashed', 'work-not-restored', 'withdrawn'],
  // Long jobs
  ...['resumable', 'resumed', 'not-resumed', 'submitted'],
  // A warning that was stored as plain text
  'stored',
] as const;
export type NoticeCode = (typeof noticeCodes)[number];

/**
 * A note informs. A warning says that the result is right but limited. A conflict says that it may well be wrong:
 * the job stops before it starts, unless the user allows that code.
 */
export const severities = ['note', 'warning', 'conflict'] as const;
export type Severity = (typeof severities)[number];

export const noticeSchema = z.object({
  code: z.enum(noticeCodes),
  severity: z.enum(severities),
  /** Names no flag and no control. With a file, it goes on from that file's name. */
  text: z.string(),
  file: z.string().optional(),
  ...remedyFields,
});
export type Notice = z.infer<typeof noticeSchema>;
export const noticesSchema = z.array(noticeSchema);

type Details = Pick<Notice, 'file' | 'setting' | 'value'>;
const ofSeverity =
  (severity: Severity) =>
  (code: NoticeCode, text: string, details: Details = {}): Notice => ({ code, severity, text, ...details });

export const note = ofSeverity('note');
export const warning = ofSeverity('warning');
export const conflict = ofSeverity('conflict');

export const sentenceOf = ({ file, text }: Notice): string => (file === undefined ? text : `${file}: ${text}`);

/** Leaves out those whose condition is false, and any that is said twice. */
export function noticesOf(...candidates: (Notice | Notice[] | false | null | undefined)[]): Notice[] {
  const notices = candidates.flatMap((candidate) => candidate || []);
  return [...new Map(notices.map((notice) => [sentenceOf(notice), notice])).values()];
}

/** The first `most`, then one that counts the others: "3 more " followed by `rest`. */
export function shorten(notices: Notice[], most: number, rest: string): Notice[] {
  const more = notices.length - most;
  return more > 0 ? [...notices.slice(0, most), warning('more', `${more} more ${rest}`)] : notices;
}

/** A stored warning kept no code. */
export const storedWarning = (text: string): Notice => warning('stored', text);
