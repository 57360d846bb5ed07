import type { Device } from '../../../model/devices.ts';
import { FiducialError } from '../../../model/errors.ts';
import { withoutParallax } from '../../../model/geometry/geometry.ts';
import type { Recipe, Shape } from '../../../model/recipe.ts';
import type { BeamPathSummary } from '../../../model/summaries/beam-path.ts';
import { photonEnergy } from '../../../model/units/photon.ts';
import { nativeDevices } from '../../base/devices.ts';
import { keyOf, Memo } from '../../base/memo.ts';
import { native } from '../../base/native/addon.ts';
import type { BeamPathImages } from '../../base/native/beam-path.ts';
import type { Distortion } from '../../base/native/geometry.ts';
import { runNative } from '../../base/native/run-native.ts';
import { tableFilesOf } from '../../instrument/placement/corner-tables.ts';
import { placementOf } from '../../instrument/placement/placement.ts';
import { beamPathNotices } from './beam-path-notices.ts';
import { geometryFor, type Builder, type BuilderInput, type Built } from './builder.ts';
import { coefficientOf, raysThrough } from './ray-objects.ts';

const leastDetected = 1e-12;

interface BeamPathInput {
  recipe: Pick<Recipe, 'beamPath' | 'geometry'>;
  shape: Shape;
  distortion?: Distortion;
  devices?: Pick<Device, 'id'>[];
}

export async function castBeamPath(
  { recipe, shape, distortion, devices = [{ id: 'cpu' }] }: BeamPathInput,
  { withTransmitted = false } = {},
): Promise<BeamPathImages & { summary: BeamPathSummary }> {
  const { beamPath } = recipe;
  const geometry = geometryFor('The beam path', recipe);
  const placement = placementOf(withoutParallax(geometry), shape, distortion);
  const rays = raysThrough(beamPath.objects, geometry, placement);
  const { objects, transmissions, detectedAtNormal } = rays;
  if (detectedAtNormal < leastDetected) {
    throw new FiducialError(
      'bad-option',
      'The beam path lets no X-rays be detected. Check its thicknesses and their units.',
    );
  }
  const pixels = shape[0] * shape[1];
  const into = {
    transmission: new Float32Array(pixels),
    shadow: new Uint8Array(pixels),
    transmitted: withTransmitted ? new Float32Array(pixels) : undefined,
  };
  const request = { placement, objects, detectedAtNormal, devices: nativeDevices(devices), into };
  const summary = {
    energy: geometry.beam.wavelength && photonEnergy(geometry.beam.wavelength),
    objects: beamPath.objects.map((object, i) => ({
      mu: coefficientOf(object, geometry),
      transmission: transmissions[i] ?? null,
    })),
    detectedAtNormal,
    ...(await runNative(native.castBeamPath, request)),
    notices: beamPathNotices(beamPath.objects, rays, geometry),
  };
  return { ...into, summary };
}

export class BeamPathBuilder implements Builder<'beamPath'> {
  private readonly cast = new Memo<BeamPathImages & { summary: BeamPathSummary }>();

  /** Every device gives the same bits, so a change of device redoes nothing. */
  async build(input: BuilderInput): Promise<Built<'beamPath'> | undefined> {
    const { beamPath, geometry } = input.recipe;
    if (beamPath.objects.length === 0) return undefined;
    const dependencies = [
      keyOf([beamPath, geometry, input.shape], ...tableFilesOf(geometry?.detector)),
      input.distortion,
    ];
    const { transmission, shadow, summary } = await this.cast.get(dependencies, () => castBeamPath(input));
    return {
      effect: { divisor: { values: transmission } },
      extras: { shadow: summary.shadowed > 0 ? shadow : undefined, beamPath: summary },
      notices: summary.notices,
    };
  }
}
