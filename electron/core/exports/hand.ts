// Powder rings fit an image and its mirror image alike, so a calibration leaves the detector's hand open.
// Crystallography needs it: the wrong one indexes as well, and inverts anomalous differences.
import { formatsWith, type ExportSettings } from '../../model/exports.ts';
import { hasFreePanels } from '../../model/geometry/detector.ts';
import type { Geometry, Motion } from '../../model/geometry/geometry.ts';
import { geometryOf, poniOf, upsideDown } from '../../model/geometry/poni.ts';
import { cross, dot, scaled } from '../../model/geometry/vector.ts';
import { note, warning, type Notice } from '../../model/notice.ts';
import type { Shape } from '../../model/recipe.ts';
import { panelsOf, placementOf } from '../instrument/placement/placement.ts';
import type { Exportable } from './exportable.ts';
import { flatPanelsOf } from './flat-panels.ts';

/** Seen from the sample, nearly every detector's rows run down while its columns run to the right. These run up. */
const runsUpwards = /^CMOS-PHOTONII/i;

function hasOtherHand(geometry: Geometry, { shape, header }: Exportable): boolean {
  const isUpwards = runsUpwards.test(header?.detector?.value ?? '');
  return panelsOf(placementOf(geometry, shape))
    .flatMap(flatPanelsOf)
    .every(({ rowStep, columnStep, normal }) => dot(cross(rowStep, columnStep), normal) > 0 !== isUpwards);
}

/** Orientation 3 is what a calibration has unless told otherwise. Another is believed, unless the detector is known. */
export function isMirrored(content: Exportable, { format, mirror }: ExportSettings): boolean {
  const { geometry, model, header } = content;
  // HEXRD finds no ray on a panel that has the other hand.
  if (geometry && format === 'hexrd') return hasOtherHand(geometry, { ...content, header: undefined });
  if (!geometry || !formatsWith.mirror.includes(format)) return false;
  if (mirror !== undefined) return mirror;
  // Many of the cameras that ImageD11 is used with really have the other hand.
  if (geometry.detector.statesHand || (format === 'imaged11' && !model)) return false;
  const isKnown = model !== undefined || runsUpwards.test(header?.detector?.value ?? '');
  const isOpen = geometry.detector.orientation === 3 || (isKnown && !hasFreePanels(geometry.detector));
  return isOpen && hasOtherHand(geometry, content);
}

/** Up and down are exchanged. Unasked, an image whose first row is on top already has left and right exchanged. */
export function mirrorImageOf(geometry: Geometry, shape: Shape, { mirror }: ExportSettings): Geometry {
  const poni = upsideDown(poniOf(geometry), shape);
  const keepsUp = mirror === undefined && geometry.detector.orientation === 1;
  const mirrored = geometryOf(keepsUp ? { ...poni, rot3: poni.rot3 + Math.PI } : poni, geometry);
  const motions = geometry.pose.motions.map((motion): Motion => {
    const [up, across, along] = motion.axis;
    // A mirror also reverses the sense of a turn.
    return {
      ...motion,
      axis: scaled(keepsUp ? [up, -across, along] : [-up, across, along], motion.kind === 'arm' ? -1 : 1),
    };
  });
  return { ...mirrored, pose: { ...mirrored.pose, motions } };
}

/** `written` is the geometry that the receiver gets. */
export function handNotices(written: Geometry, content: Exportable, settings: ExportSettings): Notice[] {
  if (settings.format === 'hexrd') {
    const text = "The geometry is mirrored, since HEXRD knows only the usual hand. That changes no pixel's 2θ.";
    return isMirrored(content, settings) ? [note('export-hand', text)] : [];
  }
  if (hasOtherHand(written, content)) {
    const text =
      'As you have stated it, the image is mirrored against the usual hand as the sample sees it. ' +
      'Unless the detector really is so, that inverts anomalous differences.';
    return [warning('export-hand', text, { setting: 'mirror' })];
  }
  const text = "The geometry is mirrored, which gives the detector its usual hand and changes no pixel's 2θ.";
  const isUnasked = settings.mirror === undefined && isMirrored(content, settings);
  return isUnasked ? [note('export-hand', text, { setting: 'mirror' })] : [];
}
