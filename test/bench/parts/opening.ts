import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { table } from '../../../electron/cli/output.ts';
import { parseInput } from '../../../electron/core/base/files/inputs.ts';
import { summarise } from '../../../electron/core/correct/opening/opener.ts';
import { Preparer } from '../../../electron/core/correct/preparer.ts';
import { FrameEvaluator } from '../../../electron/core/view/frame-evaluator.ts';
import { newRecipe } from '../../../electron/model/recipe.ts';
import { cliScript, scratch } from '../../support/paths.ts';
import { python } from '../../support/python.ts';
import { digits, median } from '../timing.ts';
import { canOpenWindow, runWindowScript } from '../window-script.ts';

/** What the engine does between being given a file and having its first frame corrected, ready to be coloured. */
async function inEngine(input: string) {
  const preparer = new Preparer({ lazily: true });
  const recipe = newRecipe([parseInput(input)]);
  summarise(await preparer.open(recipe.series));
  await new FrameEvaluator(preparer).borrow({ recipe, frame: 0, device: 'cpu' }, () => undefined);
}

function asCommand(input: string) {
  const args = ['correct', input, '--frames', '0:1', '--device', 'cpu', '--out', join(scratch(), 'first.h5')];
  execFileSync(process.execPath, [cliScript, ...args], { stdio: 'ignore' });
}

/** The two take turns, so that a busy machine slows both alike. */
async function compare(run, inputs: string[], rounds: number) {
  const times = inputs.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, input] of inputs.entries()) {
      const began = performance.now();
      await run(input);
      if (round > 0) times[index].push(performance.now() - began);
    }
  }
  const [singleMs, longMs] = times.map(median);
  return { singleMs, longMs, ratio: longMs / singleMs };
}

/** Undefined where there is no checkout to start the window from. */
function inWindow(inputs: string[]) {
  if (!canOpenWindow) return undefined;
  const [singleMs, longMs] = runWindowScript('first-picture-session.ts', ...inputs);
  return { singleMs, longMs, ratio: longMs / singleMs };
}

export async function measure() {
  const results = [];
  for (const [layout, size, ...inputs] of python('bench/long_series.py', scratch())) {
    results.push({
      layout,
      size,
      engine: await compare(inEngine, inputs, 9),
      command: await compare(asCommand, inputs, 3),
      window: inWindow(inputs),
    });
  }
  return { results };
}

const cell = ({ singleMs, longMs, ratio }) => `${digits(longMs)} ms / ${digits(singleMs)} ms = ${digits(ratio)}`;

export const describe = ({ results }) =>
  table([
    [
      '20,000 frames / 1 frame, simulated',
      'size',
      'engine, to the first frame',
      'correct --frames 0:1',
      'window, to the picture',
    ],
    ...results.map(({ layout, size, engine, command, window }) => [
      layout,
      size,
      cell(engine),
      cell(command),
      window ? cell(window) : null,
    ]),
  ]).join('\n');
