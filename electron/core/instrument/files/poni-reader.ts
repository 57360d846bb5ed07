import { dirname, resolve, win32 } from 'node:path';
import { z } from 'zod';
import { FiducialError } from '../../../model/errors.ts';
import type { Detector } from '../../../model/geometry/detector.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import {
  canFlipImage,
  geometryOf,
  poniOf,
  poniSchema,
  upsideDown,
  withRowsFlipped,
  type Poni,
} from '../../../model/geometry/poni.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import { shapeSchema } from '../../../model/recipe.ts';
import { parseDecimal } from '../../../model/text/decimal.ts';
import { commentedAs, marksOf } from '../../base/files/comments.ts';
import { existsSync } from '../../base/files/on-disk.ts';
import { startOf } from '../../base/files/own-files.ts';
import { readText } from '../../base/files/text.ts';
import { modelNamedByPyfai } from '../catalogue/catalogue.ts';
import { layoutOf, pyfaiDetectorNamed, type Layout } from '../catalogue/pyfai-detectors.ts';
import { readSpline } from '../distortion/spline-file.ts';
import { namedFile } from './named-file.ts';
import { findOffsetTables, offsetTablesIn } from './pilatus-offsets.ts';
import { readDetectorFile } from './pyfai-detector-file.ts';
import { absorbedKey, fittedAtKey, forFlippedRows, looseSplineName, splineDigest, splineKey } from './poni-writer.ts';

const knownVersions = [1, 2, 2.1, 3];
/** A comment that stands in for the detector file of a PONI which Fiducial wrote for refined modules. */
const modulesKey = '# Fiducial modules';

const longestSide = 1 << 17;

const configSchema = z.object({
  pixel1: z.number().positive().nullish(),
  pixel2: z.number().positive().nullish(),
  max_shape: shapeSchema.nullish(),
  orientation: z.literal([0, 1, 2, 3, 4], 'only the orientations 1 to 4 are supported').nullish(),
  sensor: z.object({ material: z.string(), thickness: z.number().positive().nullish() }).nullish(),
  binning: z.tuple([z.literal(1), z.literal(1)], 'state the binned pixel size instead').nullish(),
  splinefile: z.string().nullish(),
  x_offset_file: z.string().nullish(),
  y_offset_file: z.string().nullish(),
  module_size: shapeSchema.nullish(),
  radius: z.number().positive().nullish(),
  pitch: z.number().positive().nullish(),
  filename: z.string().nullish(),
  modules: poniSchema.shape.modules,
});
type Config = z.infer<typeof configSchema>;

/** The `Key: value` lines of a PONI file. Keys ignore case, and the last of a kind wins. */
class PoniLines {
  readonly notices: Notice[] = [];
  private readonly entries = new Map<string, { value: string; line: number }>();

  constructor(
    private readonly file: string,
    text: string,
    private readonly namesLines: boolean,
  ) {
    text.split(/\r\n|\r|\n/).forEach((line, index) => {
      const [, key, value] =
        new RegExp(`^\\s*(${modulesKey}|# (?:${fittedAtKey}|${absorbedKey}|${splineKey})|[^#:]+?)\\s*:(.*)$`, 's').exec(
          line,
        ) ?? [];
      if (key === undefined || value === undefined) return;
      if (key.toLowerCase() === 'distance' && this.entries.has('distance') && this.notices.length === 0) {
        this.notices.push(
          warning('poni-read', `holds more than one calibration. The last is used, as in pyFAI.`, { file }),
        );
      }
      this.entries.set(key.toLowerCase(), { value: value.trim(), line: index + 1 });
    });
  }

  refuse(key: string | undefined, cause: string): FiducialError {
    const line = key && this.namesLines && this.entries.get(key.toLowerCase())?.line;
    return new FiducialError('bad-poni', `${this.file}${line ? `, line ${line}` : ''}: ${cause}.`);
  }

  warn(key: string, cause: string): void {
    this.notices.push(warning('poni-read', this.refuse(key, cause).message));
  }

