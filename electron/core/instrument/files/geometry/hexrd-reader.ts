// HEXRD's instrument files. Lengths are in millimetres, and a panel is placed by its middle, with its first row on top.
import { parseDocument } from 'yaml';
import { z } from 'zod';
import type { DetectorMask } from '../../../../model/geometry/detector.ts';
import { turnedAbout } from '../../../../model/geometry/motions.ts';
import { cross, dot, lengthOf, scaled, stepped, unit, type Vector } from '../../../../model/geometry/vector.ts';
import { conflict, noticesOf, warning } from '../../../../model/notice.ts';
import { photonWavelength } from '../../../../model/units/photon.ts';
import { faultAt, faultIn } from '../faults.ts';
import { namedFile } from '../named-file.ts';
import {
  alongBeam,
  edgeMasks,
  fromImgCif,
  geometryFromPanels,
  type DescribedPanel,
  type FramesHint,
  type ReadGeometry,
} from './described.ts';
import { requireForm, triple } from './structured.ts';

const beamSchema = z.object({
  energy: z.number().positive().nullable(),
  vector: z.object({ azimuth: z.number(), polar_angle: z.number() }).default({ azimuth: 90, polar_angle: 90 }),
});

const panelSchema = z.object({
  pixels: z.object({
    rows: z.int().positive(),
    columns: z.int().positive(),
    size: z.tuple([z.number().positive(), z.number().positive()]),
    roi: z.tuple([z.int().nonnegative(), z.int().nonnegative()]).nullish(),
  }),
  transform: z.object({ tilt: triple, translation: triple }),
  group: z.coerce.string().nullish(),
  detector_type: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['planar', 'cylindrical']))
    .default('planar'),
  radius: z.number().positive().nullish(),
  buffer: z.unknown().optional(),
  distortion: z.object({ function_name: z.string(), parameters: z.array(z.number()) }).nullish(),
});
type Panel = z.infer<typeof panelSchema>;

const instrumentSchema = z.object({
  beam: beamSchema,
  detectors: z.record(z.string(), panelSchema),
  // HEXRD needs this and writes it last, so a file without it has been cut short.
  oscillation_stage: z.object({ translation: triple }),
});

const marginsSchema = z.union([
  z.number().transform((size) => [size, size] as const),
  z.tuple([z.number(), z.number()]),
]);
const includedSchema = z.object({ include: z.string() });
const mostBytes = 4 << 20;

