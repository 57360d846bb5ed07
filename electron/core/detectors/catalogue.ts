import families from '../../../resources/detectors.json' with { type: 'json' };
import type { Shape } from '../../contract/recipe.ts';
import type { Header } from '../../contract/series.ts';

export interface DetectorModel {
  name: string;
  /** Matches the family's name in a header. */
  headerPattern: RegExp;
  pyfaiNames: string[];
  pixelSize: number;
  shape: Shape;
  module: Shape;
  gap: Shape;
}

export const catalogue: DetectorModel[] = families.flatMap(({ headerPattern, pixelSize, module, gap, models }) =>
  models.map(({ name, shape, pyfaiNames }) => ({
    name,
    headerPattern: new RegExp(headerPattern, 'i'),
    pyfaiNames,
    pixelSize,
    shape: shape as Shape,
    module: module as Shape,
    gap: gap as Shape,
  })),
);

export function modelWithShape(rows: number, columns: number): DetectorModel | undefined {
  return catalogue.find(({ shape }) => shape[0] === rows && shape[1] === columns);
}

/** pyFAI takes its detectors' names in any case, with or without spaces, and with CdTe in several places. */
export function modelNamedByPyfai(written: string): (DetectorModel & { pyfaiName: string }) | undefined {
  const plain = (name: string): string =>
    name.toLowerCase().replace(/cdte|[\s_-]/g, '') + (/cdte/i.test(name) ? 'cdte' : '');
  for (const model of catalogue) {
    const pyfaiName = model.pyfaiNames.find((name) => plain(name) === plain(written));
    if (pyfaiName) return { ...model, pyfaiName };
  }
  return undefined;
}

/** pyFAI's detectors that are curved, hexagonal, have larger pixels at chip edges, or come from a file. */
export function hasIrregularPixels(pyfaiName: string): boolean {
  return /pixirad|xpad|cirpad|aarhus|rapid|^d5$|^jungfrau([ _]?(500k|8m|16m.*))?$|nexus|\.(h5|hdf5|nxs)$/i.test(
    pyfaiName,
  );
}

/** Such detectors give negative values as data, where counting ones use them as markers. */
export function namesIntegratingDetector({ detector, detectorType }: Header): boolean {
  const integrating =
    /integrating|jungfrau|m(o|oe|ö)nch|gotthard|agipd|epix|cspad|\blpd\b|dssc|citius|ccd|rayonix|perkin|varex|dexela/i;
  return integrating.test(`${detector?.value ?? ''} ${detectorType?.value ?? ''}`);
}
