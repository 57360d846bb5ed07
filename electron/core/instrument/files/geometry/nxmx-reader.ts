import { posix } from 'node:path';
import type { Detector, DetectorMask } from '../../../../model/geometry/detector.ts';
import type { Motion } from '../../../../model/geometry/geometry.ts';
import { overlap } from '../../../../model/geometry/layout.ts';
import { cross, lengthOf, scaled, stepped, unit, type Vector } from '../../../../model/geometry/vector.ts';
import { noticesOf, warning, type Notice } from '../../../../model/notice.ts';
import type { Shape } from '../../../../model/recipe.ts';
import { photonWavelength } from '../../../../model/units/photon.ts';
import type { Hdf5File } from '../../../base/native/file-types.ts';
import { groupsOfClass, numberAt, textAttribute } from '../../../frames/formats/hdf5/access.ts';
import { metresIn } from '../../../frames/formats/hdf5/nexus-header.ts';
import { nxmxRejectingBits } from '../../../frames/read-mask.ts';
import { faultIn } from '../faults.ts';
import {
  geometryFromPanels,
  requireFewPanels,
  type Described,
  type DescribedPanel,
  type FramesHint,
  type ReadGeometry,
} from './described.ts';
import { carried, chainFrom, Chains, type Link } from './nexus-chains.ts';
import { readRecord } from './nexus-record.ts';

interface Module {
  panel: DescribedPanel;
  chain: Link[];
  detector: string;
}

function lengthAt(opened: Hdf5File, path: string): number | undefined {
  const [value, scale] = [numberAt(opened, path), metresIn(textAttribute(opened, path, 'units')?.trim() ?? '')];
  return value && scale ? value * scale : undefined;
}

function readModule(opened: Hdf5File, chains: Chains, path: string, file: string): Module {
  const numbers = (name: string): number[] => [...opened.numbers(`${path}/${name}`, 3)];
  const [origin, size] = [numbers('data_origin'), numbers('data_size')];
  const [[top, left], [height, width]] = [origin.slice(-2), size.slice(-2)];
  if (top === undefined || left === undefined || !height || !width) {
    throw faultIn(file, `${path} needs a data_origin and a data_size, each for the rows and the columns`);
  }
  if (numbers('data_stride').some((stride) => stride !== 1))
    throw faultIn(file, `${path} has a data_stride other than 1`);
  const [fast, slow] = [chains.at(`${path}/fast_pixel_direction`), chains.at(`${path}/slow_pixel_direction`)];
  // The slow direction may be said to depend on the fast one, which is a step and turns nothing.
  const stepOf = (link: Link): Vector =>
    carried(chainFrom(link.outer), scaled(link.vector, link.value * link.scale), false);
  const chain = chainFrom(fast.outer);
  const corner = carried(chain, lengthOf(fast.offset) > 0 ? fast.offset : slow.offset, true);
  const box = { top, left, height, width, part: origin.length > 2 ? (origin[0] ?? 0) : 0 };
  const panel = { name: posix.basename(path), ...box, corner, rowStep: stepOf(slow), columnStep: stepOf(fast) };
  return { panel, chain, detector: posix.dirname(path) };
}

/** What DECTRIS's masters and their like get wrong about a detector of one module. */
function repair(opened: Hdf5File, { panel, detector }: Module, shape: Shape | undefined, file: string): Notice[] {
  const notices: Notice[] = [];
  if (shape && shape[0] !== shape[1] && panel.height === shape[1] && panel.width === shape[0]) {
    [panel.height, panel.width] = shape;
    notices.push(
      warning('geometry-read', "its data_size has the columns first, and is read as the frames' shape.", { file }),
    );
  }
  const inPixels = (name: string, step: Vector): number => {
    const path = `${detector}/beam_center_${name}`;
    const metres = lengthAt(opened, path);
    return metres === undefined ? (numberAt(opened, path) ?? 0) : metres / lengthOf(step);
  };
  const [row, column] = [inPixels('y', panel.rowStep), inPixels('x', panel.columnStep)];
  if (panel.corner[0] === 0 && panel.corner[1] === 0 && row !== 0 && column !== 0) {
    panel.corner = stepped(panel.corner, panel.rowStep, -row, panel.columnStep, -column);
    notices.push(
      warning('geometry-read', 'its transformations put the first pixel in the beam, so its beam centre is used.', {
        file,
      }),
    );
  }
  const distance = lengthAt(opened, `${detector}/distance`) ?? lengthAt(opened, `${detector}/detector_distance`) ?? 0;
  const isSquareOn = panel.rowStep[2] === 0 && panel.columnStep[2] === 0;
  if (isSquareOn && distance > 0 && Math.abs(panel.corner[2] / distance + 1) < 1e-3) {
    panel.corner = [panel.corner[0], panel.corner[1], -panel.corner[2]];
    const text =
      'its transformations put the detector before the sample, but its distance puts it behind. The distance is believed.';
    notices.push(warning('geometry-read', text, { file }));
  }
  return notices;
}

