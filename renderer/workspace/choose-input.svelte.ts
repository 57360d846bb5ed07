import type { FileQuestion } from '../../electron/contract/calls/desktop.ts';
import { toFailure } from '../../electron/contract/errors.ts';
import { api } from '../bridge/api.ts';
import { notices } from './notices.svelte.ts';

/** The open question of which dataset of a file is meant. */
export const datasetQuestion = $state<{ choices: string[]; answer: (choice?: string) => void }>({
  choices: [],
  answer: () => undefined,
});

/** Hands inputs to `use`, and asks the user where a file holds several datasets that would do. */
export function useInputs(inputs: string[], use: (inputs: string[]) => Promise<void>): Promise<void> {
  return notices.attempt('Reading', async () => {
    try {
      await use(inputs);
    } catch (error) {
      const { choices } = toFailure(error);
      if (!choices) throw error;
      const choice = await new Promise<string | undefined>((answer) => {
        Object.assign(datasetQuestion, { choices, answer });
      });
      datasetQuestion.choices = [];
      if (choice !== undefined) await use(inputs.map((input) => input + choice.slice(choice.lastIndexOf('::'))));
    }
  });
}

export async function chooseInputs(question: FileQuestion, use: (inputs: string[]) => Promise<void>): Promise<void> {
  const inputs = await api.chooseFiles(question);
  if (inputs.length > 0) await useInputs(inputs, use);
}

export function chooseInput(question: FileQuestion, use: (input: string) => Promise<void>): Promise<void> {
  return chooseInputs(question, ([input = '']) => use(input));
}
