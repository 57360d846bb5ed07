import type { Geometry } from '../../electron/contract/recipe.ts';
import { withoutFit, type Calibration } from '../../electron/contract/recipe/geometry.ts';
import { api } from '../bridge/api.ts';
import { Latest } from '../bridge/latest.svelte.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { jobs } from '../workspace/jobs.svelte.ts';
import { workspace, type Work } from '../workspace/workspace.svelte.ts';

/** A value that a calibration will use, and whether only the header vouches for it. */
export interface Given {
  value: number | undefined;
  isFromHeader: boolean;
}

function given(set: number | null | undefined, inHeader: number | undefined): Given {
  return { value: set ?? inHeader, isFromHeader: !set && inHeader !== undefined };
}

export const wavelengthOf = ({ recipe, series }: Work): Given =>
  given(recipe.geometry?.wavelength ?? recipe.calibration.wavelength, series.header.wavelength?.value);

export function pixelSizeOf({ recipe: { geometry, calibration }, series: { header } }: Work, axis: 0 | 1): Given {
  const set = geometry ? [geometry.pixel1, geometry.pixel2] : calibration.pixelSize;
  return given(set?.[axis], [header.pixelHeight, header.pixelWidth][axis]?.value);
}

/** The Geometry step's actions, and the rings that it shows. */
class Calibrator {
  readonly rings = new Latest(api.measureRings);
  private refused = $state.raw<{ series: unknown; text: string }>();

  /** Why the last calibration of this series gave nothing. */
  readonly refusal = $derived(this.refused && this.refused.series === workspace.series ? this.refused.text : undefined);
  readonly evidence = $derived(this.rings.answer?.result);

  /** With `values`, also changes the geometry, whose evidence then no longer holds. */
  edit(change: Partial<Calibration>, control = '', values?: Partial<Geometry>): void {
    if (!workspace.work) return;
    const { calibration, geometry } = workspace.work.recipe;
    const edited = geometry && values ? withoutFit({ ...geometry, ...values }) : geometry;
    workspace.edit({ calibration: { ...calibration, ...change }, geometry: edited }, control);
  }

  /** The geometry in use gives the locked values. It and the result are one step of undo. */
  async run(acceptDoubts = false): Promise<void> {
    if (!workspace.work) return;
    const { recipe, series } = workspace.work;
    const start = recipe.geometry && withoutFit(recipe.geometry);
    const shown: Partial<Calibration> | null = start && {
      wavelength: start.wavelength ?? recipe.calibration.wavelength,
      pixelSize: [start.pixel1, start.pixel2],
      orientation: start.orientation,
    };
    const basis = { ...shown, start, acceptDoubts };
    const request = { recipe: { ...recipe, calibration: { ...recipe.calibration, ...basis } }, device: compute.device };
    this.refused = undefined;
    const answer = await jobs.run('Calibrating', 'calibrate', request);
    if (!answer || workspace.series !== series) return;
    if ('refusal' in answer)
      this.refused = { series, text: answer.refusal.replace(/^.*?: no trustworthy/, 'No trustworthy') };
    else workspace.edit({ calibration: request.recipe.calibration, geometry: answer.geometry });
  }
}

export const calibrator = new Calibrator();
