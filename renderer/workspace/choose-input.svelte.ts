import type { FileQuestion } from '../../electron/contract/calls/desktop.ts';
import { wholeFile, type Input } from '../../electron/model/input.ts';
import { api } from '../bridge/api.ts';
import { settleInputs } from '../series/questions.svelte.ts';
import { notices } from './notices.svelte.ts';

/** Hands inputs to `use`, and asks the user what a file leaves open, such as which of its datasets is meant. */
export function useInputs(inputs: Input[], use: (inputs: Input[]) => Promise<void>): Promise<void> {
  return notices.attempt('Reading', () => settleInputs(inputs, use));
}

export async function chooseInputs(question: FileQuestion, use: (inputs: Input[]) => Promise<void>): Promise<void> {
  const inputs = (await api.chooseFiles(question)).map(wholeFile);
  if (inputs.length > 0) await useInputs(inputs, use);
}

export function chooseInput(question: FileQuestion, use: (input: Input) => Promise<void>): Promise<void> {
  return chooseInputs(question, async ([input]) => input && use(input));
}
