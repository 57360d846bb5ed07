import type { Geometry } from '../../contract/recipe.ts';
import { photonEnergy } from '../beam-path/attenuation.ts';
import { scaled } from '../geometry/vector.ts';
import { flattenMask } from '../masks/compose.ts';
import type { Panel, Vector } from '../native/geometry.ts';
import { native } from '../native/module.ts';
import type { Draft } from './draft.ts';
import { loseFeatures, loseMaps } from './losses.ts';
import { decimal, mcStas, panelsFor } from './panels.ts';

const [maskName, maskDataset] = ['mask.h5', '/data/data'];

/** CrystFEL ends a value at a semicolon and drops its spaces. */
const fitsInValue = (text: string): boolean => !/[\s;=\p{Cc}]/u.test(text);

function direction(vector: Vector): string {
  const terms = mcStas(vector).map((value, axis) => `${decimal(value).replace(/^(?!-)/, '+')}${'xyz'.charAt(axis)}`);
  return terms.join(' ');
}

/** Lengths are in pixel widths, so the slow direction of an oblong pixel is not of length 1. */
function panelLines(panel: Panel, name: string, { pixel2, distance }: Geometry): string[] {
  const { top, left, height, width } = panel;
  const [x, y, z] = mcStas(panel.corner);
  const values = {
    ...{ min_fs: left, max_fs: left + width - 1, min_ss: top, max_ss: top + height - 1 },
    fs: direction(scaled(panel.columnStep, 1 / pixel2)),
    ss: direction(scaled(panel.rowStep, 1 / pixel2)),
    ...{ corner_x: decimal(x / pixel2), corner_y: decimal(y / pixel2), coffset: decimal(z - distance) },
  };
  return ['', ...Object.entries(values).map(([key, value]) => `${name}/${key} = ${value}`)];
}

function dataLines({ calibration: { frames } }: Draft): string[] {
  const known = frames && fitsInValue(frames.dataset) ? frames : undefined;
  return [
    known ? '; Where the frames lay in the files that were calibrated.' : '; Change these to fit your files.',
    `data = ${known?.dataset ?? '/entry/data/data'}`,
    ...(known?.isStack === false ? ['ss', 'fs'] : ['%', 'ss', 'fs']).map((axis, index) => `dim${index} = ${axis}`),
  ];
}

/** CrystFEL looks for a relative name in the folder where it runs. */
function maskLines(draft: Draft): string[] {
  const path = draft.pathOf(maskName);
  if (!fitsInValue(path)) {
    draft.warnings.push(`A .geom file cannot name ${path}, so it says ${maskName}. Run CrystFEL in that folder.`);
  }
  return [
    '',
    `mask0_file = ${fitsInValue(path) ? path : maskName}`,
    `mask0_data = ${maskDataset}`,
    'mask0_goodbits = 0x0',
    'mask0_badbits = 0xFFFF',
  ];
}

export function draftCrystfel(draft: Draft): void {
  const geometry = draft.requireGeometry();
  const { mask, shape, recipe } = draft.calibration;
  const panels = panelsFor(draft, geometry, 'modules');
  loseFeatures(draft, geometry, 'parallax');
  loseMaps(draft, 'dark', 'flat');
  if (geometry.pixel1 !== geometry.pixel2) {
    draft.warnings.push("The pixels are not square. The file says so, but some of CrystFEL's methods assume they are.");
  }

  const lines = [
    `; ${draft.credit}`,
    // Bare numbers are eV and metres to CrystFEL, and the only form that cfelpyutils and EXtra-geom read.
    '; The energy is in eV and clen in metres.',
    ...(geometry.wavelength === null ? [] : [`photon_energy = ${decimal(1000 * photonEnergy(geometry.wavelength))}`]),
    `clen = ${decimal(geometry.distance)}`,
    `res = ${Number((1 / geometry.pixel2).toPrecision(14))}`,
    `adu_per_photon = ${decimal((recipe?.noise.gain ?? 0) || 1)}`,
    '',
    ...dataLines(draft),
    ...(mask ? maskLines(draft) : []),
    ...panels.flatMap((panel, index) => panelLines(panel, `p${index}`, geometry)),
  ];
  draft.addText('geometry', 'geometry.geom', () => lines);
  if (!mask) return;
  draft.add('mask', maskName, (file) => {
    const data = new Uint16Array(flattenMask(mask));
    native.writeHdf5({
      file,
      datasets: [{ path: maskDataset, dtype: 'uint16', shape, data, compress: true }],
      attributes: [],
    });
  });
}
