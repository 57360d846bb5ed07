import { hasFreePanels } from '../../model/geometry/detector.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { withoutMotions } from '../../model/geometry/motions.ts';
import { warning } from '../../model/notice.ts';
import { formatWork } from '../base/files/recipe-file.ts';
import { flattenMask } from '../correct/painting/compose.ts';
import { pyfaiDetectorName } from '../instrument/files/poni-writer.ts';
import { solidAngleMap } from '../instrument/placement/angle-maps.ts';
import { placementOf } from '../instrument/placement/placement.ts';
import { mostArms } from './goniometer.ts';
import { imageFiles } from './image-files.ts';
import { shiftWithout } from './losses.ts';
import { plainGeometry } from './plain-geometry.ts';
import type { PlannedExport } from './planned-export.ts';
import { forPyfai, goniometerOutputs, poniOutputs } from './poni-files.ts';

/** pyFAI's own is the cube of a cosine, which knows neither a panel's distance nor the size of its pixels. */
function addSolidAngle(planned: PlannedExport, geometry: Geometry): void {
  const { shape, distortion, flat, recipe } = planned.content;
  const { extension, write } = imageFiles[planned.settings.imageFormat ?? 'tiff'];
  const name = `solid-angle.${extension}`;
  const { modules } = placementOf(geometry, shape);
  const weights = modules.map(({ pixelSize, distance }) => (pixelSize[0] * pixelSize[1]) / distance ** 2);
  const spread = Number((Math.max(...weights) / Math.min(...weights)).toPrecision(4));
  const counts = !flat || recipe?.flat.holdsArea === false;
  planned.add('solidAngle', name, (file) =>
    write(
      file,
      shape,
      solidAngleMap(geometry, shape, false, distortion, { withArea: counts, withSizes: counts }).map((value) =>
        Number.isNaN(value) ? 1 : value,
      ),
    ),
  );
  const fault = modules.some(({ surface }) => surface)
    ? "does not follow each pixel's own size and slope"
    : `is not right for free panels: it is off by a factor of up to ${spread} between these, and can be negative`;
  const text = `pyFAI's solid angle ${fault}. Pass correctSolidAngle=False, and multiply the flat by ${name}.`;
  planned.notices.push(warning('receiver', text));
}

function addGoniometer(planned: PlannedExport, geometry: Geometry): void {
  const { shape, distortion, spline } = planned.content;
  const extras = {
    caveats: planned.caveats,
    distortion,
    spline,
    needsCorners: planned.settings.anyPyfai === true && geometry.detector.orientation !== 3,
  };
  const outputs = goniometerOutputs(geometry, shape, planned.pathOf('goniometer.json'), extras);
  for (const [role, output] of Object.entries(outputs))
    planned.outputs[role === 'geometry' ? 'goniometer' : `goniometer-${role}`] = output;
  planned.warnOfOpenPositions(geometry, 'the PONI');
  if (!(hasFreePanels(geometry.detector) && 'detector' in outputs))
    planned.lose('the parallax correction, in the goniometer', shiftWithout(planned, geometry, 'parallax'));
}

function addPoni(planned: PlannedExport, whole: Geometry): void {
  const { shape, distortion, spline } = planned.content;
  const isRestated = planned.settings.anyPyfai === true && whole.detector.orientation !== 3;
  // Half a turn undoes orientation 1. A mirrored image needs each pixel's corners.
  const isTurned = isRestated && whole.detector.orientation === 1 && whole.detector.panels.length === 0;
  const given = {
    comment: planned.credit,
    caveats: planned.caveats,
    distortion,
    spline,
    needsCorners: isRestated && !isTurned,
  };
  const [source, extras] = forPyfai(whole, shape, given);
  const geometry = isTurned ? plainGeometry(source, shape).geometry : source;
  const outputs = poniOutputs(geometry, shape, planned.pathOf('geometry.poni'), extras);
  Object.assign(planned.outputs, outputs);

  if (hasFreePanels(whole.detector)) addSolidAngle(planned, whole);
  if (whole.detector.groups.length > 0) planned.omit("the panels' groups: each pixel is written with its whole place");

  const namesFile = 'detector' in outputs || 'spline' in outputs;
  if (geometry.detector && !extras.named && (namesFile || !pyfaiDetectorName(geometry, shape))) {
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
  const { motions = [] } = geometry?.pose ?? {};
  const isGoniometer = motions.length > 0 && motions.filter(({ kind }) => kind === 'arm').length <= mostArms;
  if (geometry) addPoni(planned, isGoniometer ? withoutMotions(geometry) : planned.requireGeometry());
  if (geometry && isGoniometer) addGoniometer(planned, geometry);
  if (mask) planned.add('mask', `mask.${extension}`, (file) => write(file, shape, flattenMask(mask)));
  if (dark) planned.add('dark', `dark.${extension}`, (file) => write(file, shape, dark));
  if (flat) planned.add('flat', `flat.${extension}`, (file) => write(file, shape, flat));
  if (recipe) planned.addText('recipe', 'recipe.json', () => [formatWork({ recipe, results }).trimEnd()]);
}
