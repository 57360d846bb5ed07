import { FiducialError } from '../../../model/errors.ts';
import type { Input } from '../../../model/input.ts';
import type { Levels, Source } from '../../../model/recipe/maps.ts';
import { listFiles, listSeries } from '../../frames/series/list-files.ts';
import { openImages } from '../../frames/series/open-images.ts';
import { findPanelFiles } from '../../frames/series/panel-files.ts';
import { openSeries } from '../../frames/series/series.ts';
import { wholeSource } from './sources.ts';

export interface Level {
  source: Source;
  frames: number;
  /** Seconds. */
  exposure?: number;
}

function levelOf(files: Input[]): Level {
  const { frames, header } = openSeries(files);
  return { source: wholeSource(files), frames, exposure: header.exposure?.value };
}

/** Files of one frame each belong together if their exposures agree. */
function byExposure(singles: Level[]): Level[] {
  const groups = new Map<number | undefined, Input[]>();
  for (const { exposure, source } of singles) groups.set(exposure, [...(groups.get(exposure) ?? []), ...source.files]);
  return groups.has(undefined) || groups.size < 2 ? [] : [...groups.values()].map(levelOf);
}

function cut(files: Input[], each: number): Level[] {
  const { frames, source } = openSeries(files);
  if (frames % each !== 0) {
    throw new FiducialError('bad-option', `${source}: its ${frames} frames are no whole number of levels of ${each}.`);
  }
  return Array.from({ length: frames / each }, (_, level) => ({
    source: { files, frames: { start: level * each, end: (level + 1) * each }, leftOut: [] },
    frames: each,
  }));
}

/** With a file for each panel, those that belong together. Folders that each hold all the panels stay as they are. */
function framesFiles(files: Input[]): Input[][] | undefined {
  const listing = listSeries(files);
  if (files.length > 1 && listing.files.length > files.length) return undefined;
  const panels = findPanelFiles(listing, (input) => openImages(input, 'series', true))?.files;
  return panels?.[0]?.map((_, moment) => panels.flatMap((ofPanel) => ofPanel[moment] ?? []));
}

function findLevels({ files, framesEach }: Levels, usualFrames: number): Level[] {
  if (framesEach !== null) return cut(files, framesEach);
  const given = (framesFiles(files) ?? (files.length === 1 ? listFiles(files) : files).map((input) => [input])).map(
    levelOf,
  );
  if (given.length > 1 && given.some(({ frames }) => frames > 1)) return given;
  const grouped = byExposure(given);
  return grouped.length > 0 ? grouped : usualFrames === 1 && given.length > 1 ? given : cut(files, usualFrames);
}

/** Each input is a level. One series, or files of single frames, are sorted by exposure or else cut into levels. */
export function levelsOf(settings: Levels, usualFrames: number): Level[] {
  if (settings.files.length === 0) throw new FiducialError('bad-option', 'No series were given for the levels.');
  const levels = findLevels(settings, usualFrames);
  const { exposures } = settings;
  if (exposures.length === 0) return levels;
  if (exposures.length !== levels.length) {
    throw new FiducialError('bad-option', `${exposures.length} exposures are given for ${levels.length} levels.`);
  }
  return levels.map((level, i) => ({ ...level, exposure: exposures[i] }));
}
