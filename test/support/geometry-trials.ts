// Small steps that the tests of geometry files share.
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { planExport, writeExport } from '../../electron/core/exports/export.ts';
import { imageFile, poniG } from './fixtures.ts';
import { crystfelText, readText } from './geometry-files.ts';
import { scratch } from './paths.ts';
import { recipeFrom } from './series.ts';

export const geom = (change = (text) => text, ...rest) => readText('d.geom', change(crystfelText), ...rest);

export const recipeOf = (files, geometry) => ({ ...recipeFrom({ series: { files } }), geometry });

export const exported = (content, format, settings = { mirror: false }) =>
  writeExport(planExport(content, { format, ...(format !== 'pyfai' && settings) }, scratch()), {});

export const jungfrau = (config = '{"orientation": 3}') =>
  readText('j.poni', poniG({ Detector: 'Jungfrau', Detector_config: config })).geometry;

export async function maskedBy(geometry, shape, frames = imageFile('uint16', shape, () => 1)) {
  const { mask } = (await new Preparer().prepare(recipeOf([frames], geometry))).maps;
  return [...mask.keys()].filter((at) => mask[at]).map((at) => [Math.floor(at / shape[1]), at % shape[1]]);
}
