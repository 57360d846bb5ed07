import { hasFreePanels } from '../../model/geometry/detector.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { poniOf } from '../../model/geometry/poni.ts';
import { warning } from '../../model/notice.ts';
import { formatWork } from '../base/files/recipe-file.ts';
import { flattenMask } from '../correct/painting/compose.ts';
import { pyfaiDetectorName } from '../instrument/files/poni-writer.ts';
import { solidAngleMap } from '../instrument/placement/angle-maps.ts';
import { placementOf } from '../instrument/placement/placement.ts';
import { imageFiles } from './image-files.ts';
import { plainGeometry } from './plain-geometry.ts';
import type { PlannedExport } from './planned-export.ts';
import { poniOutputs } from './poni-files.ts';

/** pyFAI's own is the cube of a cosine, which knows neither a panel's distance nor the size of its pixels. */
function addSolidAngle(planned: PlannedExport, geometry: Geometry): void {
  const { shape, distortion } = planned.content;
  const { extension, write } = imageFiles[planned.settings.imageFormat ?? 'tiff'];
  const name = `solid-angle.${extension}`;
  const weights = placementOf(geometry, shape).modules.map(
    ({ pixelSize, distance }) => (pixelSize[0] * pixelSize[1]) / distance ** 2,
  );
  const spread = Number((Math.max(...weights) / Math.min(...weights)).toPrecision(4));
  planned.add('solidAngle', name, (file) =>
    write(
      file,
      shape,
      solidAngleMap(geometry, shape, false, distortion).map((value) => (Number.isNaN(value) ? 1 : value)),
    ),
  );
  planned.notices.push(
    warning(
      'receiver',
      `pyFAI's solid angle is not right for free panels: it is off by a factor of up to ${spread} between these, ` +
        `and can be negative. Pass correctSolidAngle=False, and multiply the flat by ${name}.`,
    ),
  );
}

function addPoni(planned: PlannedExport, whole: Geometry): void {
  const source = poniOf(whole);
  const free = hasFreePanels(whole.detector) ? whole : undefined;
  const { shape, distortion, spline } = planned.content;
  const isRestated = planned.settings.anyPyfai === true && source.orientation !== 3;
  // Half a turn undoes orientation 1. A mirrored image needs each pixel's corners.
  const isTurned = isRestated && source.orientation === 1 && !source.modules?.length;
  const geometry = isTurned ? plainGeometry(source, shape).geometry : source;
  const extras = {
    comment: planned.credit,
    caveats: planned.caveats,
    distortion,
    spline,
    needsCorners: isRestated && !isTurned,
    free,
  };
  const outputs = poniOutputs(geometry, shape, planned.pathOf('geometry.poni'), extras);
  Object.assign(planned.outputs, outputs);

  if (free) addSolidAngle(planned, free);

  const namesFile = 'detector' in outputs || 'spline' in outputs;
  if (geometry.detector && (namesFile || !pyfaiDetectorName(geometry, shape))) {
    planned.omit(`the detector's name (${geometry.detector}), and any mask that pyFAI has built in for it`);
  }
  if (namesFile)
    planned.notices.push(
      warning('receiver', 'The PONI names a file beside it by its full path. Edit that if the folder moves.'),
    );
  if (geometry.orientation !== 3 && !('detector' in outputs)) {
    planned.notices.push(
      warning(
        'receiver',
        `The PONI has orientation ${geometry.orientation}. pyFAI before 2026.9 gives the same 2θ for it, ` +
          'but counts the azimuth differently, unless you export for any release.',
        { setting: 'anyPyfai' },
      ),
    );
  }
}

/** A PONI, a mask and the maps as pyFAI takes them: rows in file order, 1 for a bad pixel. */
export function planPyfai(planned: PlannedExport): void {
  const { shape, geometry, mask, dark, flat, recipe, results = [] } = planned.content;
  const { extension, write } = imageFiles[planned.settings.imageFormat ?? 'tiff'];
  if (geometry) addPoni(planned, planned.requireGeometry());
  if (mask) planned.add('mask', `mask.${extension}`, (file) => write(file, shape, flattenMask(mask)));
  if (dark) planned.add('dark', `dark.${extension}`, (file) => write(file, shape, dark));
  if (flat) planned.add('flat', `flat.${extension}`, (file) => write(file, shape, flat));
  if (recipe) planned.addText('recipe', 'recipe.json', () => [formatWork({ recipe, results }).trimEnd()]);
}
