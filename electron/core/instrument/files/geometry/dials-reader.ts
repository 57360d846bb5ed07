// DIALS's experiment lists. Lengths are in millimetres, and each panel and group is described within its parent.
import { z } from 'zod';
import type { DetectorMask } from '../../../../model/geometry/detector.ts';
import { cross, scaled, stepped, unit, type Vector } from '../../../../model/geometry/vector.ts';
import { note, noticesOf, warning } from '../../../../model/notice.ts';
import { materialsOf } from '../../attenuation.ts';
import { faultIn } from '../faults.ts';
import {
  alongBeam,
  fromImgCif,
  geometryFromPanels,
  requireFewPanels,
  sharedBy,
  sumOf,
  type Described,
  type DescribedPanel,
  type FramesHint,
  type ReadGeometry,
} from './described.ts';
import { requireForm, triple } from './structured.ts';

const count = z.int().nonnegative();
const frameSchema = z.object({ name: z.string().default(''), fast_axis: triple, slow_axis: triple, origin: triple });
type LocalFrame = z.infer<typeof frameSchema>;
type Node = { panel: number } | (LocalFrame & { children: Node[] });
const nodeSchema: z.ZodType<Node> = z.lazy(() =>
  z.union([z.object({ panel: count }), frameSchema.extend({ children: z.array(nodeSchema) })]),
);

const panelSchema = frameSchema.extend({
  image_size: z.tuple([z.int().positive(), z.int().positive()]),
  pixel_size: z.tuple([z.number().positive(), z.number().positive()]),
  raw_image_offset: z.tuple([count, count]).default([0, 0]),
  trusted_range: z.tuple([z.number(), z.number()]).optional(),
  thickness: z.number().default(0),
  material: z.string().default(''),
  gain: z.number().default(1),
  mask: z.array(z.tuple([z.int(), z.int(), z.int(), z.int()])).default([]),
  px_mm_strategy: z.object({ type: z.string() }).optional(),
});
type Panel = z.infer<typeof panelSchema>;

const listSchema = z.object({
  experiment: z.array(z.object({ detector: count.optional(), beam: count.optional() })).min(1),
  beam: z.array(z.object({ direction: triple, wavelength: z.number().optional() })).default([]),
  detector: z.array(z.unknown()).min(1),
  imageset: z.array(z.object({ mask: z.string().nullish(), dx: z.string().nullish() })).default([]),
});
const detectorSchema = z.object({ panels: z.array(panelSchema).min(1), hierarchy: nodeSchema.optional() });

const kind = 'a DIALS experiment list';

