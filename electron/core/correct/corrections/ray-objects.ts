import { FiducialError } from '../../../model/errors.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import type { BeamObject } from '../../../model/recipe/warp.ts';
import { photonEnergy } from '../../../model/units/photon.ts';
import type { RayObject } from '../../base/native/beam-path.ts';
import type { Placement } from '../../base/native/geometry.ts';
import { attenuationCoefficient, materialsOf } from '../../instrument/attenuation.ts';
import { panelsOf } from '../../instrument/placement/placement.ts';
import { surfaceAt } from '../../instrument/placement/positions.ts';
import { facetOf, isShaped, pointsOver } from '../../instrument/placement/shaped-panels.ts';
import { dot, type Vector } from '../../../model/geometry/vector.ts';

const beam: Vector = [0, 0, 1];
/** In metres: beyond every pixel. */
const endless = 1e6;

/** In 1/m. A beamstop is opaque. */
export function coefficientOf(object: BeamObject, { beam: { wavelength }, source }: Geometry): number | null {
  if (object.kind === 'beamstop') return null;
  if (object.mu !== null) return object.mu;
  if (wavelength === null) {
    throw new FiducialError('bad-option', `${source}: has no wavelength, which the table of ${object.material} needs.`);
  }
  const isIn = (table: 'elam' | 'pyfai'): boolean =>
    materialsOf(table).some((name) => name.toLowerCase() === object.material.toLowerCase());
  const takesPyfais = object.kind === 'sensor' && (object.table === 'pyfai' || (!isIn('elam') && isIn('pyfai')));
  return attenuationCoefficient(object.material, photonEnergy(wavelength), takesPyfais ? 'pyfai' : 'elam');
}

function rayObjectOf(object: BeamObject, geometry: Geometry): RayObject {
  const mu = coefficientOf(object, geometry) ?? 0;
  switch (object.kind) {
    case 'gas': {
      const { from, to } = object;
      if (to !== null && to <= from) {
        throw new FiducialError(
          'bad-option',
          `The ${object.material} of the beam path has to end further away than it begins.`,
        );
      }
      return {
        kind: from === 0 ? 'gasAtSample' : 'slab',
        normal: beam,
        distance: from,
        thickness: to === null ? endless : to - from,
        mu,
      };
    }
    case 'window': {
      const { tilt, azimuth, thickness, distance } = object;
      if (object.onDetector) return { kind: 'slab', distance: 0, thickness, mu };
      const normal: Vector = [Math.sin(tilt) * Math.sin(azimuth), Math.sin(tilt) * Math.cos(azimuth), Math.cos(tilt)];
      return { kind: 'slab', normal, distance: distance * Math.cos(tilt), thickness, mu };
    }
    case 'beamstop': {
      const { diameter, distance, up, across, armAzimuth, armWidth } = object;
      const stop: RayObject['stop'] = { centre: [up, across], radius: diameter / 2, armAzimuth, armWidth };
      return { kind: 'beamstop', normal: beam, distance, thickness: 0, mu, stop };
    }
    case 'sensor':
      return { kind: 'sensor', distance: 0, thickness: object.thickness, mu };
  }
}

export interface Rays {
  /** Front to back. */
  objects: RayObject[];
  /** For each of the recipe's objects, the share that passes it at normal incidence. Null if no pixel lies behind it. */
  transmissions: (number | null)[];
  detectedAtNormal: number;
}

/** What a ray meets before the sensor, the sensor, and what it meets after. Without a sensor, all is detected. */
export function raysThrough(objects: BeamObject[], geometry: Geometry, placement: Placement): Rays {
  const corners = panelsOf(placement)
    .flatMap((panel) =>
      pointsOver(panel, isShaped(panel) ? 4096 : 0).map((point) => ({
        panel: facetOf(panel, point),
        position: surfaceAt(panel, point),
      })),
    )
    .filter(({ position }) => !Number.isNaN(position[0]));
  const all = objects.map((object) => rayObjectOf(object, geometry));
  const depthsOf = ({ normal, distance }: RayObject): number[] =>
    corners.map(({ position, panel }) => dot(position, normal ?? panel.normal) - distance);

  const transmissions = all.map((object) => {
    const { kind, thickness, distance, mu } = object;
    const deepest = depthsOf(object).reduce((a, b) => Math.max(a, b), -Infinity);
    if (deepest <= 0 && kind !== 'gasAtSample') return null;
    // Gas that reaches the pixels is as thick as the detector is far.
    const reachesPixels = kind !== 'sensor' && thickness > deepest;
    return Math.exp(
      -mu * (reachesPixels ? Math.min(thickness, Math.max(placement.distance - distance, 0)) : thickness),
    );
  });
  const detectedAtNormal = transmissions.reduce<number>(
    (share, passed, i) => share * (all[i]?.kind === 'sensor' ? 1 - (passed ?? 0) : (passed ?? 1)),
    1,
  );

  const passive = all.filter(({ kind }) => kind !== 'sensor').sort((a, b) => a.distance - b.distance);
  const perfect: RayObject = { kind: 'sensor', distance: 0, thickness: 1, mu: endless };
  const behind = passive.filter(
    (object) => object.thickness < endless && depthsOf(object).some((depth) => depth < object.thickness),
  );
  return {
    objects: [
      ...passive,
      all.find(({ kind }) => kind === 'sensor') ?? perfect,
      ...behind.map((object) => ({ ...object, isBehindSensor: true })),
    ],
    transmissions,
    detectedAtNormal,
  };
}
