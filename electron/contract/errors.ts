import { z } from 'zod';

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
  /** For `ambiguous-dataset`: the inputs that would each settle it. */
  choices: z.array(z.string()).optional(),
});
export type Failure = z.infer<typeof failureSchema>;

export class FiducialError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly choices?: string[],
  ) {
    super(message);
  }
}

/** Errors of the native module carry our codes too. Anything else is a fault of the program. */
export function toFailure(error: unknown): Failure {
  if (error instanceof Error && error.name === 'AbortError')
    return { code: 'cancelled', message: 'The job was cancelled.' };
  const known = failureSchema.safeParse(error);
  return known.data ?? { code: 'fault', message: error instanceof Error ? error.message : String(error) };
}

export function fromFailure({ code, message, choices }: Failure): FiducialError {
  return new FiducialError(code, message, choices);
}
