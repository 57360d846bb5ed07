import { z } from 'zod';
import { deviceIdSchema } from '../devices.ts';
import { recipeSchema } from '../recipe.ts';

export interface Call {
  input: z.ZodType;
  output: z.ZodType;
}
export type Input<C extends Call> = z.output<C['input']>;
export type Output<C extends Call> = z.output<C['output']>;

export function call<I extends z.ZodType, O extends z.ZodType>(input: I, output: O): { input: I; output: O } {
  return { input, output };
}

export const nothing = z.undefined();
export const texts = z.array(z.string());
export const onDevice = z.object({ recipe: recipeSchema, device: deviceIdSchema });

/** One feature's calls. */
export interface CallGroup {
  /** The window's calls that the main process passes on to the engine as they are. None names a place to write. */
  relayed: Record<string, Call>;
  /** What the main process may ask of the engine, and does not pass on for the window. */
  engine: Record<string, Call>;
  /** The window's calls that the main process answers. It asks the user where to write; null is a cancelled dialog. */
  main: Record<string, Call>;
}

/** A handler for each call, which gets the valid input and the means to report progress and be cancelled. */
export type Handlers<Calls extends Record<string, Call>, Job> = {
  [Name in keyof Calls]: (input: Input<Calls[Name]>, job: Job) => Output<Calls[Name]> | Promise<Output<Calls[Name]>>;
};
