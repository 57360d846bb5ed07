import { basename } from 'node:path';
import { FiducialError, requireAllowed } from '../../model/errors.ts';
import type { ExportFormat, ExportResult, ExportSettings } from '../../model/exports.ts';
import { noticesOf, warning, type Notice, type NoticeCode } from '../../model/notice.ts';
import { requirePlaces, withInputs, type Guard } from '../base/files/guard.ts';
import { hashFile } from '../base/files/hashing.ts';
import { inDirectory, publishTogether, type Output } from '../base/files/publish.ts';
import { filesOfWork } from '../frames/work-files.ts';
import { requireFittingShape } from '../instrument/placement/placement.ts';
import { planCrystfel } from './crystfel.ts';
import { planDials } from './dials.ts';
import { planDioptas } from './dioptas.ts';
import { keepNote, supersededFiles, type ExportNote } from './export-folder.ts';
import type { Exportable } from './exportable.ts';
import { planFit2d } from './fit2d.ts';
import { planGsas2 } from './gsas2.ts';
import { planHexrd } from './hexrd.ts';
import { planImaged11 } from './imaged11.ts';
import { planJungfrau } from './jungfrau.ts';
import { planMask } from './mask-file.ts';
import { planNxmx } from './nxmx.ts';
import { stateOmissions } from './omitted-corrections.ts';
import { PlannedExport } from './planned-export.ts';
import { planPyfai } from './pyfai.ts';
import { withWholeMask } from './whole-mask.ts';
import { planXds } from './xds.ts';

const planners: Record<ExportFormat, (planned: PlannedExport) => void> = {
  pyfai: planPyfai,
  dioptas: planDioptas,
  nxmx: planNxmx,
  dials: planDials,
  xds: planXds,
  crystfel: planCrystfel,
  fit2d: planFit2d,
  gsas2: planGsas2,
  hexrd: planHexrd,
  imaged11: planImaged11,
  jungfrau: planJungfrau,
  mask: planMask,
};

function generalNotices({ content, caveats, settings }: PlannedExport): Notice[] {
  const { geometry, recipe } = content;
  if (settings.format === 'jungfrau') return caveats;
  return [
    ...caveats,
    ...(geometry || settings.format === 'mask'
      ? []
      : [warning('export-incomplete', 'There is no geometry, so none is written.')]),
    ...(recipe?.warp.enabled
      ? [warning('export-incomplete', 'This export describes the frames as they were recorded, not the warped ones.')]
      : []),
    ...(recipe?.jungfrau.enabled && recipe.jungfrau.assembly.enabled
      ? [warning('export-incomplete', 'This export describes the raw frames, not the assembled ones.')]
      : []),
  ];
}

/** Works out an export, and writes nothing. */
export function planExport(calibration: Exportable, settings: ExportSettings, directory: string): PlannedExport {
  if (calibration.geometry) requireFittingShape(calibration.geometry, calibration.shape);
  const planned = new PlannedExport(withWholeMask(calibration), settings, directory);
  planned.notices.push(...generalNotices(planned));
  planners[settings.format](planned);
  if (settings.format !== 'mask') stateOmissions(planned);
  if (Object.keys(planned.outputs).length === 0) {
    throw new FiducialError('bad-option', `There is nothing to export for ${planned.receiver}.`);
  }
  return planned;
}

export function exportResultOf({ outputs, lost, notices }: PlannedExport): ExportResult {
  const files = Object.fromEntries(Object.entries(outputs).map(([role, { path }]) => [role, path]));
  return { files, lost, notices: noticesOf(notices) };
}

function inputsOf({ inputs = [], provenance, recipe, results = [] }: Exportable): string[] {
  const recorded = provenance?.inputs.map(({ file }) => file) ?? [];
  return [...inputs, ...recorded, ...(recipe ? filesOfWork({ recipe, results }) : [])];
}

/** An export takes the place of the one that was in its folder, as a whole and only on the user's word. */
export async function writeExport(
  planned: PlannedExport,
  given: Guard,
  allowed: NoticeCode[] = [],
): Promise<ExportResult> {
  requireAllowed(planned.notices, allowed, planned.content.recipe?.allowed);
  const { directory, content } = planned;
  let inputs: string[] | undefined;
  const guard = withInputs(given, () => (inputs ??= inputsOf(content)));
  const note: ExportNote = {};
  const outputs = Object.values(planned.outputs).map(({ path, write }): Output => ({
    path,
    async write(file) {
      await write(file);
      note[basename(path)] = await hashFile(file);
    },
  }));
  const paths = outputs.map(({ path }) => path);
  await inDirectory(directory, async () => {
    requirePlaces(paths, guard);
    const superseded = await supersededFiles(directory, paths, guard);
    await publishTogether(guard, (publish) => publish(outputs), superseded);
  });
  await keepNote(directory, note);
  return exportResultOf(planned);
}
