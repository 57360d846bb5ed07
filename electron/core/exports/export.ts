import { FiducialError } from '../../contract/errors.ts';
import type { ExportFormat, ExportResult, ExportSettings } from '../../contract/exports.ts';
import { gapRectangles } from '../detectors/gaps.ts';
import { makeDirectory, publish } from '../files/publish.ts';
import { requireFittingShape } from '../geometry/placement.ts';
import { assumedOrientationWarning } from '../geometry/warnings.ts';
import { composeMask } from '../masks/compose.ts';
import type { Calibration } from './calibration.ts';
import { draftCrystfel } from './crystfel.ts';
import { draftDials } from './dials.ts';
import { draftDioptas } from './dioptas.ts';
import { Draft } from './draft.ts';
import { draftFit2d } from './fit2d.ts';
import { draftJungfrau } from './jungfrau.ts';
import { draftNxmx } from './nxmx.ts';
import { draftPyfai } from './pyfai.ts';
import { draftXds } from './xds.ts';

const drafters: Record<ExportFormat, (draft: Draft) => void> = {
  pyfai: draftPyfai,
  dioptas: draftDioptas,
  nxmx: draftNxmx,
  dials: draftDials,
  xds: draftXds,
  crystfel: draftCrystfel,
  fit2d: draftFit2d,
  jungfrau: draftJungfrau,
};

function generalWarnings({ calibration, receiver, settings }: Draft): string[] {
  const { geometry, recipe, unmaskedErrors, warnings = [] } = calibration;
  if (settings.format === 'jungfrau') return warnings;
  return [
    ...warnings,
    ...(geometry ? assumedOrientationWarning(geometry) : ['There is no geometry, so none is written.']),
    ...(recipe?.warp.enabled ? ['This export describes the frames as they were recorded, not the warped ones.'] : []),
    ...(recipe?.jungfrau.enabled && recipe.jungfrau.assembly.enabled
      ? ['This export describes the raw frames, not the assembled ones.']
      : []),
    ...(unmaskedErrors
      ? [
          `${unmaskedErrors} pixels of the first frame hold error values and are not in the mask. ` +
            `${receiver} may take them for counts: mask the first frame's errors.`,
        ]
      : []),
  ];
}

/** As in pyFAI, which knows them itself, a named detector's gaps are its mask unless another is given. */
function withGaps(calibration: Calibration, format: ExportFormat): Calibration {
  const { shape, model, mask } = calibration;
  const shapes = model && !mask && format !== 'pyfai' ? gapRectangles(model) : [];
  return shapes.length > 0 ? { ...calibration, mask: composeMask(shape, [{ layer: 'gaps', shapes }]) } : calibration;
}

/** Works out an export, and writes nothing. */
export function draftExport(calibration: Calibration, settings: ExportSettings, directory: string): Draft {
  if (calibration.geometry) requireFittingShape(calibration.geometry, calibration.shape);
  const draft = new Draft(withGaps(calibration, settings.format), settings, directory);
  draft.warnings.push(...generalWarnings(draft));
  drafters[settings.format](draft);
  const { recipe } = calibration;
  if (recipe?.beamPath.enabled) draft.omit("the beam path's transmission; its shadow is in the mask");
  if (recipe?.linearity.enabled) draft.omit('the linearity correction');
  if (Object.keys(draft.outputs).length === 0) {
    throw new FiducialError('bad-option', `There is nothing to export for ${draft.receiver}.`);
  }
  return draft;
}

export function resultOf({ outputs, lost, warnings }: Draft): ExportResult {
  const files = Object.fromEntries(Object.entries(outputs).map(([role, { path }]) => [role, path]));
  return { files, lost, warnings: [...new Set(warnings)] };
}

export async function writeExport(draft: Draft, overwrite: boolean): Promise<ExportResult> {
  await makeDirectory(draft.directory);
  await publish(Object.values(draft.outputs), { overwrite });
  return resultOf(draft);
}
