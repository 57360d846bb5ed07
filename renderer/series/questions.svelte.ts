import { toFailure } from '../../electron/model/errors.ts';
import { wholeFile, withChoice, type Input, type InputChoice } from '../../electron/model/input.ts';

export interface Question {
  input: Input;
  /** What would each settle it. With none, the file's layout is unknown. */
  choices: InputChoice[];
  /** Why the last answer would not do. */
  problem?: string;
  /** Takes what to add to each input, or nothing to give up. */
  answer: (choice?: InputChoice) => void;
}

/** The open question of how a file is to be read. */
export const asking = $state<{ question?: Question }>({});

function ask(question: Omit<Question, 'answer'>): Promise<InputChoice | undefined> {
  return new Promise((answer) => (asking.question = { ...question, answer }));
}

/** Hands inputs to `use`, and asks for what their files leave open: a dataset, a colour, or a shape and type. */
export async function settleInputs(inputs: Input[], use: (inputs: Input[]) => Promise<void>): Promise<void> {
  let settled = inputs;
  let layout: InputChoice | undefined;
  try {
    for (;;) {
      try {
        await use(settled.map((input) => withChoice(input, layout ?? {})));
        return;
      } catch (error) {
        const { choices, message } = toFailure(error);
        // A layout that does not fit the file is asked for again.
        if (!choices && !layout) throw error;
        const [input = wholeFile('')] = settled;
        const choice = await ask({ input, choices: choices ?? [], problem: layout ? message : undefined });
        if (choice === undefined) return;
        if (choices?.length) settled = settled.map((each) => withChoice(each, choice));
        else layout = choice;
      }
    }
  } finally {
    asking.question = undefined;
  }
}
