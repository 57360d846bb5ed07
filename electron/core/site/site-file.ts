import { lstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { FiducialError } from '../../model/errors.ts';
import type { SiteDetector, SiteOffer } from '../../model/site.ts';
import { reading } from '../base/files/system-errors.ts';
import { readText } from '../base/files/text.ts';
import { isSameKey, isSameName, siteSchema, type SiteSettings } from './site-schema.ts';

export const usualSiteFile = '/etc/fiducial/site.yaml';
const mostCharacters = 2 ** 20;

export interface Site extends SiteSettings {
  /** Absent where there is no site file, and so no setting. */
  file?: string;
}

/** A file that the variable names has to be there. An empty variable names none. */
function siteFile(): string | undefined {
  const chosen = process.env.FIDUCIAL_SITE_FILE;
  if (chosen !== undefined) return chosen ? resolve(chosen) : undefined;
  // A link to a share that is not mounted is a fault, not an absence.
  return reading(usualSiteFile, () => lstatSync(usualSiteFile, { throwIfNoEntry: false })) && usualSiteFile;
}

/** Where the key starts in the text, or else the nearest key above it. */
function offsetOf(node: unknown, [key, ...rest]: PropertyKey[]): number | undefined {
  const pairs = isMap(node) ? node.items : [];
  const written = pairs.map((each) => (isScalar(each.key) ? String(each.key.value) : ''));
  const pair = pairs[written.indexOf(String(key))] ?? pairs[written.findIndex((each) => isSameKey(each, String(key)))];
  const entry = isSeq(node) && typeof key === 'number' ? node.items[key] : undefined;
  const [start, below] = pair ? [pair.key, pair.value] : [entry, entry];
  return isNode(start) ? (offsetOf(below, rest) ?? start.range?.[0]) : undefined;
}

export function readSite(file: string): Site {
  const text = readText(file, 'a site file');
  if (text.length > mostCharacters) throw new FiducialError('bad-option', `${file}: is over 1 MiB, the limit.`);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: 'error', merge: true });
  const faultAt = (offset: number | undefined, cause: string): FiducialError =>
    new FiducialError('bad-option', `${file}, line ${lineCounter.linePos(offset ?? 0).line}: ${cause}.`);

  const [malformed] = [...document.errors, ...document.warnings];
  if (malformed) {
    const line = text.split('\n')[lineCounter.linePos(malformed.pos[0]).line - 1] ?? '';
    throw faultAt(malformed.pos[0], `"${line.trim().slice(0, 80)}" is not valid YAML here. ${malformed.message}`);
  }
  visit(document, {
    Seq(_, { range }) {
      const list = text.slice(range?.[0], range?.[1]);
      if (/\d,\d/.test(list) && /^\[\s*\d+(,\d+)?([,;]\s+\d+(,\d+)?)+\s*\]$/.test(list))
        throw faultAt(range?.[0], `${list} seems to have decimal commas. Write points, or a space after every comma`);
    },
  });
  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (error) {
    // An alias may lead nowhere.
    throw new FiducialError('bad-option', `${file}: is not valid YAML. ${(error as Error).message}.`);
  }
  const { data, error } = siteSchema.safeParse(value);
  if (data) return { ...data, file };
  // A misspelt key also leaves the right one missing.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  const path = [...(issue?.path ?? []), ...(issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  const key = path.filter((part) => typeof part === 'string').join('.') || 'the site file';
  throw faultAt(offsetOf(document.contents, path), `${key}: ${issue?.message}`);
}

const read = new Map<string, Site>();

/** It is read once, so that it does not change under a running job. */
export function site(): Site {
  const file = siteFile();
  if (file === undefined) return {};
  const found = read.get(file) ?? readSite(file);
  read.set(file, found);
  return found;
}

export function siteOffer({ exports, detectors, calibrants }: Site = site()): SiteOffer {
  return {
    exports: exports ?? [],
    detectors: Object.entries(detectors ?? {}).map(([name, { shape, module, gap, pixelSize }]) => ({
      ...{ name, shape, module: module ?? shape },
      gap: gap ?? [0, 0],
      pixelSize: pixelSize / 1e6,
    })),
    calibrants: Object.keys(calibrants ?? {}),
  };
}

export const siteDetectorNamed = (written: string): SiteDetector | undefined =>
  siteOffer().detectors.find(({ name }) => isSameName(name, written));