/** A transformation with a value for each frame is an arm or a stage, which that value drives. */
function motionsOf(modules: Module[], file: string): Motion[] {
  const moving = new Set(modules.flatMap(({ chain }) => chain.filter(({ varies }) => varies)));
  return [...moving].map((link) => {
    const { path, isRotation, scale, value } = link;
    if (!modules.every(({ chain }) => chain.includes(link))) {
      throw faultIn(
        file,
        `${path} moves only some of the modules from frame to frame, and only a whole detector can move`,
      );
    }
    const outer = chainFrom(link.outer);
    const axis = carried(outer, link.vector, false);
    const pivot = carried(outer, link.offset, true);
    if (isRotation && lengthOf(cross(pivot, axis)) > 1e-7) {
      throw faultIn(file, `${path} turns the detector from frame to frame about an axis that misses the sample`);
    }
    return {
      kind: isRotation ? 'arm' : 'stage',
      value: path,
      axis: unit(axis),
      scale: scale * lengthOf(axis),
      zero: value,
      position: null,
    };
  });
}

/** Modules that depend on one transformation move together, and so do the detectors of an NXdetector_group. */
function groupsOf(opened: Hdf5File, instruments: string[], modules: Module[]): NonNullable<Described['groups']> {
  const panelsOf = (isIn: (module: Module) => boolean): DescribedPanel[] =>
    modules.filter(isIn).map(({ panel }) => panel);
  const ofDetector = (name: string): DescribedPanel[] => panelsOf(({ detector }) => posix.basename(detector) === name);
  const stated = groupsOfClass(opened, instruments, 'NXdetector_group').flatMap((path) => {
    const list = (name: string): (number | string)[] => opened.node(`${path}/${name}`)?.values ?? [];
    const names = list('group_names').flatMap((text) => String(text).split(/\s*,\s*/));
    const [indices, parents] = [list('group_index'), list('group_parent')];
    const membersOf = (at: number, depth: number): DescribedPanel[] => [
      ...ofDetector(names[at] ?? ''),
      ...parents.flatMap((parent, child) =>
        parent === indices[at] && child !== at && depth < 4 ? membersOf(child, depth + 1) : [],
      ),
    ];
    return names.map((name, at) => ({ name, members: [...new Set(membersOf(at, 0))] }));
  });
  const detectors = [...new Set(modules.map(({ detector }) => posix.basename(detector)))];
  const links = [...new Set(modules.flatMap(({ chain }) => chain.toReversed()))];
  return [
    ...detectors.map((name) => ({ name, members: ofDetector(name) })),
    ...stated,
    ...links.map((link) => ({
      name: link.component ?? posix.basename(link.path),
      members: panelsOf(({ chain }) => chain.includes(link)),
    })),
  ];
}

function wavelengthIn(opened: Hdf5File, parents: string[], file: string): [number | null, Notice | false] {
  for (const beam of groupsOfClass(opened, parents, 'NXbeam')) {
    for (const path of [`${beam}/incident_wavelength`, `${beam}/incident_energy`]) {
      const values = opened.numbers(path, 1 << 24).filter((value) => value > 0);
      if (values.length === 0) continue;
      const [mean, units = ''] = [
        values.reduce((a, b) => a + b) / values.length,
        textAttribute(opened, path, 'units')?.trim(),
      ];
      const metres = /^k?ev$/i.test(units)
        ? photonWavelength(mean / (/^k/i.test(units) ? 1 : 1000))
        : mean * (metresIn(units) ?? NaN);
      if (Number.isNaN(metres))
        return [null, warning('geometry-read', `${path} has no known unit, so it is not used.`, { file })];
      const varies = values.some((value) => Math.abs(value / mean - 1) > 1e-4);
      return [metres, varies && warning('geometry-read', `${path} has several values. Their mean is used.`, { file })];
    }
  }
  return [null, false];
}

