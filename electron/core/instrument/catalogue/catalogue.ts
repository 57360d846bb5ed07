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

export function modelsWithShape(rows: number, columns: number): CatalogueModel[] {
  return catalogue.filter(({ shape }) => shape[0] === rows && shape[1] === columns);
}

const plainName = (name: string): string => name.toLowerCase().replace(/cdte|[\s_,-]/g, '');

/** The models that a typed name can mean: one, or one for each binning. */
export function modelsNamed(written: string): CatalogueModel[] {
  return catalogue.filter(({ name, pyfaiNames }) =>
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
