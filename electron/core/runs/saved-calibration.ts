import { noticesOf } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { maskFilesOf } from '../../model/recipe/mask.ts';
import { withdrawalNotice } from '../../model/runs.ts';
import { existsSync } from '../base/files/on-disk.ts';
import { withFramesPanels } from '../correct/opening/flat-geometry.ts';
import type { Exportable } from '../exports/exportable.ts';
import { distorted, framesIn, reasonsIn } from '../exports/sources.ts';
import { madeMask } from '../frames/formats/format.ts';
import { parseHistory, type History } from '../frames/formats/history.ts';
import { tryToOpen } from '../frames/open-map.ts';
import { chooseModel } from '../instrument/catalogue/choose-model.ts';
import { maskOf } from './contents.ts';
import { reopen } from './reopen.ts';
import { RunStore } from './store.ts';

type SavedCalibration = Exportable & { recipe: Recipe; history?: History };

/** A saved run as an export needs it. None of its inputs has to exist. */
export async function savedCalibration(wanted: number | string, store = new RunStore()): Promise<SavedCalibration> {
  const found = await store.find(wanted);
  const { run, snapshot } = found;
  const { recipe, results: moved } = await reopen(store, found);
  // A run is exported as it was saved, whatever has become of its inputs since.
  const results = moved.map((result, index) => ({ ...result, inputs: snapshot.results[index]?.inputs ?? [] }));
  const { dark, flat, reasons, errors } = await store.mapsOf(found, ['dark', 'flat', 'reasons', 'errors']);
  const isOverridden = run.serialNumber !== null && run.serialNumber !== snapshot.header.serialNumber?.value;
  return {
    ...{ shape: run.shape, simulated: run.simulated, recipe, geometry: recipe.geometry },
    ...{ results, notices: noticesOf(withdrawalNotice(run), snapshot.notices) },
    mask: maskOf(snapshot, store.nameOf(run)),
    errors: errors instanceof Uint8Array ? errors : undefined,
    // A run keeps the name of its first file, and not its format.
    isTiff: /\.tiff?\b/i.test(run.series) || undefined,
    reasons: reasons instanceof Uint8Array ? [madeMask(...run.shape, reasons, "the file's own mask")] : [],
    dark: dark instanceof Float32Array ? dark : undefined,
    flat: flat instanceof Float32Array ? flat : undefined,
    header: {
      ...snapshot.header,
      ...(isOverridden && { serialNumber: { value: run.serialNumber ?? '', source: 'the run' } }),
    },
    history: snapshot.history === undefined ? undefined : parseHistory(snapshot.history, store.nameOf(run)),
    detector: run.detector,
    dtype: snapshot.dtype ?? undefined,
    provenance: {
      ...{ id: run.uuid, name: run.name, savedAt: run.createdAt, operator: run.operator, notes: run.notes },
      inputs: snapshot.inputs.map(({ path, size, sha256 }) => ({ file: path, size, sha256 })),
    },
  };
}

/** A run keeps the geometry that it was given, which may be that of its frames' assembled image. */
function onItsPanels({ recipe, shape: [rows, columns], header = {}, history }: SavedCalibration): Recipe {
  const { detector } = recipe.series;
  const name = typeof detector === 'object' ? detector.name : detector;
  const recognised = name === undefined ? {} : { model: { name } };
  return withFramesPanels({ recipe, series: { rows, columns, header, history }, recognised }).recipe;
}

/** Frames that can no longer be opened do not keep a run from being exported. */
function framesOf({ series }: Recipe): Exportable['frames'] {
  const opened = tryToOpen(series.files, 'series');
  return opened && framesIn(opened);
}

export async function fromRun(wanted: number | string): Promise<Exportable> {
  const saved = await savedCalibration(wanted);
  const { recipe, shape, detector } = saved;
  // The run's mask is whole without these files. They only say why a pixel is in it.
  const masks = maskFilesOf(recipe.mask).filter((input) => existsSync(input.file));
  const { detector: chosen } = recipe.series;
  const described = typeof chosen === 'object' ? chooseModel(chosen, shape, `The run ${wanted}`) : undefined;
  return {
    ...saved,
    ...(await distorted(onItsPanels(saved), shape, detector, described)),
    frames: framesOf(recipe),
    notices: saved.notices,
    reasons: [...(saved.reasons ?? []), ...reasonsIn(...masks)],
  };
}
