import { writeFile } from 'node:fs/promises';
import type { Geometry } from '../../contract/recipe.ts';
import { placementOf } from '../geometry/placement.ts';
import { panelAt, positionAt } from '../geometry/positions.ts';
import { dot, scaled, stepped } from '../geometry/vector.ts';
import type { Panel } from '../native/geometry.ts';
import { largestValid, sensorOf, type Sensor } from './detector-facts.ts';
import type { Draft } from './draft.ts';
import { pickledMask } from './flex-pickle.ts';
import { largestError, loseFeatures, loseMaps } from './losses.ts';
import { imgCif, panelsFor, polarizationOf, unit } from './panels.ts';
import { maskedRectangles } from './rectangles.ts';

/**
 * DIALS corrects for parallax by a formula of its own, whose mean depth counts the photons that pass right through
 * as if they stopped at the surface.
 */
export function loseToDialsParallax(draft: Draft, geometry: Geometry, sensor: Sensor | undefined): void {
  if (sensor?.attenuation === undefined) {
    loseFeatures(draft, geometry, 'parallax');
    return;
  }
  const { attenuation, thickness } = sensor;
  const ours = placementOf(geometry, draft.calibration.shape);
  const error = largestError(ours, (row, column) => {
    const recorded = positionAt({ ...ours, parallax: undefined }, row, column);
    const { normal } = panelAt(ours, { row, column });
    const ray = unit(recorded);
    const cosine = dot(ray, normal);
    const path = thickness / cosine;
    const depth = 1 / attenuation - (path + 1 / attenuation) * Math.exp(-attenuation * path);
    return stepped(recorded, ray, -depth, normal, depth * cosine);
  });
  const what = geometry.parallax ? 'the parallax correction' : 'that parallax is not corrected';
  draft.lose(`${what}: DIALS applies its own formula to the sensor`, error);
}

/** As x0, y0, x1, y1 within the panel, the upper bounds excluded. */
function untrusted({ calibration: { mask, shape } }: Draft, panel: Panel): [number, number, number, number][] {
  const rectangles = mask ? maskedRectangles(mask, shape[1], panel) : [];
  return rectangles.map(({ top, left, height, width }) => [left, top, left + width, top + height]);
}

function experimentList(draft: Draft, geometry: Geometry, panels: Panel[], sensor: Sensor | undefined): object {
  const { calibration } = draft;
  const polarization = polarizationOf(draft);
  const correctsParallax = geometry.parallax && sensor?.attenuation !== undefined;
  const described = panels.map((panel, index) => ({
    name: panels.length > 1 ? `module${index}` : 'Panel',
    type: 'SENSOR_PAD',
    fast_axis: imgCif(unit(panel.columnStep)),
    slow_axis: imgCif(unit(panel.rowStep)),
    origin: imgCif(scaled(panel.corner, 1000)),
    raw_image_offset: [panel.left, panel.top],
    image_size: [panel.width, panel.height],
    pixel_size: [geometry.pixel2 * 1000, geometry.pixel1 * 1000],
    trusted_range: [0, largestValid(calibration) ?? 2 ** 31 - 1],
    thickness: (sensor?.thickness ?? 0) * 1000,
    material: sensor?.material ?? '',
    mu: (sensor?.attenuation ?? 0) / 1000,
    identifier: calibration.header?.serialNumber?.value ?? '',
    mask: untrusted(draft, panel),
    // A gain of 0 only switches our Poisson term off.
    gain: (calibration.recipe?.noise.gain ?? 0) || 1,
    pedestal: 0,
    px_mm_strategy: { type: correctsParallax ? 'ParallaxCorrectedPxMmStrategy' : 'SimplePxMmStrategy' },
  }));
  const beam = geometry.wavelength !== null && {
    direction: [0, 0, 1],
    wavelength: geometry.wavelength * 1e10,
    divergence: 0,
    sigma_divergence: 0,
    polarization_normal: imgCif(polarization?.normal ?? [1, 0, 0]),
    // DIALS's own default.
    polarization_fraction: polarization?.fraction ?? 0.999,
  };
  const root = { name: '', type: '', fast_axis: [1, 0, 0], slow_axis: [0, 1, 0], origin: [0, 0, 0] };
  return {
    __id__: 'ExperimentList',
    experiment: [{ __id__: 'Experiment', identifier: '', detector: 0, ...(beam && { beam: 0 }) }],
    beam: beam ? [beam] : [],
    detector: [{ panels: described, hierarchy: { ...root, children: panels.map((_, panel) => ({ panel })) } }],
    ...{ imageset: [], goniometer: [], scan: [], crystal: [], profile: [], scaling_model: [] },
  };
}

export function draftDials(draft: Draft): void {
  const geometry = draft.requireGeometry();
  const { mask, shape } = draft.calibration;
  // A reference geometry must have the panels that DIALS finds in the frames, which is one for most detectors.
  const panels = panelsFor(draft, geometry, 'one');
  const sensor = sensorOf(draft.calibration, geometry);
  if (geometry.parallax) loseToDialsParallax(draft, geometry, sensor);
  loseMaps(draft, 'dark', 'flat');

  draft.addText('geometry', 'geometry.expt', () => [JSON.stringify(experimentList(draft, geometry, panels, sensor))]);
  if (!mask) return;
  draft.addText('mask', 'mask.phil', () => [
    `# ${draft.credit}, for dials.generate_mask`,
    ...panels.flatMap((panel, index) =>
      untrusted(draft, panel).map(
        ([x0, y0, x1, y1]) => `untrusted {\n  panel = ${index}\n  rectangle = ${x0},${x1},${y0},${y1}\n}`,
      ),
    ),
  ]);
  draft.add('maskPickle', 'pixels.mask', (file) => writeFile(file, pickledMask(mask, shape[1], panels)));
}
