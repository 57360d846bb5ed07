import type { WindowCalls } from '../../electron/contract/calls.ts';
import type { CallInput, CallOutput } from '../../electron/contract/calls/call.ts';
import { jobs } from '../workspace/jobs.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { waitsForPreview } from './previews.ts';
import { lookAtInputs } from './watch-inputs.svelte.ts';

type JobCall = 'calibrate' | 'deriveMaps' | 'integrateSeries' | 'saveIntegrated' | 'measureHoleGrid';

/** Runs a job whose result the page keeps. By the time that it is given, the page knows how its files stand. */
export async function runForResult<Name extends JobCall>(
  label: string,
  call: Name,
  input: CallInput<WindowCalls[Name]>,
): Promise<CallOutput<WindowCalls[Name]> | undefined> {
  if (waitsForPreview()) return undefined;
  const answer = await jobs.run(label, call, input);
  const finished: CallOutput<WindowCalls[JobCall]> | undefined = answer;
  if (finished && 'result' in finished) {
    await lookAtInputs(finished.result).catch(() => undefined);
    notices.tell(finished.notices.filter(({ code }) => code === 'device-failed'));
  }
  return answer;
}
