import { arrayTypes, type FramePlan, type Pixels } from '../native/file-types.ts';
import { native } from '../native/module.ts';
import { runJob } from '../native/run-job.ts';

/** The raw pixels of a plan of one frame. */
export async function readFrame(plan: FramePlan): Promise<Pixels> {
  const into = new arrayTypes[plan.dtype](plan.rows * plan.columns);
  await runJob(native.readFrames, { plan, into });
  return into;
}
