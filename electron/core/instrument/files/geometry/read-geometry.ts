// One way in for every file that holds a geometry. The content tells the format, whatever the name.
import { FiducialError, toFailure } from '../../../../model/errors.ts';
import { namesOfParts, onlyPart } from '../../../../model/geometry/parts.ts';
import type { Input } from '../../../../model/input.ts';
import { noticesOf, type Notice } from '../../../../model/notice.ts';
import type { Recipe } from '../../../../model/recipe.ts';
import type { Header } from '../../../../model/series.ts';
import { listed } from '../../../../model/text/words.ts';
import { commentedAs, marksOf } from '../../../base/files/comments.ts';
import { startOf } from '../../../base/files/own-files.ts';
import { readJson, readText } from '../../../base/files/text.ts';
import { isObject } from '../../../base/files/written-form.ts';
import { withHdf5 } from '../../../frames/formats/hdf5/access.ts';
import { isHdf5 } from '../../../frames/read-planes.ts';
import { frameFilesOf, openSeries, shapeOf } from '../../../frames/series/series.ts';
import { faultIn } from '../faults.ts';
import { pixelSizeOfFrames, type PixelSize } from '../pixel-size.ts';
import { remarksIn } from '../remarks.ts';
import { looksLikeAzimint, readAzimint } from './azimint-reader.ts';
import { withAzimintSettings } from './azimint-settings.ts';
import { looksLikeFit2d, readFit2d } from './fit2d-reader.ts';
import { looksLikeGsas2, readGsas2 } from './gsas2-reader.ts';
import { looksLikeImaged11, readImaged11 } from './imaged11-reader.ts';
import { looksLikeXds } from './xds-keywords.ts';
import { readXds } from './xds-reader.ts';
import { mayBeFromDioptas, parsePoni } from '../poni-reader.ts';
import { looksLikeCrystfel } from './crystfel-lines.ts';
import { readCrystfel } from './crystfel-reader.ts';
import type { FramesHint, ReadGeometry } from './described.ts';
import { readDials } from './dials-reader.ts';
import { readGoniometer } from './goniometer-reader.ts';
import { looksLikeHexrd, parseYaml, readHexrd } from './hexrd-reader.ts';
import { readNxmx } from './nxmx-reader.ts';
import { pyfaiDetectorIn } from '../pyfai-detector-file.ts';
import { simplified } from './simplified.ts';

/** What a geometry is for: a series, or only the shape of one. */
export type Frames = Input[] | FramesHint['shape'];

const looksLikeJson = (text: string): boolean => /"(trans_function|__id__)"\s*:/.test(text);

/** Frames that cannot be opened say nothing here. The job that needs them refuses them. */
function hintOf(frames: Frames | undefined, pixelSize?: PixelSize | null): FramesHint | undefined {
  if (!frames?.length) return undefined;
  const ofShape = (shape: FramesHint['shape'], header?: Header): FramesHint => ({
    shape,
    pixelSize: pixelSize ?? pixelSizeOfFrames(shape, header),
    armAngle: header?.armAngle?.value,
  });
  if (typeof frames[0] === 'number') return ofShape(frames as FramesHint['shape']);
  try {
    const series = openSeries(frames as Input[], 'series', { lazily: true });
    const { file } = series.input;
    const isMaster = frames.length === 1 && (frames[0] as Input).file === file;
    const files = isMaster ? [file] : frameFilesOf(series);
    return { ...ofShape(shapeOf(series), series.header), files: isHdf5(file) ? files : [] };
  } catch (error) {
    if (toFailure(error).code === 'fault') throw error;
    return undefined;
  }
}

function fromHdf5(file: string, frames?: FramesHint): ReadGeometry {
  return withHdf5(file, (opened) => {
    const read = readNxmx(opened, file, frames);
    if (read) return read;
    if (pyfaiDetectorIn(opened) === undefined) {
      throw faultIn(file, 'holds no geometry: it has no NXdetector_module, by which NXmx places pixels');
    }
    throw faultIn(
      file,
      "is a detector of pyFAI's, and does not say where that stood. Give a PONI file with its pose and the lines " +
        `“Detector: NexusDetector” and “Detector_config: ${JSON.stringify({ filename: file })}”`,
    );
  });
}

function withChoice(read: ReadGeometry, file: string, choice?: string): ReadGeometry {
  if (choice === undefined) return read;
  const names = namesOfParts(read.geometry.detector);
  const part = names.indexOf(choice);
  if (part >= 0) return { ...read, geometry: simplified(onlyPart(read.geometry, part)) };
  const offered = names.length > 1 ? `Its images are ${listed(names)}` : 'It describes one image';
  throw new FiducialError('bad-option', `${file}: has no image called ${choice}. ${offered}.`);
}

const looksLikePoni = (text: string): boolean =>
  /^\s*(poni_version|poni[12]|pixelsize1|detector(_config)?)\s*:/im.test(text);

