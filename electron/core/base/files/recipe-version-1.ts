// Version 1 held the fit inside `geometry` and the files of derived maps inside `maps`, and kept no basis for either.
import { readdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { knownCalibrantNamed } from '../../../model/calibrants/calibrants.ts';
import { flatOnJungfrau } from '../../../model/conflicts.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import { withPoniValues } from '../../../model/geometry/poni.ts';
import { pathSchema, withReadOptions, type Input } from '../../../model/input.ts';
import { mapJobs, type JobName } from '../../../model/jobs.ts';
import { inputGroups, mapInputs } from '../../../model/map-inputs.ts';
import { storedWarning } from '../../../model/notice.ts';
import { recipeSchema, recipeVersion, type Recipe } from '../../../model/recipe.ts';
import { derivations, type Derivation } from '../../../model/recipe/maps.ts';
import { basisOf } from '../../../model/results/basis.ts';
import type { MapUse, Result } from '../../../model/results/result.ts';
import { withResult, workOf, type Work } from '../../../model/results/work.ts';
import { fitSchema } from '../../../model/summaries/fit.ts';
import { parseInput } from './inputs.ts';
import { fromWritten, isObject, validated } from './written-form.ts';

const doubtPrefix = 'Not trustworthy, and accepted on request: ';
const sourcePrefix = 'Calibration on ';

const storedFitSchema = fitSchema.omit({ doubts: true, notices: true }).extend({ warnings: z.array(z.string()) });
const storedFilesSchema = z.partialRecord(z.enum(derivations), pathSchema.nullable());

/** Version 1's Al2O3 had pyFAI's cell, which now goes by pyFAI's name. */
const presentName = <Name extends string>(name: Name): Name | 'alpha_Al2O3' =>
  name === 'Al2O3' ? 'alpha_Al2O3' : name;

export function assumedResult(job: JobName, recipe: Recipe, known: Partial<Result> = {}): Result {
  return {
    job,
    params: {},
    basis: basisOf(job, recipe),
    inputs: [],
    isBasisAssumed: true,
    outputs: {},
    summary: {},
    ...known,
  };
}

/** The geometry's source names the first file of the frames, which may lie in a folder of the series. */
function seriesFittedOn({ source }: Geometry, series: Recipe['series']): Recipe['series'] {
  if (!source.startsWith(sourcePrefix)) return series;
  const first = parseInput(source.slice(sourcePrefix.length), '/');
  const isOwn = series.files.some(
    ({ file, dataset = first.dataset }) =>
      (file === first.file || file === dirname(first.file)) && dataset === (first.dataset ?? dataset),
  );
  return isOwn ? series : { files: [first], frames: null };
}

function fitResult(
  recipe: Recipe,
  geometry: Geometry,
  { warnings, ...evidence }: z.infer<typeof storedFitSchema>,
): Result {
  const fit = {
    ...evidence,
    calibrant: presentName(evidence.calibrant),
    doubts: warnings.filter((text) => text.startsWith(doubtPrefix)).map((text) => text.slice(doubtPrefix.length)),
    notices: warnings.filter((text) => !text.startsWith(doubtPrefix)).map(storedWarning),
  };
  const { calibrant } = recipe.calibration;
  const calibration = {
    ...recipe.calibration,
    calibrant:
      !calibrant || calibrant.name === fit.calibrant ? calibrant : (knownCalibrantNamed(fit.calibrant) ?? null),
  };
  const series = seriesFittedOn(geometry, recipe.series);
  return assumedResult('calibrate', { ...recipe, calibration, series }, { fitted: { geometry, fit } });
}

function usesOf(kind: Derivation, { maps }: Recipe): MapUse[] {
  if (kind === 'maps') return maps.flats.files.length > 0 ? ['dark', 'flat', 'defects'] : ['dark', 'defects'];
  if (kind === 'pedestals') return ['defects', 'pedestals'];
  return kind === 'darkCurrent' && maps.darkCurrent.at !== null ? ['dark'] : [];
}

/** A part without one of its keys, and what that key held. */
function split(part: unknown, key: string): [rest: unknown, taken: unknown] {
  if (!isObject(part)) return [part, undefined];
  const { [key]: taken, ...rest } = part;
  return [rest, taken];
}

/** Version 1 read masks and PONIs in file order unless it was told otherwise, whatever the frames showed. */
function withRowsKept({ mask, maps, geometry, calibration, ...others }: Recipe): Recipe {
  const kept = (given: Geometry | null): Geometry | null =>
    given?.detector.orientationSource === 'assumed' ? withPoniValues(given, { orientationSource: 'kept' }) : given;
  return {
    ...others,
    mask: { ...mask, reading: { ...mask.reading, flipRows: mask.file && (mask.reading.flipRows ?? false) } },
    maps: { ...maps, flipMaskRows: maps.mask && false },
    geometry: kept(geometry),
    calibration: { ...calibration, start: kept(calibration.start) },
  };
}

function holdsSeveralNexusFiles(inputs: Input[]): boolean {
  const names = inputs.flatMap(({ file }) => {
    try {
      return readdirSync(file);
    } catch {
      return file;
    }
  });
  return names.filter((name) => /\.nxs$/i.test(name)).length > 1;
}

/** Version 1 took the files of a Lambda's modules for moments in time. */
function withWholeFrames(recipe: Recipe): Recipe {
  const lists = [...inputGroups(recipe).values()].filter(holdsSeveralNexusFiles);
  const files = new Set(lists.flat().map(({ file }) => file));
  return mapInputs(recipe, (input) => (files.has(input.file) ? withReadOptions(input, { panels: 1 }) : input));
}

/** Writes out the defaults that version 1 had, wherever the recipe relies on one that has changed since. */
function withOldDefaults(json: Record<string, unknown>): Record<string, unknown> {
  const under = (part: unknown, old: object): unknown => (isObject(part) ? { ...old, ...part } : (part ?? old));
  const { beamPath } = json;
  const withTable = (object: unknown): unknown =>
    isObject(object) && object.kind === 'sensor' ? under(object, { table: 'pyfai' }) : object;
  const hasFile = (map: unknown): boolean => isObject(map) && Boolean(map.file);
  return {
    keepsBiased: true,
    ...json,
    flat: hasFile(json.flat) ? under(json.flat, { sense: 'divisor', holdsArea: false }) : json.flat,
    noise: under(json.noise, { model: 'poisson', gain: 1 }),
    jungfrau: under(json.jungfrau, { isGainOrderStated: true }),
    warp: under(json.warp, { keepFlux: true }),
    integration: under(json.integration, { solidAngle: false }),
    beamPath:
      isObject(beamPath) && Array.isArray(beamPath.objects)
        ? { ...beamPath, objects: beamPath.objects.map(withTable) }
        : beamPath,
  };
}

export function fromVersion1(stored: Record<string, unknown>, folder: string): Work {
  const json = withOldDefaults(stored);
  const [geometry, fit] = split(json.geometry, 'fit');
  const [maps, files = {}] = split(json.maps, 'results');
  const written = fromWritten(recipeSchema, { ...json, version: recipeVersion, geometry, maps }, folder);
  const recipe = withWholeFrames(withRowsKept(written));
  if (recipe.jungfrau.enabled && recipe.geometry) recipe.allowed = [flatOnJungfrau];
  const { calibrant } = recipe.calibration;
  if (calibrant?.kind === 'known') calibrant.name = presentName(calibrant.name);
  const fileOf = validated(storedFilesSchema, files, ['maps', 'results']);
  const results = derivations.flatMap((kind) => {
    const file = fileOf[kind];
    return file
      ? assumedResult(mapJobs[kind], recipe, { maps: { file: resolve(folder, file), uses: usesOf(kind, recipe) } })
      : [];
  });
  if (fit !== undefined && recipe.geometry) {
    results.push(fitResult(recipe, recipe.geometry, validated(storedFitSchema, fit, ['geometry', 'fit'])));
  }
  return results.reduce(withResult, workOf(recipe));
}
