import { z } from 'zod';
import { openConflicts, type Allowance } from './conflicts.ts';
import { inputChoiceSchema } from './input.ts';
import { noticesSchema, sentenceOf, type Notice, type NoticeCode } from './notice.ts';
import { remedyFields } from './settings.ts';

/** Stable names for what can go wrong. All but the last three are the input's or the machine's doing. */
export const errorCodes = [
  'bad-option',
  'unreadable-file',
  'unsupported-file',
  'ambiguous-dataset',
  'shape-mismatch',
  'bad-poni',
  'bad-recipe',
  'cannot-write',
  'file-exists',
  'device-unusable',
  'out-of-memory',
  'store-unusable',
  'no-such-run',
  /** Slurm refused a job, or one of its tasks failed. */
  'cluster-failed',
  /** The inputs contradict each other, and the user has not allowed that. */
  'conflict',
  /** The input is sound, but gives no result that can be trusted. */
  'untrustworthy',
  'cancelled',
  'engine-stopped',
  'fault',
] as const;
export type ErrorCode = (typeof errorCodes)[number];

/** An error as it crosses between processes. */
export const failureSchema = z.object({
  code: z.enum(errorCodes),
  message: z.string(),
  /** The file whose name the message starts with, where the page shows the rest by itself. */
  file: z.string().optional(),
  ...remedyFields,
  /** For a file that can be read in several ways: what would settle it. */
  choices: z.array(inputChoiceSchema).optional(),
  /** For `conflict`, the conflicts. For `untrustworthy`, the doubts, if accepting them would give a result. */
  notices: noticesSchema.optional(),
});
export type Failure = z.infer<typeof failureSchema>;

type Details = Omit<Failure, 'code' | 'message'>;

export class FiducialError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    details: Details = {},
  ) {
    super(message);
    Object.assign(this, details);
  }
}

/** Errors of the native module carry our codes too. Anything else is a fault of the program. */
export function toFailure(error: unknown): Failure {
  if (error instanceof Error && error.name === 'AbortError')
    return { code: 'cancelled', message: 'The job was cancelled.' };
  if (error instanceof RangeError && error.message === 'Array buffer allocation failed')
    return { code: 'out-of-memory', message: 'There is not enough memory for frames of this size.' };
  const known = failureSchema.safeParse(error);
  return known.data ?? { code: 'fault', message: error instanceof Error ? error.message : String(error) };
}

export function fromFailure({ code, message, ...details }: Failure): FiducialError {
  return new FiducialError(code, message, details);
}

/** Stops at any conflict that the user has allowed neither by its code nor in the recipe. */
export function requireAllowed(notices: Notice[], codes: readonly NoticeCode[] = [], allowed: Allowance[] = []): void {
  const open = openConflicts(notices, allowed).filter(({ code }) => !codes.includes(code));
  if (open.length > 0) throw new FiducialError('conflict', open.map(sentenceOf).join(' '), { notices: open });
}
