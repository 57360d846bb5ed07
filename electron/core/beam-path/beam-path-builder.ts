import type { BeamPathSummary } from '../../contract/beam-path.ts';
import type { Device } from '../../contract/devices.ts';
import { FiducialError } from '../../contract/errors.ts';
import { photonEnergy } from '../../contract/photon.ts';
import type { Recipe, Shape } from '../../contract/recipe.ts';
import { nativeDevices } from '../devices/devices.ts';
import { placementOf } from '../geometry/placement.ts';
import { beamPathKernels, type BeamPathImages } from '../native/beam-path.ts';
import type { Distortion } from '../native/geometry.ts';
import { runJob } from '../native/run-job.ts';
import { keyOf, Memo } from '../recipe/memo.ts';
import type { PartResult } from '../recipe/part.ts';
import { coefficientOf, raysThrough } from './ray-objects.ts';
import { beamPathWarnings } from './warnings.ts';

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
  const { geometry, beamPath } = recipe;
  if (!geometry) throw new FiducialError('bad-option', 'The beam path needs a geometry. Give a PONI file (--poni).');
  const placement = placementOf({ ...geometry, parallax: false }, shape, distortion);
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
    energy: geometry.wavelength && photonEnergy(geometry.wavelength),
    objects: beamPath.objects.map((object, i) => ({
      mu: coefficientOf(object, geometry),
      transmission: transmissions[i] ?? null,
    })),
    detectedAtNormal,
    ...(await runJob(beamPathKernels.castBeamPath, request)),
    warnings: beamPathWarnings(beamPath.objects, rays, geometry),
  };
  return { ...into, summary };
}

export class BeamPathBuilder {
  private readonly cast = new Memo<BeamPathImages & { summary: BeamPathSummary }>();

  /** Every device gives the same bits, so a change of device redoes nothing. */
  async build(input: BeamPathInput): Promise<PartResult & Partial<BeamPathImages> & { summary?: BeamPathSummary }> {
    const { beamPath, geometry } = input.recipe;
    if (!beamPath.enabled || beamPath.objects.length === 0) return { files: [], warnings: [] };
    const dependencies = [keyOf([beamPath, geometry, input.shape]), input.distortion];
    const { transmission, shadow, summary } = await this.cast.get(dependencies, () => castBeamPath(input));
    return {
      transmission,
      shadow: summary.shadowed > 0 ? shadow : undefined,
      summary,
      files: [],
      warnings: summary.warnings,
    };
  }
}
