import { dirname } from 'node:path';
import { z } from 'zod';
import { allowancesOf, forWorkOn } from '../../model/conflicts.ts';
import type { Device } from '../../model/devices.ts';
import { FiducialError, requireAllowed } from '../../model/errors.ts';
import { jobParams, type JobName, type JobParams } from '../../model/jobs.ts';
import { noticesOf, sentenceOf, warning, type Notice, type NoticeCode } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { basisOf, relianceOf } from '../../model/results/basis.ts';
import type { Result, Stamp } from '../../model/results/result.ts';
import { inputsAt, nameOfInputs, resultsInUse, standingNotices } from '../../model/results/standing.ts';
import type { Work } from '../../model/results/work.ts';
import { onDevices, type DeviceChoice } from '../base/devices.ts';
import { requirePlaces, requireReplaceable } from '../base/files/guard.ts';
import { statFileSync } from '../base/files/hashing.ts';
import { isTemplate } from '../base/files/name-template.ts';
import { inDirectory, publisher, publishTogether } from '../base/files/publish.ts';
import { InvalidValue } from '../base/files/written-form.ts';
import type { Control } from '../base/native/run-native.ts';
import { movingConflict } from '../correct/frame-positions.ts';
import { checkRange } from '../frames/series/series.ts';
import { checkStamps, stampInputs, withInputsChecked, withOwnStamp } from '../frames/stamps.ts';
import { JobParts, type Keeping, type Sharing } from '../parts/job-parts.ts';
import { checkDestination } from './destination.ts';
import { JobCache, type Destination, type Following, type Job, type JobContext } from './job.ts';
import { jobs, type AnswerOf } from './registry.ts';

export interface JobRequest<Name extends JobName> {
  job: Name;
  work: Work;
  /** What the job reads in place of the work's recipe, to repeat a result that the recipe has moved on from. */
  basis?: Recipe;
  params?: z.input<(typeof jobParams)[Name]>;
  out?: Destination;
  follow?: Following;
  keeping?: Keeping;
  sharing?: Sharing;
  /** What was found in reading the files that the recipe was made from, such as a PONI. */
  notices?: Notice[];
}

/** What a front end brings to any job. */
export interface Caller extends Control, DeviceChoice {
  allowed?: NoticeCode[];
  /** Hears each notice once, as soon as it is known. */
  onNotice?: (notice: Notice) => void;
  /** What the result records besides its basis. Both take time, so a result that is not kept goes without. */
  records?: 'nothing' | 'inputs' | 'inputs and outputs';
  /** Gives a cache that has seen these very inputs, or none. */
  cacheFor?: (inputs: Stamp[]) => JobCache;
}

export interface Finished<Name extends JobName> {
  result: Result;
  answer: AnswerOf<Name>;
  notices: Notice[];
  devices: Device[];
  alsoRead: string[];
}

/** JSON has no NaN, no undefined and no bigint, and a summary must read back as it was. */
const asStored = (summary: object): Result['summary'] => JSON.parse(JSON.stringify(summary)) as Result['summary'];

function paramsOf<Name extends JobName>({ job, params }: JobRequest<Name>): JobParams<Name> {
  const { data, error } = jobParams[job].safeParse(params ?? {});
  if (data) return data as JobParams<Name>;
  const { message } = new InvalidValue(error, []);
  throw new FiducialError('bad-option', `The parameters of the job ${job} are not valid (${message}).`);
}

function modifiedNotices(basis: Recipe, inputs: Stamp[]): Notice[] {
  const names = inputs.filter(({ isChanged }) => isChanged).map(({ key }) => nameOfInputs(inputsAt(basis, key)));
  return names.map((name) => warning('input-changed', `${name} was modified during the job.`));
}

/** These are usual while a series is being written, and count only if they still hold at its end. */
const passing: NoticeCode[] = [
  'being-written',
  'frames-missing',
  'frames-left-out',
  'frame-count',
  'file-absent',
  'more',
];

/** The jobs that give each frame of a moving detector its own geometry. */
const followers: JobName[] = ['integrate', 'calibrate'];

/** The one way to run a job: with the same notices, devices, cancelling and record of its basis for every caller. */
export function runJob<Name extends JobName>(request: JobRequest<Name>, caller: Caller = {}): Promise<Finished<Name>> {
  const file = request.out?.file;
  const run = (): Promise<Finished<Name>> => runInPlace(request, caller);
  // Files for each frame go into a folder of their own, which need not be there yet.
  return file !== undefined && isTemplate(file) ? inDirectory(dirname(file), run) : run();
}

