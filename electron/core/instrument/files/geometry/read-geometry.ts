// One way in for every file that holds a geometry. The content tells the format, whatever the name.
import { FiducialError, toFailure } from '../../../../model/errors.ts';
import { namesOfParts, onlyPart } from '../../../../model/geometry/parts.ts';
import type { Input } from '../../../../model/input.ts';
import { listed } from '../../../../model/text/words.ts';
import { readJson, readText } from '../../../base/files/text.ts';
import { isObject } from '../../../base/files/written-form.ts';
import { withBytes } from '../../../frames/formats/file-bytes.ts';
import { withHdf5 } from '../../../frames/formats/hdf5/access.ts';
import { hdf5 } from '../../../frames/formats/hdf5/hdf5.ts';
import { openSeries, shapeOf } from '../../../frames/series/series.ts';
import { faultIn } from '../faults.ts';
import { parsePoni } from '../poni-reader.ts';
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
const isHdf5 = (file: string): boolean => withBytes(file, (bytes) => hdf5.recognises(bytes));

/** Frames that cannot be opened say nothing here. The job that needs them refuses them. */
function hintOf(frames: Frames | undefined): FramesHint | undefined {
  if (!frames?.length) return undefined;
  if (typeof frames[0] === 'number') return { shape: frames as FramesHint['shape'] };
  try {
    const series = openSeries(frames as Input[], 'series', { lazily: true });
    const { file } = series.input;
    const isMaster = frames.length === 1 && (frames[0] as Input).file === file;
    return { shape: shapeOf(series), files: !isHdf5(file) ? [] : isMaster ? [file] : series.files };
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

/** An input's `dataset` chooses one of a detector's images, or one of DIALS's experiments. */
export function readGeometry({ file, dataset }: Input, frames?: Frames): ReadGeometry {
  const choice = dataset?.replace(/^\//, '');
  if (isHdf5(file)) return withChoice(fromHdf5(file, hintOf(frames)), file, choice);
  const text = readText(file, 'a geometry');
  if (text.trimStart().startsWith('{') || looksLikeJson(text)) {
    const json = readJson(file, 'a goniometer or an experiment list', 'unsupported-file');
    if (isObject(json) && json.__id__ === 'ExperimentList') return readDials(json, file, hintOf(frames), choice);
    if (isObject(json) && 'trans_function' in json) return withChoice(readGoniometer(json, file), file, choice);
    if (isObject(json) && 'detectors' in json) return withChoice(readHexrd(json, file, hintOf(frames)), file, choice);
    throw faultIn(file, "is JSON, but neither a goniometer of pyFAI's nor a DIALS experiment list");
  }
  if (looksLikeHexrd(text)) return withChoice(readHexrd(parseYaml(text, file), file, hintOf(frames)), file, choice);
  if (looksLikeCrystfel(text)) return withChoice(readCrystfel(text, file, hintOf(frames)), file, choice);
  if (
    !/\.poni$/i.test(file) &&
    !/^\s*(poni_version|poni[12]|distance|pixelsize1|detector(_config)?)\s*:/im.test(text)
  ) {
    throw faultIn(file, 'holds no geometry: it is not a PONI, goniometer, NXmx, CrystFEL, DIALS or HEXRD file');
  }
  const { whole, notices } = parsePoni(text, file);
  return withChoice({ geometry: whole, notices }, file, choice);
}

/** Whether JSON is a goniometer and not a recipe, or HDF5 is a geometry and not frames. */
export function isGeometryFile(file: string): boolean {
  try {
    if (!isHdf5(file)) return looksLikeJson(readText(file, 'a geometry'));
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
