import type { FileQuestion } from '../../electron/contract/calls/desktop.ts';
import { api } from '../bridge/api.ts';
import { settleInputs } from '../series/questions.svelte.ts';
import { notices } from './notices.svelte.ts';

/** Hands inputs to `use`, and asks the user what a file leaves open, such as which of its datasets is meant. */
export function useInputs(inputs: string[], use: (inputs: string[]) => Promise<void>): Promise<void> {
  return notices.attempt('Reading', () => settleInputs(inputs, use));
}

export async function chooseInputs(question: FileQuestion, use: (inputs: string[]) => Promise<void>): Promise<void> {
  const inputs = await api.chooseFiles(question);
  if (inputs.length > 0) await useInputs(inputs, use);
}

export function chooseInput(question: FileQuestion, use: (input: string) => Promise<void>): Promise<void> {
  return chooseInputs(question, ([input = '']) => use(input));
}
