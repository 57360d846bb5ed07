// pyFAI's azimint.json, in its versions 1 to 5: a PONI's values, with the settings of an integration.
import { z } from 'zod';
import { readJson } from '../../../base/files/text.ts';
import { isObject } from '../../../base/files/written-form.ts';
import { faultIn } from '../faults.ts';
import { namedFile } from '../named-file.ts';
import { parsePoni, readPoni } from '../poni-reader.ts';
import type { ReadGeometry } from './described.ts';
import { requireForm } from './structured.ts';

export const azimintKind = "a configuration of pyFAI's";
const newestVersion = 5;

export const looksLikeAzimint = (text: string): boolean =>
  /"(nbpt_rad|poni|dist)"\s*:/i.test(text) && !/"(trans_function|series)"\s*:/.test(text);

/** With its keys in lower case. Python writes an open end of a range as Infinity, which JSON does not have. */
export function parseAzimint(text: string, file: string): Record<string, unknown> {
  const strict = text.replace(/("(?:[^"\\\n]|\\.)*")|-?Infinity|NaN/g, (_word, quoted?: string) => quoted ?? 'null');
  let json: unknown;
  try {
    json = JSON.parse(strict, (_key, value: unknown) =>
      isObject(value)
        ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toLowerCase(), item]))
        : value,
    );
  } catch {
    // For its message, which names the line.
    json = readJson(file, azimintKind, 'unsupported-file');
  }
  const config = requireForm(z.looseObject({ version: z.coerce.number().default(1) }), json, file, azimintKind);
  if (config.version > newestVersion)
    throw faultIn(file, `is version ${config.version} of pyFAI's settings. Fiducial reads 1 to ${newestVersion}`);
  return config;
}

/** Some releases wrote the values of their dialog's fields as text. */
export const optionalNumber = z.preprocess(
  (value) => (typeof value === 'string' ? (value.trim() === '' ? null : Number(value)) : value),
  z.number().nullish(),
);

const poniSchema = z.object({
  ...{ dist: optionalNumber, distance: optionalNumber, poni1: optionalNumber, poni2: optionalNumber },
  ...{ rot1: optionalNumber, rot2: optionalNumber, rot3: optionalNumber, wavelength: optionalNumber },
  ...{ pixel1: optionalNumber, pixel2: optionalNumber, splinefile: z.string().nullish() },
  detector: z.string().nullish(),
  detector_config: z.record(z.string(), z.unknown()).nullish(),
  parallax: z.union([z.boolean(), z.string()]).nullish(),
});

export function readAzimint(text: string, file: string): ReadGeometry {
  const config = parseAzimint(text, file);
  const values = requireForm(poniSchema, isObject(config.poni) ? config.poni : config, file, azimintKind);
  const { dist, distance = dist, poni1, poni2, rot1, rot2, rot3, wavelength, detector, parallax } = values;
  if (distance == null) {
    const named = typeof config.poni === 'string' && config.poni !== '' ? config.poni : undefined;
    const found = named && namedFile(named, file);
    if (!found) throw faultIn(file, named ? `needs the PONI file ${named}, which is not there` : 'gives no distance');
    const { whole, notices } = readPoni(found);
    return { geometry: whole, notices };
  }
  // In version 1, a detector's name outranks the pixel sizes beside it.
  const { pixel1, pixel2 } = /^(detector)?$/i.test(detector ?? '') ? values : {};
  const settings = values.detector_config ?? { pixel1, pixel2, splinefile: values.splinefile };
  const pose = { Distance: distance, Poni1: poni1, Poni2: poni2, Rot1: rot1 ?? 0, Rot2: rot2 ?? 0, Rot3: rot3 ?? 0 };
  const lines = { Detector: detector, Detector_config: JSON.stringify(settings), ...pose, wavelength, parallax };
  const poni = Object.entries(lines).map(
    ([key, value]) => `${key}: ${String(value ?? 'None').replace(/[\r\n]/g, ' ')}`,
  );
  const { whole, notices } = parsePoni(poni.join('\n'), file, { namesLines: false });
  return { geometry: whole, notices };
}