function sensorIn(opened: Hdf5File, detector: string): Detector['sensor'] {
  const [[named], thickness = 0] = [
    opened.node(`${detector}/sensor_material`)?.values ?? [],
    lengthAt(opened, `${detector}/sensor_thickness`),
  ];
  // NXmx demands a sensor, so one that is not known is written with next to no thickness.
  if (typeof named !== 'string' || named === '' || thickness < 1e-8) return null;
  return { material: /^si(licon)?$/i.test(named) ? 'Si' : named, thickness };
}

/** The frames' own file gives them its mask in any case. */
function maskIn(opened: Hdf5File, detector: string, file: string, frames?: FramesHint): DetectorMask[] {
  const image = { file, dataset: `${detector}/pixel_mask` };
  if (opened.node(image.dataset)?.shape.length !== 2 || frames?.files?.includes(file)) return [];
  return [{ kind: 'image', image, goodBits: 0, badBits: nxmxRejectingBits }];
}

/** Undefined if the file has no NXdetector_module. */
export function readNxmx(opened: Hdf5File, file: string, frames?: FramesHint): ReadGeometry | undefined {
  const record = readRecord(opened, file);
  if (record.geometry) {
    const masks = maskIn(opened, '/entry/instrument/detector', file, frames);
    const detector = { ...record.geometry.detector, ...(masks.length > 0 && { masks }) };
    return { geometry: { ...record.geometry, detector }, notices: record.notices };
  }
  const modulesIn = (entry: string): string[] =>
    groupsOfClass(
      opened,
      groupsOfClass(opened, groupsOfClass(opened, [entry], 'NXinstrument'), 'NXdetector'),
      'NXdetector_module',
    );
  const top = groupsOfClass(opened, ['/'], 'NXentry');
  const entries = [...top, ...groupsOfClass(opened, top, 'NXsubentry')].filter((entry) => modulesIn(entry).length > 0);
  const [entry] = entries;
  if (entry === undefined) return undefined;
  const [instruments, paths] = [groupsOfClass(opened, [entry], 'NXinstrument'), modulesIn(entry)];
  requireFewPanels(paths.length, file);
  const chains = new Chains(opened, file);
  const modules = paths
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((path) => readModule(opened, chains, path, file));
  const detectors = [...new Set(modules.map(({ detector }) => detector))];
  // Detectors whose rectangles overlap have an array each.
  const areApart = modules.some((a) => modules.some((b) => a.detector !== b.detector && overlap(a.panel, b.panel)));
  for (const { panel, detector } of detectors.length > 1 ? modules : []) {
    panel.name = `${posix.basename(detector)} ${panel.name}`;
    if (areApart) panel.part = detectors.indexOf(detector);
  }

  const [first] = modules;
  const maskShape = opened.node(`${first?.detector}/pixel_mask`)?.shape;
  const hasMask = maskShape?.length === 2 && detectors.length === 1 && modules.every(({ panel }) => panel.part === 0);
  const shape = frames?.shape ?? (hasMask ? (maskShape as Shape) : undefined);
  const repairs = first && modules.length === 1 ? repair(opened, first, shape, file) : [];
  const masks = hasMask ? maskIn(opened, first?.detector ?? '', file, frames) : [];
  const [wavelength, doubt] = wavelengthIn(
    opened,
    [...instruments, ...groupsOfClass(opened, [entry], 'NXsample')],
    file,
  );
  const described: Described = {
    ...{ panels: modules.map(({ panel }) => panel), groups: groupsOf(opened, instruments, modules), wavelength, shape },
    ...{ motions: motionsOf(modules, file), detector: { sensor: sensorIn(opened, first?.detector ?? ''), masks } },
  };
  const others =
    entries.length > 1 &&
    warning('geometry-read', `has ${entries.length} entries, of which ${entry} is used.`, { file });
  return { geometry: geometryFromPanels(described, file), notices: noticesOf(record.notices, repairs, doubt, others) };
}