  /** Without a trailing comment, and undefined for Python's None. */
  text(key: string): string | undefined {
    const value = this.entries.get(key.toLowerCase())?.value.replace(/\s+#.*/s, '');
    return value?.toLowerCase() === 'none' ? undefined : value;
  }

  optionalNumber(key: string, { positive = false } = {}): number | undefined {
    const text = this.text(key);
    if (text === undefined) return undefined;
    const value = parseDecimal(text);
    if (value === undefined) throw this.refuse(key, `${key} should be a number and is "${text.slice(0, 40)}"`);
    if (positive && value <= 0) throw this.refuse(key, `${key} must be greater than zero and is ${text}`);
    if (text.includes(',')) {
      this.warn(key, `${key} has a decimal comma and is read as ${value}`);
    }
    return value;
  }

  number(key: string, options?: { positive: boolean }): number {
    const value = this.optionalNumber(key, options);
    if (value === undefined) throw this.refuse(key, `has no ${key}, so it is not a complete PONI file`);
    return value;
  }

  config(key = 'Detector_config'): Config {
    return this.json(key, configSchema.prefault({}));
  }

  /** pyFAI ignores the case of the keys in its own JSON. */
  json<Value>(key: string, schema: z.ZodType<Value>): Value {
    const text = this.entries.get(key.toLowerCase())?.value.replace(/\}\s+#[^}]*$/, '}') ?? 'null';
    let json: unknown;
    try {
      json = JSON.parse(text, (_name, value: unknown) =>
        typeof value === 'object' && value !== null && !Array.isArray(value) && !key.startsWith('#')
          ? Object.fromEntries(Object.entries(value).map(([name, item]) => [name.toLowerCase(), item]))
          : value,
      );
    } catch {
      throw this.refuse(key, `${key} is not valid JSON`);
    }
    const parsed = schema.safeParse(json ?? undefined);
    if (parsed.success) return parsed.data;
    const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
    throw this.refuse(key, `${key} cannot be used (${problems.join('; ')})`);
  }
}

/** pyFAI writes 0 for an orientation that was never set. */
const orientationIn = ({ orientation }: Config): Poni['orientation'] | undefined =>
  orientation === 0 ? undefined : (orientation ?? undefined);

/** The pixels of a detector that has a file of its own, or that pyFAI knows to be no even grid. */
function layoutIn(
  lines: PoniLines,
  config: Config,
  detector: string | undefined,
  poni: string,
): (Layout & Partial<Pick<Detector, 'sensor' | 'masks'>>) | undefined {
  const stated = orientationIn(config);
  const named = config.filename ?? (detector && /nexus|\.(h5|hdf5|nxs)$/i.test(detector) ? detector : undefined);
  if (named !== undefined) {
    const file = namedFile(named, poni);
    if (file === undefined)
      throw lines.refuse('Detector', `needs the detector file ${named}, which is not there. Put it beside this file`);
    if (file !== resolve(dirname(poni), named)) lines.warn('Detector', `${named} is not there, so ${file} is used`);
    return readDetectorFile(file, stated);
  }
  const known = detector === undefined ? undefined : pyfaiDetectorNamed(detector);
  const { max_shape: shape, module_size: moduleSize } = config;
  if (known && shape && Math.max(...shape) > longestSide)
    throw lines.refuse('Detector_config', `max_shape is larger than ${longestSide}`);
  const layout = known && layoutOf(known, { ...config, shape, moduleSize, orientation: stated ?? 3 });
  if (!layout || (stated ?? 3) === 3 || layout.orientation !== 3) return layout;
  const kind = layout.panels[0]?.pixels.kind;
  if (kind === 'hexagons') {
    const cause = "pyFAI then mirrors its pixels' centres, but not their corners";
    throw lines.refuse(
      'Detector_config',
      `orientation ${stated} is ambiguous for ${known.name}: ${cause}. Calibrate it in orientation 3`,
    );
  }
  if (kind !== 'cylinder')
    lines.warn(
      'Detector_config',
      `pyFAI places the pixels of ${known.name} alike in every orientation, so ${stated} is read as 3`,
    );
  return layout;
}

/** The spline is looked for where the PONI says, and then beside the PONI, since such files are moved together. */
function namedSpline(
  lines: PoniLines,
  config: Config,
  poni: string,
): { file: string; pixel1: number; pixel2: number } | undefined {
  // An export for Dioptas cannot name its spline. With an orientation, the spline's rows are the PONI's.
  const ofDioptas =
    lines.text(`# ${splineKey}`) && config.orientation === 2 && !config.filename ? looseSplineName : undefined;
  const named = config.splinefile ?? lines.text('SplineFile') ?? ofDioptas;
  if (!named) return undefined;
  const key = config.splinefile ? 'Detector_config' : 'SplineFile';
  const [stated, beside] = [resolve(dirname(poni), named), resolve(dirname(poni), win32.basename(named))];
  const found = [stated, beside].filter((path) => existsSync(path));
  if (found.length === 0) {
    throw lines.refuse(key, `needs the distortion spline ${named}, which is not there. Put it beside this file`);
  }
  const digest = lines.text(`# ${splineKey}`);
  const file = found.find((path) => !digest || splineDigest(readText(path, 'a spline')) === digest);
  if (file === undefined) {
    const cause = `${named} is no longer the spline that was written with this file`;
    throw lines.refuse(
      `# ${splineKey}`,
      `${cause}. Put that one beside this file, or delete this line to take the other`,
    );
  }
  if (file !== stated)
    lines.warn(key, `${named} ${found[1] ? 'has been replaced' : 'is not there'}, so ${file} is used`);
  return { file, ...readSpline(file) };
}

function readParallax(lines: PoniLines, sensor: Poni['sensor']): boolean {
  const text = lines.text('Parallax')?.toLowerCase() ?? 'false';
  if (text !== 'true' && text !== 'false') throw lines.refuse('Parallax', 'Parallax should be True or False');
  if (text === 'true' && !sensor) throw lines.refuse('Parallax', 'Parallax is on, but no sensor is given');
  return text === 'true';
}

/** Fiducial's export of a guess for Dioptas reads back as that guess. */
function inFileOrder(poni: Poni, text: string): Poni {
  const isFlipped = poni.orientationSource === 'assumed' && text.split('\n', 1)[0]?.includes(forFlippedRows);
  if (!isFlipped || !poni.shape) return poni;
  return { ...upsideDown(withRowsFlipped(poni), poni.shape), orientationSource: 'assumed' };
}

export interface ReadPoni {
  geometry: Poni;
  /** With the pixels of a detector that is no even grid, and the mask of a detector's file. */
  whole: Geometry;
  notices: Notice[];
}

export function parsePoni(text: string, file: string, { namesLines = true } = {}): ReadPoni {
  const lines = new PoniLines(file, text, namesLines);
  const version = lines.optionalNumber('poni_version') ?? 1;
  if (!knownVersions.includes(version)) {
    throw lines.refuse('poni_version', `is PONI version ${version}. Fiducial reads ${knownVersions.join(', ')}`);
  }
  const distance = lines.number('Distance', { positive: true });
  const stated = lines.config();
  const hasModules = Boolean(stated.filename) && lines.text(modulesKey) !== undefined;
  const config = hasModules ? { sensor: stated.sensor, ...lines.config(modulesKey) } : stated;
  const named = hasModules ? undefined : lines.text('Detector');
  const detector = named && named.toLowerCase() !== 'detector' ? named : undefined;
  const layout = layoutIn(lines, config, detector, file);

  const model = detector ? modelNamedByPyfai(detector) : undefined;
  // As in pyFAI, a spline's pixel sizes come before the PONI's own.
  const tables = /^pilatus/i.test(detector ?? '') ? offsetTablesIn(config, lines.text('SplineFile')) : undefined;
  const offsets = tables && findOffsetTables(tables, file);
  const spline = offsets ? undefined : namedSpline(lines, config, file);
  if (spline && layout?.panels.length)
    throw lines.refuse('Detector', 'has a spline, which pyFAI does not apply to this detector');
  const given1 = spline?.pixel1 ?? config.pixel1 ?? lines.optionalNumber('PixelSize1', { positive: true });
  const given2 = spline?.pixel2 ?? config.pixel2 ?? lines.optionalNumber('PixelSize2', { positive: true });
  const usual = detector ? pyfaiDetectorNamed(detector) : undefined;
  const [pixel1, pixel2] = layout?.pixelSize ?? [
    given1 ?? model?.pixelSize ?? usual?.pixelSize[0],
    given2 ?? model?.pixelSize ?? usual?.pixelSize[1],
  ];
  if (
    layout &&
    given1 &&
    given2 &&
    Math.abs((given1 * given2) / layout.pixelSize[0] / layout.pixelSize[1] - 1) > 1e-3
  ) {
    lines.warn('Detector', "its pixel size is passed over for the detector's own, as in pyFAI");
  }
  // The size that a name stands for is right only for that binning.
  const impliedShape = given1 === undefined || given2 === undefined ? usual?.shape : undefined;
  if (pixel1 === undefined || pixel2 === undefined) {
    const unknown = detector ? `, and the detector ${detector} is not in the catalogue` : '';
    throw lines.refuse('Detector', `gives no pixel size${unknown}. Add pixel1 and pixel2 to Detector_config`);
  }
  const isUnbinned = model && [pixel1, pixel2].every((size) => Math.abs(size / model.pixelSize - 1) < 1e-6);

  const fittedAt = lines.json(`# ${fittedAtKey}`, poniSchema.shape.fittedAt);
  const absorbedSigma = lines.json(`# ${absorbedKey}`, poniSchema.shape.absorbedSigma);
  const sensor = config.sensor
    ? { material: config.sensor.material, thickness: config.sensor.thickness ?? null }
    : (layout?.sensor ?? null);
  const geometry: Poni = {
    distance,
    poni1: lines.number('Poni1') + (layout?.poniShift[0] ?? 0),
    poni2: lines.number('Poni2') + (layout?.poniShift[1] ?? 0),
    rot1: lines.number('Rot1'),
    rot2: lines.number('Rot2'),
    rot3: lines.number('Rot3'),
    wavelength: lines.optionalNumber('Wavelength', { positive: true }) ?? null,
    pixel1,
    pixel2,
    orientation: layout?.orientation ?? orientationIn(config) ?? 3,
    orientationSource: config.orientation || (layout && !canFlipImage(layout)) ? 'stated' : 'assumed',
    detector: layout && !usual ? null : (detector ?? null),
    shape: layout?.shape ?? config.max_shape ?? (isUnbinned ? model.shape : (impliedShape ?? null)),
    sensor,
    parallax: readParallax(lines, sensor),
    ...(spline && { spline: spline.file }),
    ...(spline && absorbedSigma && { absorbedSigma }),
    ...(config.modules && { modules: config.modules }),
    ...(fittedAt && { fittedAt }),
    source: file,
  };
  const plain = geometryOf(inFileOrder(geometry, text));
  const { panels = plain.detector.panels, masks } = layout ?? {};
  const whole = {
    ...plain,
    detector: { ...plain.detector, panels, ...(masks && { masks }), ...(offsets && { offsets }) },
  };
  const marks = marksOf((code) => commentedAs(code, text), file);
  return { geometry: poniOf(whole), whole, notices: [...lines.notices, ...marks] };
}

export function readPoni(file: string): ReadPoni {
  return parsePoni(readText(file, 'a PONI file'), file);
}

/** Dioptas saves through pyFAI's own writer, and pyFAI's calibration tool adds the calibrant to that. */
export function mayBeFromDioptas(file: string): boolean {
  const text = startOf(file);
  return /^# Calibration done /m.test(text) && !/^# Calibrant:/m.test(text);
}