/** What Fiducial said in the comments when it wrote the file. For ImageD11, it joined the words. */
function withMarks(read: ReadGeometry, text: string, file: string): ReadGeometry {
  const comments = text
    .replace(/^[!;]/gm, '#')
    .replace(/^#Fiducial_\d+ (.*)/gm, (_line, words: string) => `# ${words.replaceAll('_', ' ')}`);
  return {
    ...read,
    notices: noticesOf(
      read.notices,
      marksOf((code) => commentedAs(code, comments), file),
    ),
  };
}

function fromLines(text: string, file: string, frames: Frames | undefined): ReadGeometry | undefined {
  if (looksLikeHexrd(text)) return readHexrd(parseYaml(text, file), file, hintOf(frames));
  if (looksLikeCrystfel(text)) return readCrystfel(text, file, hintOf(frames));
  if (looksLikePoni(text)) return undefined;
  if (looksLikeXds(text)) return readXds(text, file);
  if (looksLikeFit2d(text)) return readFit2d(text, file);
  return looksLikeImaged11(text) ? readImaged11(text, file, hintOf(frames)) : undefined;
}

/**
 * An input's `dataset` chooses one of a detector's images or one of DIALS's experiments, or is the pixel size that
 * GSAS-II's file lacks. So is `pixelSize`.
 */
export function readGeometry(input: Input, frames?: Frames, pixelSize?: PixelSize | null): ReadGeometry {
  const { file, dataset } = input;
  const choice = dataset?.replace(/^\//, '');
  if (isHdf5(file)) return withChoice(fromHdf5(file, hintOf(frames)), file, choice);
  const text = readText(file, 'a geometry');
  if (looksLikeAzimint(text)) return withChoice(readAzimint(text, file), file, choice);
  if (text.trimStart().startsWith('{') || looksLikeJson(text)) {
    const json = readJson(file, 'a goniometer or an experiment list', 'unsupported-file');
    if (isObject(json) && json.__id__ === 'ExperimentList')
      return withMarks(readDials(json, file, hintOf(frames), choice), [json.comments].flat().join('\n'), file);
    if (isObject(json) && 'trans_function' in json) return withChoice(readGoniometer(json, file), file, choice);
    if (isObject(json) && 'detectors' in json) return withChoice(readHexrd(json, file, hintOf(frames)), file, choice);
    throw faultIn(
      file,
      "is JSON, but neither a goniometer of pyFAI's nor a DIALS experiment list, and no azimint.json",
    );
  }
  if (looksLikeGsas2(text)) return withMarks(readGsas2(text, input, hintOf(frames, pixelSize)), text, file);
  const read = fromLines(text, file, frames);
  if (read) return withChoice(withMarks(read, text, file), file, choice);
  if (!/\.poni$/i.test(file) && !looksLikePoni(text) && !/^\s*distance\s*:/im.test(text)) {
    const programs = 'pyFAI, NXmx, CrystFEL, DIALS, XDS, HEXRD, GSAS-II, ImageD11 or FIT2D';
    throw faultIn(file, `holds no geometry: it is not a PONI, nor another geometry file of ${programs}`);
  }
  const { whole, notices } = parsePoni(text, file);
  return withChoice({ geometry: whole, notices }, file, choice);
}

/** The recipe with what else the geometry's file sets, as pyFAI's azimint.json does. */
export function withSettingsIn({ file }: Input, recipe: Recipe): { recipe: Recipe; notices: Notice[] } {
  const text = isHdf5(file) ? '' : readText(file, 'a geometry');
  return looksLikeAzimint(text) ? withAzimintSettings(recipe, text, file) : { recipe, notices: [] };
}

/** Dioptas, FIT2D and GSAS-II turn some frames over as they read them, and their files do not always say so. */
export function mayBeForFlippedRows(file: string): boolean {
  const text = startOf(file).replaceAll('\0', '');
  return mayBeFromDioptas(file) || ((looksLikeGsas2(text) || looksLikeFit2d(text)) && !remarksIn(text));
}

/** Whether JSON is a geometry and not a recipe, or text or HDF5 is a geometry and not frames. */
export function isGeometryFile(file: string): boolean {
  try {
    if (!isHdf5(file)) {
      const text = readText(file, 'a geometry');
      return looksLikeJson(text) || looksLikeAzimint(text) || looksLikeFit2d(text);
    }
    return withHdf5(file, (opened) => {
      const detector = pyfaiDetectorIn(opened);
      const isPyfais = detector !== undefined && opened.node(`${detector}/IS_FLAT`) !== undefined;
      return (
        isPyfais ||
        (opened.node('/entry/process/geometry') !== undefined && opened.node('/entry/definition')?.values[0] === 'NXmx')
      );
    });
  } catch (error) {
    if (toFailure(error).code === 'fault') throw error;
    return false;
  }
}
