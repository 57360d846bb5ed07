import { toFailure } from '../../electron/contract/errors.ts';
import { writtenOptions } from '../../electron/contract/read-options.ts';

export interface Question {
  input: string;
  /** The inputs that would each settle it. With none, the file's layout is unknown. */
  choices: string[];
  /** Why the last answer would not do. */
  problem?: string;
  /** Takes what to add to each input, or nothing to give up. */
  answer: (suffix?: string) => void;
}

/** The open question of how a file is to be read. */
export const asking = $state<{ question?: Question }>({});

export const suffixOf = (choice: string): string => choice.slice(choice.lastIndexOf('::'));

function ask(question: Omit<Question, 'answer'>): Promise<string | undefined> {
  return new Promise((answer) => (asking.question = { ...question, answer }));
}

/** Hands inputs to `use`, and asks for what their files leave open: a dataset, a colour, or a shape and type. */
export async function settleInputs(inputs: string[], use: (inputs: string[]) => Promise<void>): Promise<void> {
  let settled = inputs;
  let layout = '';
  try {
    for (;;) {
      try {
        await use(settled.map((input) => input + layout));
        return;
      } catch (error) {
        const { choices, message } = toFailure(error);
        // A layout that does not fit the file is asked for again.
        if (!choices && !layout) throw error;
        const input = writtenOptions(settled[0] ?? '').bare;
        const suffix = await ask({ input, choices: choices ?? [], problem: layout ? message : undefined });
        if (suffix === undefined) return;
        if (choices?.length) settled = settled.map((each) => each + suffix);
        else layout = suffix;
      }
    }
  } finally {
    asking.question = undefined;
  }
}