interface Frame {
  origin: Vector;
  axes: [Vector, Vector, Vector];
}
const laboratory: Frame = {
  origin: [0, 0, 0],
  axes: [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
};

function within({ origin, axes }: Frame, local: LocalFrame): Frame {
  const turned = ([x, y, z]: Vector): Vector => stepped(scaled(axes[0], x), axes[1], y, axes[2], z);
  const [fast, slow] = [unit(turned(local.fast_axis)), unit(turned(local.slow_axis))];
  return { origin: sumOf([origin, turned(local.origin)]), axes: [fast, slow, unit(cross(fast, slow))] };
}

/** As x0, y0, x1, y1 within the panel, the upper bounds excluded. */
function untrusted({ mask }: Panel, { top, left, height, width, part }: DescribedPanel): DetectorMask[] {
  return mask.flatMap(([x0, y0, x1, y1]) => {
    const [row, column] = [Math.max(y0, 0), Math.max(x0, 0)];
    const size = { height: Math.min(y1, height) - row, width: Math.min(x1, width) - column };
    return size.height > 0 && size.width > 0 ? { kind: 'box', part, top: top + row, left: left + column, ...size } : [];
  });
}

function chosenExperiments(
  { experiment, detector }: z.infer<typeof listSchema>,
  file: string,
  choice?: string,
): typeof experiment {
  const chosen = choice === undefined ? undefined : experiment[Number(choice)];
  if (chosen) return [chosen];
  if (choice === undefined && new Set(detector.map((each) => JSON.stringify(each))).size === 1) return experiment;
  const cause = choice === undefined ? `has ${detector.length} different detectors` : `has no experiment ${choice}`;
  throw faultIn(file, `${cause}. Choose one of the experiments 0 to ${experiment.length - 1}, as in ${file}::0`);
}

export function readDials(json: unknown, file: string, frames?: FramesHint, choice?: string): ReadGeometry {
  const list = requireForm(listSchema, json, file, kind);
  const experiments = chosenExperiments(list, file, choice);
  const beams = experiments.flatMap(({ beam }) => (beam === undefined ? [] : (list.beam[beam] ?? [])));
  const { panels, hierarchy } = requireForm(detectorSchema, list.detector[experiments[0]?.detector ?? 0], file, kind);
  requireFewPanels(panels.length, file);
  // A beam's direction points from the sample to the source.
  const turned = alongBeam(fromImgCif(scaled(beams[0]?.direction ?? [0, 0, 1], -1)));
  const ours = (vector: Vector, millimetres = 1): Vector => scaled(turned(fromImgCif(vector)), millimetres / 1000);
  // DIALS keeps an array for each panel, and not every format says where those lay in the file.
  const areApart = panels.every(({ raw_image_offset: [left, top] }) => left + top === 0);

  const described = new Map<number, DescribedPanel>();
  const groups: NonNullable<Described['groups']> = [];
  const visit = (node: Node, outer: Frame): DescribedPanel[] => {
    if ('children' in node) {
      const members = node.children.flatMap((child) => visit(child, within(outer, node)));
      groups.unshift({ name: node.name.replace(/.*\//, ''), members });
      return members;
    }
    const panel = panels[node.panel];
    if (!panel) throw faultIn(file, `its hierarchy names panel ${node.panel}, which it does not have`);
    const [{ origin, axes }, [left, top], [width, height]] = [
      within(outer, panel),
      panel.raw_image_offset,
      panel.image_size,
    ];
    const own = {
      ...{ name: panel.name.replace(/.*\//, '') || null, top, left, height, width, part: areApart ? node.panel : 0 },
      ...{
        corner: ours(origin),
        rowStep: ours(axes[1], panel.pixel_size[1]),
        columnStep: ours(axes[0], panel.pixel_size[0]),
      },
    };
    described.set(node.panel, own);
    return [own];
  };
  for (const node of hierarchy ? [hierarchy] : panels.map((_, panel) => ({ panel }))) visit(node, laboratory);
  const placed = panels.map((panel, index) => {
    const own = described.get(index);
    if (!own) throw faultIn(file, `its hierarchy leaves panel ${index} out`);
    return { own, masks: untrusted(panel, own) };
  });

  const shared = <Value>(of: (panel: Panel) => Value): Value | undefined => sharedBy(panels.map(of));
  const [material, thickness, gain = 1] = [
    shared((p) => p.material),
    shared((p) => p.thickness),
    shared((p) => p.gain),
  ];
  const sensor = material && thickness && thickness > 1e-5 ? { material, thickness: thickness / 1000 } : null;
  const wavelength = beams[0]?.wavelength ? beams[0].wavelength * 1e-10 : null;
  const hasParallax = sensor !== null && panels.some((panel) => panel.px_mm_strategy?.type.includes('Parallax'));
  const parallax = hasParallax && wavelength !== null && materialsOf('pyfai').includes(sensor.material);
  const most = shared((panel) => panel.trusted_range?.[1]) ?? 0;
  const detector = {
    ...{ sensor, parallax, gain: gain > 0 && gain !== 1 ? gain : null, masks: placed.flatMap(({ masks }) => masks) },
    markers: { dummy: null, saturation: most > 0 && most < 2 ** 31 - 1 ? most : null },
  };
  const all = { panels: placed.map(({ own }) => own), groups, wavelength, shape: frames?.shape, detector };
  const warn = (text: string): ReturnType<typeof warning> => warning('geometry-read', text, { file });
  return {
    geometry: geometryFromPanels(all, file),
    notices: noticesOf(
      parallax &&
        note(
          'geometry-read',
          "corrects for parallax. Fiducial's formula is used, which differs from DIALS's for a thin sensor.",
          { file },
        ),
      hasParallax &&
        !parallax &&
        warn('its parallax correction is not used, for lack of a wavelength or a known sensor.'),
      !sharedBy(beams.map((beam) => JSON.stringify(beam))) &&
        beams.length > 0 &&
        warn("has several beams. The first experiment's is used."),
      list.imageset.some(({ dx }) => dx) && warn('its tables of pixel offsets are not used.'),
      list.imageset.some(({ mask }) => mask) &&
        warning('own-mask-unused', 'names a pickled mask, which is not used. Import that as a mask.', {
          file,
          setting: 'mask',
        }),
    ),
  };
}
