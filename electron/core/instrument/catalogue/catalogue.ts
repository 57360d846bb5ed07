import modular from '../../../../resources/detectors.json' with { type: 'json' };
import singleSensor from '../../../../resources/single-sensor-detectors.json' with { type: 'json' };
import type { Shape } from '../../../model/recipe.ts';

export interface DetectorModel {
  name: string;
  family: string;
  /** Matches the family's name in a header. */
  headerPattern: RegExp;
  /** The names in a PONI file that mean this very shape and pixel size. */
  pyfaiNames: string[];
  /** Absent for a custom detector that was given none. */
  pixelSize?: number;
  shape: Shape;
  module: Shape;
  gap: Shape;
  /** Where a module's chips meet, in larger pixels or in those that they were spread over. Rows, then columns. */
  chips?: { firstJoint: number[]; jointWidth: number; pitch: number[] };
}
export type CatalogueModel = DetectorModel & { pixelSize: number };

const modularModels = modular.flatMap(({ models, headerPattern, module, gap, ...shared }) =>
  models.map(({ shape, ...names }): CatalogueModel => ({
    ...shared,
    ...names,
    headerPattern: new RegExp(headerPattern, 'i'),
    shape: shape as Shape,
    module: module as Shape,
    gap: gap as Shape,
  })),
);

/** Each binning is a model of its own. pyFAI's names for these leave the binning open. */
const singleSensorModels = singleSensor.flatMap(({ family, models }) =>
  models.flatMap(({ name, headerPattern, shape: full, pixelSize, binnings }) =>
    binnings.map((binning): CatalogueModel => {
      const shape = full.map((length) => length / binning) as Shape;
      return {
        name: binning > 1 ? `${name}, binned ${binning}x${binning}` : name,
        family,
        headerPattern: new RegExp(headerPattern, 'i'),
        pyfaiNames: [],
        pixelSize: pixelSize * binning,
        shape,
        module: shape,
        gap: [0, 0],
      };
    }),
  ),
);

export const catalogue: CatalogueModel[] = [...modularModels, ...singleSensorModels];

const swapped = <T>([first, second]: T[]): [T, T] => [second, first] as [T, T];

/** Acquisition programs may turn the frames by 90°. Gaps lie alike from either end, so flips make no difference. */
const turnedModels = modularModels
  .filter(({ shape, module }) => shape.join() !== module.join())
  .map(({ name, shape, module, gap, chips, ...shared }): CatalogueModel => ({
    ...shared,
    ...{ name: `${name}, turned`, pyfaiNames: [], shape: swapped(shape), module: swapped(module), gap: swapped(gap) },
    chips: chips && { ...chips, firstJoint: swapped(chips.firstJoint), pitch: swapped(chips.pitch) },
  }));

export function modelsWithShape(rows: number, columns: number): CatalogueModel[] {
  const fits = ({ shape }: CatalogueModel): boolean => shape[0] === rows && shape[1] === columns;
  const upright = catalogue.filter(fits);
  return upright.length > 0 ? upright : turnedModels.filter(fits);
}

const plainName = (name: string): string => name.toLowerCase().replace(/cdte|[\s_,-]/g, '');

/** The models that a typed name can mean: one, or one for each binning or turn. */
export function modelsNamed(written: string): CatalogueModel[] {
  return [...catalogue, ...turnedModels].filter(({ name, pyfaiNames }) =>
    [name, name.replace(/,.*/, ''), ...pyfaiNames].map(plainName).includes(plainName(written)),
  );
}

/** pyFAI takes its detectors' names in any case, with or without spaces, and with CdTe in several places. */
export function modelNamedByPyfai(written: string): (CatalogueModel & { pyfaiName: string }) | undefined {
  const plain = (name: string): string => plainName(name) + (/cdte/i.test(name) ? 'cdte' : '');
  for (const model of catalogue) {
    const pyfaiName = model.pyfaiNames.find((name) => plain(name) === plain(written));
    if (pyfaiName) return { ...model, pyfaiName };
  }
  return undefined;
}
