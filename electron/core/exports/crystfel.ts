import type { Geometry } from '../../model/geometry/geometry.ts';
import { scaled, stepped, type Vector } from '../../model/geometry/vector.ts';
import { warning } from '../../model/notice.ts';
import { native } from '../base/native/addon.ts';
import type { Panel } from '../base/native/geometry.ts';
import { flattenMask } from '../correct/painting/compose.ts';
import { photonEnergy } from '../instrument/attenuation.ts';
import { largestFlag } from '../instrument/files/geometry/crystfel-reader.ts';
import { gainOf, largestValid, marksWithNegatives } from './detector-facts.ts';
import { loseMaps } from './losses.ts';
import { decimal, groupTree, mcStas, panelsFor, type ExportedPanel } from './panels.ts';
import type { PlannedExport } from './planned-export.ts';

const [maskName, maskDataset] = ['mask.h5', '/data/data'];

/** CrystFEL ends a value at a semicolon and drops its spaces. */
const fitsInValue = (text: string): boolean => !/[\s;=\p{Cc}]/u.test(text);

function direction(vector: Vector): string {
  const terms = mcStas(vector).map((value, axis) => `${decimal(value).replace(/^(?!-)/, '+')}${'xyz'.charAt(axis)}`);
  return terms.join(' ');
}

const resolution = (pixelWidth: number): number => Number((1 / pixelWidth).toPrecision(14));

/** In radians. It moves no pixel noticeably, and survives twelve decimals. */
const slightLean = 1e-9;

/** cfelpyutils refuses a panel that is exactly parallel to the beam, so such a one is made to lean. */
function readableStep(step: Vector, { normal }: Panel): Vector {
  return Math.abs(normal[2]) < slightLean / 10 ? stepped(step, normal, slightLean * step[2], normal, 0) : step;
}

/** Lengths are in pixel widths, so the slow direction of an oblong pixel is not of length 1. */
function panelLines(panel: Panel, name: string, { detector, pose: { distance } }: Geometry): string[] {
  const { top, left, height, width } = panel;
  const [, pixel2] = panel.pixelSize;
  const [rowStep, columnStep] = [readableStep(panel.rowStep, panel), readableStep(panel.columnStep, panel)];
  const [x, y, z] = mcStas(panel.corner);
  const values = {
    ...{ min_fs: left, max_fs: left + width - 1, min_ss: top, max_ss: top + height - 1 },
    ...(pixel2 !== detector.pixelSize[1] && { res: resolution(pixel2) }),
    fs: direction(scaled(columnStep, 1 / pixel2)),
    ss: direction(scaled(rowStep, 1 / pixel2)),
    ...{ corner_x: decimal(x / pixel2), corner_y: decimal(y / pixel2), coffset: decimal(z - distance) },
  };
  return ['', ...Object.entries(values).map(([key, value]) => `${name}/${key} = ${value}`)];
}

function dataLines({ content: { frames } }: PlannedExport): string[] {
  const known = frames && fitsInValue(frames.dataset) ? frames : undefined;
  return [
    known ? '; Where the frames lay in the files that were calibrated.' : '; Change these to fit your files.',
    `data = ${known?.dataset ?? '/entry/data/data'}`,
    ...[...(known?.leading ?? [null]), 'ss', 'fs'].map((axis, index) => `dim${index} = ${axis ?? '%'}`),
  ];
}

/** The values that are no counts. A mask holds only those pixels that had them in the first frame. */
function flagLines({ content }: PlannedExport): string[] {
  const { dtype, model, recipe, geometry, header } = content;
  // Without frames, an EIGER's depth is open: its marker is the largest value of 32 bits, or of 16.
  const isOpen = dtype === undefined && /eiger/i.test(model?.family ?? '');
  const most = largestValid(content) ?? (isOpen ? largestFlag : undefined);
  const stated = recipe?.dummy.enabled
    ? recipe.dummy.value
    : (geometry?.detector.markers.dummy ?? header?.dummy?.value);
  const dummy = stated ?? (isOpen ? 65535 : NaN);
  return [
    ...(most === undefined ? [] : [`flag_morethan = ${Math.min(most, largestFlag)}`]),
    ...(marksWithNegatives(content) ? ['flag_lessthan = 0'] : []),
    ...(Number.isInteger(dummy) && Math.abs(dummy) <= largestFlag ? [`flag_equal = ${dummy}`] : []),
  ];
}

