// What a CrystFEL geometry file says is bad: regions, panels' edges, whole panels and images of flags.
import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { DetectorMask } from '../../../../model/geometry/detector.ts';
import type { Vector } from '../../../../model/geometry/vector.ts';
import { warning, type Notice } from '../../../../model/notice.ts';
import { withHdf5 } from '../../../frames/formats/hdf5/access.ts';
import type { Section } from './crystfel-lines.ts';
import { edgeMasks, type DescribedPanel, type FramesHint } from './described.ts';

export type Panels = Map<Section, DescribedPanel>;

const masksOfPanel = 8;

function inArray(region: Section, panels: Panels): DetectorMask[] {
  const [top, left] = [region.index('min_ss'), region.index('min_fs')];
  const box = { top, left, height: region.index('max_ss') - top + 1, width: region.index('max_fs') - left + 1 };
  if (box.height < 1 || box.width < 1)
    throw region.refuse('max_fs', `the region “${region.name}” ends before it begins`);
  const named = region.text('panel');
  const meant = [...panels.values()].filter(({ name }) => named === undefined || name === named);
  if (meant.length === 0)
    throw region.refuse('panel', `“${region.name}” lies on the panel “${named}”, which is not described`);
  return meant.flatMap((panel) => {
    const [first, start] = [Math.max(top, panel.top), Math.max(left, panel.left)];
    const height = Math.min(top + box.height, panel.top + panel.height) - first;
    const width = Math.min(left + box.width, panel.left + panel.width) - start;
    return height > 0 && width > 0 ? { kind: 'box', part: panel.part, top: first, left: start, height, width } : [];
  });
}

/** A rectangle of the laboratory, in pixels about the beam. It holds the pixels whose first corner lies in it. */
function inLaboratory(region: Section, section: Section, panel: DescribedPanel): DetectorMask[] {
  const [fast, slow]: [Vector, Vector] = [section.direction('fs'), section.direction('ss')];
  const bounds = (['x', 'y'] as const).map((name, axis) => ({
    ...{ low: region.number(`min_${name}`), high: region.number(`max_${name}`) },
    ...{ corner: section.number(`corner_${name}`), along: fast[axis] ?? 0, down: slow[axis] ?? 0 },
  }));
  const boxes: Extract<DetectorMask, { kind: 'box' }>[] = [];
  for (let row = 0; row < panel.height; row++) {
    let [first, last] = [0, panel.width - 1];
    for (const { low, high, corner, along, down } of bounds) {
      const start = corner + row * down;
      const ends = [(low - start) / along, (high - start) / along];
      if (along === 0 && (start < low || start > high)) last = -1;
      if (along === 0) continue;
      [first, last] = [Math.max(first, Math.ceil(Math.min(...ends))), Math.min(last, Math.floor(Math.max(...ends)))];
    }
    if (last < first) continue;
    const [box, above] = [{ top: panel.top + row, left: panel.left + first, width: last - first + 1 }, boxes.at(-1)];
    if (above?.left === box.left && above.width === box.width && above.top + above.height === box.top) above.height++;
    else boxes.push({ kind: 'box', part: panel.part, height: 1, ...box });
  }
  return boxes;
}

function ofPanel(section: Section, panel: DescribedPanel): DetectorMask[] {
  const isUnused = /^(true|[1-9])/i.test(section.text('no_index') ?? '');
  const edge = section.entries.has('mask_edge_pixels') ? section.index('mask_edge_pixels') : 0;
  return isUnused ? edgeMasks(panel, panel.height, 0).slice(0, 1) : edgeMasks(panel, edge, edge);
}

/** CrystFEL looks where it runs, which is mostly where the geometry's file is. */
function maskFile(named: string, file: string): string | undefined {
  return [resolve(dirname(file), named), resolve(named), resolve(dirname(file), basename(named))].find(existsSync);
}

function images(panels: Panels, file: string, frames: FramesHint | undefined, notices: Notice[]): DetectorMask[] {
  const users = new Map<string, { section: Section; prefix: string; panels: DescribedPanel[] }>();
  for (const [section, panel] of panels) {
    for (let index = 0; index < masksOfPanel; index++) {
      const prefix = `mask${index}_`;
      if (!section.entries.has(`${prefix}data`)) continue;
      const key = JSON.stringify(['file', 'data', 'goodbits', 'badbits'].map((name) => section.text(prefix + name)));
      const user = users.get(key) ?? { section, prefix, panels: [] };
      user.panels.push(panel);
      users.set(key, user);
    }
  }
  const hasParts = [...panels.values()].some(({ part }) => part > 0);
  return [...users.values()].flatMap(({ section, prefix, panels: own }): DetectorMask[] => {
    const [dataset, named] = [section.required(`${prefix}data`), section.text(`${prefix}file`)];
    const unused = (cause: string): [] => {
      const text = `its mask ${named ? `${named}::` : ''}${dataset} is not used, since ${cause}.`;
      notices.push(warning('own-mask-unused', text, { file, setting: 'mask' }));
      return [];
    };
    const candidates = named === undefined ? (frames?.files ?? []) : [maskFile(named, file) ?? []].flat();
    const [found] = candidates;
    const shape = found === undefined ? undefined : withHdf5(found, (opened) => opened.node(dataset)?.shape);
    if (found === undefined || !shape) return unused('it is not there');
    if (hasParts) return unused('its panels lie in several arrays');
    if (shape.slice(0, -2).some((size) => size > 1)) return unused('it differs from frame to frame');
    if (candidates.length > 1) {
      notices.push(
        warning('own-mask-unused', `the mask ${dataset} of ${basename(found)} is used for all frames.`, { file }),
      );
    }
    const bits = (name: string): number => (section.optionalNumber(prefix + name) ?? 0) >>> 0;
    const boxes = own.map(({ top, left, height, width }) => ({ top, left, height, width }));
    const image = {
      kind: 'image',
      image: { file: found, dataset },
      goodBits: bits('goodbits'),
      badBits: bits('badbits'),
    } as const;
    return [own.length === panels.size ? image : { ...image, boxes }];
  });
}

export function crystfelMasks(
  regions: Section[],
  panels: Panels,
  file: string,
  frames: FramesHint | undefined,
): { masks: DetectorMask[]; notices: Notice[] } {
  const notices: Notice[] = [];
  const masks = [
    ...regions.flatMap((region) =>
      [...region.entries.keys()].some((key) => /_[xy]$/.test(key))
        ? [...panels].flatMap(([section, panel]) => inLaboratory(region, section, panel))
        : inArray(region, panels),
    ),
    ...[...panels].flatMap(([section, panel]) => ofPanel(section, panel)),
    ...images(panels, file, frames, notices),
  ];
  return { masks, notices };
}
