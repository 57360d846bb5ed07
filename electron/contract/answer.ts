import { z } from 'zod';
import { FiducialError, fromFailure, toFailure } from '../model/errors.ts';
import { replySchema, type Call, type CallInput, type CallOutput, type Reply } from './calls.ts';

/** The receiving side of a call: validates the input, and turns whatever is thrown into a failure. */
export async function answer<C extends Call>(
  call: C,
  input: unknown,
  handle: (input: CallInput<C>) => unknown,
): Promise<Reply> {
  try {
    const parsed = call.input.safeParse(input);
    if (!parsed.success) throw new FiducialError('bad-option', `Not a valid request: ${z.prettifyError(parsed.error)}`);
    return { value: await handle(parsed.data as CallInput<C>) };
  } catch (error) {
    const failure = toFailure(error);
    if (failure.code === 'fault') console.error(error);
    return { failure };
  }
}

/** The calling side: validates the reply, and throws if it is a failure. */
export function outputOf<C extends Call>(call: C, message: unknown): CallOutput<C> {
  const reply = replySchema.parse(message);
  if ('failure' in reply) throw fromFailure(reply.failure);
  return call.output.parse(reply.value) as CallOutput<C>;
}