/** CrystFEL looks for a relative name in the folder where it runs. */
function maskLines(planned: PlannedExport): string[] {
  const path = planned.pathOf(maskName);
  if (!fitsInValue(path)) {
    planned.notices.push(
      warning('receiver', `A .geom file cannot name ${path}, so it says ${maskName}. Run CrystFEL in that folder.`),
    );
  }
  return [
    '',
    `mask0_file = ${fitsInValue(path) ? path : maskName}`,
    `mask0_data = ${maskDataset}`,
    'mask0_goodbits = 0x0',
    'mask0_badbits = 0xFFFF',
  ];
}

/** cfelpyutils and EXtra-geom refuse the newer form, and CrystFEL passes over the older one since 0.11. */
function groupLines(panels: ExportedPanel[]): string[] {
  const groups = groupTree(panels);
  if (groups.length === 0) return [];
  const words = groups.map(({ name }) => name.replace(/\W+/g, '_'));
  const isPlain = new Set(words).size === words.length && !words.some((word) => /^(p\d+|all|collection.*)$/.test(word));
  const nameOf = (index: number): string => (isPlain ? (words[index] ?? '') : `g${index}`);
  const list = (members: ExportedPanel[]): string[] => members.map((panel) => `p${panels.indexOf(panel)}`);
  const within = (group?: string): string =>
    [
      ...groups.flatMap(({ parent }, index) => (parent === group ? nameOf(index) : [])),
      ...list(panels.filter((panel) => panel.groups.at(-1) === group)),
    ].join(',');
  return [
    '',
    ...groups.map(({ members }, index) => `rigid_group_${nameOf(index)} = ${list(members).join(',')}`),
    '; For CrystFEL 0.11 and later, take the semicolons off these lines.',
    ...groups.map(({ name }, index) => `;group_${nameOf(index)} = ${within(name)}`).reverse(),
    `;group_all = ${within()}`,
  ];
}

export function planCrystfel(planned: PlannedExport): void {
  const geometry = planned.requireGeometry();
  const { mask, shape } = planned.content;
  const panels = panelsFor(planned, geometry, 'modules', ['parallax']);
  loseMaps(planned, 'dark', 'flat');
  if (panels.some(({ pixelSize }) => Math.abs(pixelSize[0] / pixelSize[1] - 1) > 0.01)) {
    planned.notices.push(
      warning(
        'receiver',
        "The pixels are not square. The file says so, but some of CrystFEL's methods assume they are.",
      ),
    );
  }

  const lines = [
    `; ${planned.credit}`,
    ...planned.comments(';'),
    // Bare numbers are eV and metres to CrystFEL, and the only form that cfelpyutils and EXtra-geom read.
    '; The energy is in eV and clen in metres.',
    ...(geometry.beam.wavelength === null
      ? []
      : [`photon_energy = ${decimal(1000 * photonEnergy(geometry.beam.wavelength))}`]),
    `clen = ${decimal(geometry.pose.distance)}`,
    `res = ${resolution(geometry.detector.pixelSize[1])}`,
    `adu_per_photon = ${decimal(gainOf(planned.content))}`,
    ...flagLines(planned),
    '',
    ...dataLines(planned),
    ...(mask ? maskLines(planned) : []),
    ...panels.flatMap((panel, index) => panelLines(panel, `p${index}`, geometry)),
    ...groupLines(panels),
  ];
  planned.addText('geometry', 'geometry.geom', () => lines);
  if (!mask) return;
  planned.add('mask', maskName, (file) => {
    const data = new Uint16Array(flattenMask(mask));
    native.writeHdf5({
      file,
      datasets: [{ path: maskDataset, dtype: 'uint16', shape, data, compress: true }],
      attributes: [],
    });
  });
}