export const looksLikeHexrd = (text: string): boolean => /^\s*["']?detectors["']?\s*:/m.test(text);

export function parseYaml(text: string, file: string): unknown {
  if (text.length > mostBytes) throw faultIn(file, 'is too large to be a HEXRD instrument file');
  const document = parseDocument(text, {
    merge: true,
    customTags: [{ tag: '!include', resolve: (include: string) => ({ include }) }],
  });
  const [error] = document.errors;
  if (error)
    throw faultAt(file, error.linePos?.[0].line ?? 1, `is not YAML (${error.message.replace(/ at line .*/s, '')})`);
  try {
    return document.toJS({ maxAliasCount: 10_000 });
  } catch (cause) {
    throw faultIn(file, `is not YAML (${cause instanceof Error ? cause.message : ''})`);
  }
}

/** A panel with a region shares the image of its group. Any other has an image of its own. */
const imageOf = ([name, { pixels, group }]: [string, Panel]): string => (pixels.roi ? (group ?? '') : name);

/** The outer corner of the first pixel, and the steps from there. */
function place(name: string, panel: Panel, sample: Vector, file: string): [Vector, Vector, Vector] {
  const {
    pixels: { rows, columns, size },
    transform: { tilt, translation },
    radius,
    detector_type: type,
  } = panel;
  // The tilt is a turn about its own direction, by its length.
  const turned = (axis: Vector): Vector => (lengthOf(tilt) > 0 ? turnedAbout(unit(tilt), lengthOf(tilt), axis) : axis);
  const [x, y] = [turned([1, 0, 0]), turned([0, 1, 0])];
  const top = stepped(translation, sample, -1, y, (rows * size[0]) / 2);
  const half = (columns * size[1]) / 2;
  if (type === 'planar') return [stepped(top, x, -half, x, 0), scaled(y, -size[0]), scaled(x, size[1])];
  if (!radius) throw faultIn(file, `the cylindrical panel “${name}” has no radius`);
  const [inward, sine, cosine] = [cross(x, y), Math.sin(half / radius), Math.cos(half / radius)];
  const corner = stepped(top, x, -radius * sine, inward, radius * (1 - cosine));
  if (dot(corner, stepped(scaled(x, sine), inward, cosine, x, 0)) > 0) {
    throw faultIn(file, `the cylindrical panel “${name}” bends away from the sample`);
  }
  return [corner, scaled(y, -size[0]), stepped(scaled(x, size[1] * cosine), inward, -size[1] * sine, x, 0)];
}

/** A buffer is a panel's margins, or a NumPy file of its valid pixels. Undefined for any other. */
function masksOf({ buffer, pixels: { size } }: Panel, own: DescribedPanel, file: string): DetectorMask[] | undefined {
  const { include } = includedSchema.safeParse(buffer).data ?? {};
  if (include === undefined) {
    const margins = marginsSchema.safeParse(buffer ?? 0).data;
    return margins && edgeMasks(own, Math.round(margins[1] / size[0]), Math.round(margins[0] / size[1]));
  }
  const found = namedFile(include, file);
  if (found === undefined)
    throw faultIn(file, `needs the buffer ${include}, which is not there. Put it beside this file`);
  const { top, left, height, width, part } = own;
  return [{ kind: 'valid', top, left, height, width, part, image: { file: found } }];
}

export function readHexrd(value: unknown, file: string, frames?: FramesHint): ReadGeometry {
  const {
    beam,
    detectors,
    oscillation_stage: stage,
  } = requireForm(instrumentSchema, value, file, 'a HEXRD instrument file');
  const [azimuth, polar] = [(beam.vector.azimuth * Math.PI) / 180, (beam.vector.polar_angle * Math.PI) / 180];
  const toSource: Vector = [Math.sin(polar) * Math.cos(azimuth), Math.cos(polar), Math.sin(polar) * Math.sin(azimuth)];
  const turned = alongBeam(fromImgCif(scaled(toSource, -1)));
  const ours = (vector: Vector): Vector => scaled(turned(fromImgCif(vector)), 1e-3);

  const entries = Object.entries(detectors);
  const images = [...new Set(entries.map(imageOf))].sort(new Intl.Collator('en', { numeric: true }).compare);
  const panels = entries.map(([name, panel]) => {
    const { rows: height, columns: width, roi } = panel.pixels;
    const [corner, down, along] = place(name, panel, stage.translation, file);
    const own: DescribedPanel = {
      ...{ name, top: roi?.[0] ?? 0, left: roi?.[1] ?? 0, height, width, part: images.indexOf(imageOf([name, panel])) },
      ...{ corner: ours(corner), rowStep: ours(down), columnStep: ours(along) },
      radius: panel.detector_type === 'cylindrical' ? (panel.radius ?? NaN) / 1000 : undefined,
    };
    return { own, masks: masksOf(panel, own, file), group: panel.group };
  });
  const groups = [...new Set(panels.flatMap(({ group }) => group ?? []))].map((name) => ({
    name,
    members: panels.filter(({ group }) => group === name).map(({ own }) => own),
  }));
  const described = {
    ...{
      panels: panels.map(({ own }) => own),
      groups,
      wavelength: beam.energy && photonWavelength(beam.energy),
      shape: frames?.shape,
    },
    detector: { masks: panels.flatMap(({ masks = [] }) => masks) },
  };
  // The first three parameters of GE_41RT are its sizes, and the others its exponents.
  const distorted = entries.find(([, { distortion: each }]) =>
    each?.parameters.slice(0, each.function_name === 'GE_41RT' ? 3 : undefined).some((size) => size !== 0),
  );
  const lacks = `its distortion ${distorted?.[1].distortion?.function_name} of “${distorted?.[0]}” cannot be applied, so the rings would lie off their angles.`;
  return {
    geometry: geometryFromPanels(described, file),
    notices: noticesOf(
      distorted && conflict('geometry-read', lacks, { file }),
      panels.some(({ masks }) => !masks) &&
        warning('own-mask-unused', 'a buffer that is neither margins nor an included file is not used.', {
          file,
          setting: 'mask',
        }),
    ),
  };
}
