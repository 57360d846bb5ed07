// Darks, flats and masks, which may come as a file for each panel, as the frames do.
import { FiducialError, toFailure } from '../../model/errors.ts';
import { withReadOptions, type Input } from '../../model/input.ts';
import { inputGroups, mapInputs } from '../../model/map-inputs.ts';
import { note, type Notice } from '../../model/notice.ts';
import type { Recipe, Shape } from '../../model/recipe.ts';
import { listed } from '../../model/text/words.ts';
import { statSync } from '../base/files/on-disk.ts';
import type { Role } from './formats/format.ts';
import { openSeries, requireShape, type Series } from './series/series.ts';
import { roleAt } from './stamps.ts';

/** An input that cannot be used is refused by the job that needs it. */
export function tryToOpen(inputs: Input[], role: Role, panels?: number): Series | undefined {
  try {
    return openSeries(
      inputs.map((input) => withReadOptions(input, { panels })),
      role,
      { lazily: true },
    );
  } catch (error) {
    if (toFailure(error).code === 'fault') throw error;
    return undefined;
  }
}

/** A map of the frames' shape. */
export function openMap(input: Input, role: Role, shape: Shape): Series {
  // A map of frames whose panels lie along an axis may have that axis, or the frames' own shape.
  const { channel, ...others } = input.read ?? {};
  const series = openSeries([channel === 'panels' ? { ...input, read: others } : input], role);
  const what = role === 'variance' ? 'variance map' : role;
  const panels = shape[0] / series.rows;
  const mayBePanel = Number.isInteger(panels) && panels > 1 && series.columns === shape[1] && !series.parts;
  const hasAxis = mayBePanel && series.format === 'HDF5' && (series.channels?.length ?? series.frames) === panels;
  if (hasAxis && typeof channel !== 'number') return openSeries([withReadOptions(input, { channel: 'panels' })], role);
  if (mayBePanel && input.read?.panels === undefined && tryToOpen([input], role, panels)) {
    throw new FiducialError(
      'shape-mismatch',
      `${series.source}: this ${what} is ${series.rows} × ${series.columns} pixels, but the frames are ${shape.join(' × ')} ` +
        `(rows × columns). If it is one of ${panels} files, one for each panel, give it as FILE::panels=${panels}.`,
      { choices: [{ read: { panels } }] },
    );
  }
  requireShape(series, what, shape);
  return series;
}

const inFramesShape =
  /^((dark|flat)\.|mask\.(file|defects)$|maps\.mask$|(background|calibration\.others\.\d+)\.files$)/;

const numbersOfPanels = ({ header }: Series): string | undefined =>
  header.panels?.names.map((name) => /\d+$/.exec(name)?.[0]).join();

/** Says in the recipe which inputs have a file for each of the frames' panels, so that stamps and runs know them all. */
export function settlePanelMaps(recipe: Recipe): { recipe: Recipe; notices: Notice[] } {
  const open = [...inputGroups(recipe)].filter(
    ([key, [first]]) => inFramesShape.test(key) && first?.read?.panels === undefined,
  );
  const series = open.length > 0 ? tryToOpen(recipe.series.files, 'series') : undefined;
  const { parts: panels = 1, rows = 0 } = series ?? {};
  if (!series || panels === 1) return { recipe, notices: [] };
  const notices: Notice[] = [];
  const keys = open.flatMap(([key, inputs]) => {
    if (tryToOpen(inputs, roleAt(key))?.rows !== rows / panels) return [];
    const stacked = tryToOpen(inputs, roleAt(key), panels);
    const [{ file } = { file: '' }, second] = inputs;
    // The files beside a single one might be later exposures of the same panel.
    const isAlone = !second && statSync(file).isFile();
    if (!stacked || (isAlone && numbersOfPanels(stacked) !== numbersOfPanels(series))) return [];
    const names = listed(stacked.header.panels?.names ?? []);
    if (isAlone)
      notices.push(note('panel-files', `is read with the files beside it, as the panels ${names}.`, { file }));
    return key;
  });
  const isSettled = (path: string): boolean => keys.some((key) => path === key || path.startsWith(`${key}.`));
  return {
    recipe: mapInputs(recipe, (input, path) =>
      isSettled(path.join('.')) ? withReadOptions(input, { panels }) : input,
    ),
    notices,
  };
}
