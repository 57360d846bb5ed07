// Whether a job may write where it is asked to. That is settled before it reads a frame.
import { accessSync, constants } from 'node:fs';
import { basename, dirname } from 'node:path';
import { FiducialError } from '../../model/errors.ts';
import { jobParams, type JobName } from '../../model/jobs.ts';
import { inputGroups } from '../../model/map-inputs.ts';
import type { Recipe } from '../../model/recipe.ts';
import { basisOf } from '../../model/results/basis.ts';
import type { Work } from '../../model/results/work.ts';
import { frameOutputs, patternOutputs, requireEnding, type WrittenFormat } from '../base/files/endings.ts';
import { requirePlaces, requireReplaceable, withInputs, type Guard } from '../base/files/guard.ts';
import { statFileSync } from '../base/files/hashing.ts';
import { isTemplate } from '../base/files/name-template.ts';
import { isOwnOutput } from '../base/files/own-files.ts';
import { ifPossible } from '../base/files/if-possible.ts';
import { geometryFormatOf } from '../exports/geometry-outputs.ts';
import { filesOfWork } from '../frames/work-files.ts';
import type { Destination } from './job.ts';
import { isOwnSpline } from './own-spline.ts';

interface Writing {
  job: JobName;
  work: Work;
  basis?: Recipe;
  params?: object;
  follow?: object;
}

const partialsOf = ({ job, params }: Writing): string[] =>
  job === 'merge' ? jobParams.merge.parse(params).partials : [];

const textOutputs: Partial<Record<JobName, WrittenFormat>> = { distortion: 'spline' };
const offered: Partial<Record<JobName, WrittenFormat[]>> = {
  integrate: patternOutputs,
  correct: frameOutputs,
  calibrate: ['poni', 'hdf5', 'goniometer'],
};

function requireEndings({ job, params = {} }: Writing, { file, poni }: Destination): void {
  const ofPatterns = job === 'integrate' ? jobParams.integrate.parse(params).format : undefined;
  const ofFrames = job === 'correct' ? jobParams.correct.parse(params).format : undefined;
  const ofGeometry = job === 'calibrate' ? geometryFormatOf(file) : undefined;
  const format =
    (ofPatterns === 'waterfall' ? undefined : ofPatterns) ?? ofFrames ?? ofGeometry ?? textOutputs[job] ?? 'hdf5';
  requireEnding(file, format, offered[job]);
  if (format === 'hdf5' && isTemplate(file))
    throw new FiducialError(
      'bad-option',
      `${file}: one HDF5 file holds the whole series, so its name has no place for {…}.`,
    );
  if (poni !== undefined) requireEnding(poni, 'poni');
}

/** A job's earlier result is what it is about to replace, so those maps count only if the job reads them. */
function inputsOf(writing: Writing): string[] {
  const { job, work, basis = work.recipe } = writing;
  const earlier = work.results.find((result) => result.job === job)?.maps?.file;
  const read = earlier === undefined ? [] : filesOfWork({ recipe: basisOf(job, basis), results: [] });
  return [...filesOfWork(work).filter((file) => file !== earlier), ...read, ...partialsOf(writing)];
}

const withoutNumbers = (file: string): string => `${dirname(file)}/${basename(file).replace(/\d+/g, '0')}`;

/** A wildcard after a forgotten name makes the first file of a series the output, whoever wrote that. */
function inputNamesOf(writing: Writing): Set<string> {
  const { job, work } = writing;
  const series = [...inputGroups(basisOf(job, work.recipe))].filter(([key]) => key.endsWith('files'));
  const inputs = [...partialsOf(writing), ...series.flatMap(([, group]) => group.map((input) => input.file))];
  return new Set(inputs.map(withoutNumbers));
}

function reasonToKeep(file: string, inputNames: Set<string>): string | undefined {
  if (!isOwnOutput(file) && !isOwnSpline(file)) return 'already exists, and is not an earlier output of Fiducial';
  if (inputNames.has(withoutNumbers(file))) return 'already exists, and is named like the input files';
  return ifPossible(() => (accessSync(file, constants.W_OK), true)) ? undefined : 'is write-protected';
}

export function stateOfFile(file: string): string {
  const { ino, size, mtimeMs } = statFileSync(file) ?? {};
  return [ino, size, mtimeMs].join();
}

/** Refuses a destination that cannot or must not be written, and gives the guard for the job's outputs. */
export function checkDestination(writing: Writing, out: Destination): Guard {
  let inputs: string[] | undefined;
  let names: Set<string> | undefined;
  const { foundAs = stateOfFile(out.file) } = out;
  // A job that follows a series writes its file again and again.
  const isNewer = (file: string): boolean => file === out.file && !writing.follow && stateOfFile(file) !== foundAs;
  const guard = withInputs(
    {
      overwrite: out.overwrite,
      inputs: out.inputs,
      reasonToKeep: (file) =>
        isNewer(file)
          ? 'has been written by something else since this job was started'
          : reasonToKeep(file, (names ??= inputNamesOf(writing))),
    },
    () => (inputs ??= inputsOf(writing)),
  );
  const paths = out.poni === undefined ? [out.file] : [out.file, out.poni];
  requirePlaces(paths, guard);
  requireEndings(writing, out);
  requireReplaceable(paths, guard);
  return guard;
}