async function runInPlace<Name extends JobName>(request: JobRequest<Name>, caller: Caller): Promise<Finished<Name>> {
  const { work, out, follow, keeping, sharing } = request;
  const { signal, onProgress, records = 'inputs and outputs' } = caller;
  const job = jobs[request.job] as unknown as Job<Name, AnswerOf<Name>>;
  const params = paramsOf(request);
  const recipe = request.basis ?? work.recipe;
  // Without a destination, a job writes only into Fiducial's own folder.
  const guard = out ? checkDestination({ ...request, params }, out) : { overwrite: true };
  const said = new Map<string, Notice>();
  const notify = (notices: Notice[]): void => {
    requireAllowed(notices, caller.allowed, work.recipe.allowed);
    for (const notice of notices) {
      if (!said.has(sentenceOf(notice))) caller.onNotice?.(notice);
      said.set(sentenceOf(notice), notice);
    }
  };

  const asked = { job: job.name, work: { ...work, recipe }, params, notices: request.notices };
  const parts = new JobParts({ asked, place: out?.file ?? keeping?.place, keeping, sharing, notify });
  const whole = sharing?.whole;
  // Written frames record the series' mean scale, but for a cluster's task the merge does that.
  const isRangeAlone = job.name === 'integrate' ? !follow : sharing?.onFinished !== undefined;

  const basis = basisOf(job.name, recipe);
  // Taken first, so that a file which changes during the job leaves its result out of date.
  const stamps = (): Promise<Stamp[]> => (records === 'nothing' ? Promise.resolve([]) : stampInputs(basis));
  const inputs = await stamps();
  const cache = (follow ? undefined : caller.cacheFor?.(inputs)) ?? new JobCache();
  const used = resultsInUse(work, basis).filter((result) => result.job !== job.name);
  const { results: checkedResults } = await withInputsChecked({ ...work, results: used });
  const standing = noticesOf(request.notices, standingNotices(checkedResults, work.recipe));
  notify(standing);

  const prepare: JobContext['prepare'] = async (read, options) => {
    // Checking the files of a long series may add to its notices, and to the conflicts among its headers.
    checkRange((await cache.preparer.open(read.series)).series, read.series.frames);
    const prepared = await cache.preparer.prepare(read, { takesGeometry: true, whole, isRangeAlone, ...options });
    const relies = relianceOf(job.name, prepared.recipe, options?.asInt32);
    const moving = prepared.travel && !followers.includes(job.name) && movingConflict(prepared.recipe);
    const ofSeries = forWorkOn(relies, prepared.series.notices);
    const notices = forWorkOn(relies, noticesOf(prepared.notices, moving));
    notify([...ofSeries, ...notices].filter(({ code }) => !options?.isGrowing || !passing.includes(code)));
    const allowed = ofSeries.filter(({ severity }) => severity === 'conflict');
    return { ...prepared, notices: noticesOf(standing, allowed, notices) };
  };

  return onDevices(caller, notify, async (devices) => {
    const checkPlaces = (paths: string[]): void => {
      requirePlaces(paths, guard);
      requireReplaceable(paths, guard);
    };
    const places = { out, checkPlaces, publishNow: publisher({ ...guard, signal }) };
    const context = { devices, signal, onProgress, cache, notify, prepare, standing, follow, parts, whole, ...places };
    signal?.throwIfAborted();
    const outcome = await parts.during(() =>
      publishTogether({ ...guard, signal }, (publish) => job.run(recipe, params, { ...context, publish })),
    );
    const { answer, summary, fitted, maps, alsoRead = [] } = outcome;
    const outputs = records === 'inputs and outputs' ? await outcome.digests() : {};
    const outputBytes = out && statFileSync(out.file)?.size;
    // A series that is followed is meant to change.
    const checked = follow ? await stamps() : await checkStamps(basis, inputs);
    notify(modifiedNotices(basis, checked));
    const allowed = allowancesOf([...said.values()]);
    const result = {
      ...(allowed.length > 0 && { allowed }),
      job: job.name,
      params,
      basis,
      inputs: checked,
      outputs,
      outputBytes,
      summary: asStored(summary),
      fitted,
      maps: maps && out && records !== 'nothing' ? await withOwnStamp(maps) : maps,
    };
    return { result, answer, notices: [...said.values()], devices, alsoRead };
  });
}
