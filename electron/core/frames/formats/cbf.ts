import { mostPanelFiles } from '../../../model/input.ts';
import type { FrameStretch } from '../../base/native/file-types.ts';
import { boundary, longestHeader, sectionAfter, type Section } from './cbf-section.ts';
import type { FileBytes } from './file-bytes.ts';
import { checkLimits, describeLayout, requireSameLayout, type Format, type Found } from './format.ts';
import { itemsOf, withCifItems } from './imgcif-header.ts';
import { readPilatusHeader } from './pilatus-header.ts';
import { damaged, unsupported } from './refusals.ts';
import { valuesInLines } from './text-header.ts';

type Sections = [Section, ...Section[]];

function sectionsOf(bytes: FileBytes, isOneOfMany: boolean): Sections {
  const first = sectionAfter(bytes, 0);
  if (!first) throw damaged(bytes.file, 'is a CBF file without binary data, or is cut short');
  const sections: Sections = [first];
  // PILATUS files hold one image, and looking for more would mean unpacking each of them here.
  if (isOneOfMany && /_array_data\.header_contents\s+[^\s_]/.test(first.cif)) return sections;
  for (let next = sectionAfter(bytes, first.end, first.cif); next; next = sectionAfter(bytes, next.end, first.cif)) {
    sections.push(next);
  }
  return sections;
}

function textAfter(bytes: FileBytes, sections: Sections): string {
  const { end } = sections.at(-1) ?? sections[0];
  return bytes.text(end, Math.max(0, Math.min(longestHeader, bytes.size - end)));
}

/** Each panel's sections by the name of its array. Arrays are frames in turn if one detector element has them all. */
function arraysOf(file: string, sections: Sections, cif: string): Map<string, Section[]> {
  if (sections.length === 1 && !cif.includes('.detector_element_id')) return new Map([['array', sections]]);
  const items = itemsOf(cif);
  const ids = items.get('_array_data.array_id') ?? [];
  const elements = new Set(
    items.get('_diffrn_data_frame.detector_element_id') ?? items.get('_diffrn_frame_data.detector_element_id'),
  );
  const arrays = new Map<string, Section[]>();
  sections.forEach((section, index) => {
    const id = (ids.length === sections.length && elements.size !== 1 && ids[index]) || 'array';
    if (!arrays.get(id)?.push(section)) arrays.set(id, [section]);
  });
  const described = new Set(items.get('_diffrn_data_frame.array_id'));
  const isShort =
    elements.size > 1 && ids.length > 0 && described.size > arrays.size && ids.every((id) => described.has(id));
  if (isShort || new Set([...arrays.values()].map(({ length }) => length)).size > 1) {
    throw damaged(file, 'lacks the data of some of its panels, or is cut short');
  }
  return arrays;
}

/** The panels of a frame lie one below the other: the arrays in the file's order, each with its layers. */
function framesOf(file: string, arrays: Map<string, Section[]>, first: Section): Found {
  const { layout, layers } = first;
  const [leading = [], ...others] = arrays.values();
  for (const [id, sections] of arrays) {
    sections.forEach((section, index) => {
      if (others.length === 0) requireSameLayout(`${file}, image ${index}`, section.layout, 'image 0', layout);
      if (describeLayout(section.layout) === describeLayout(layout) && section.layers === layers) return;
      const sides = `its panel ${id} is ${describeLayout(section.layout)}, but the first is ${describeLayout(layout)}`;
      throw unsupported(file, `${sides}. All panels must have one shape and type`);
    });
  }
  const [rows, count] = [layout.rows * arrays.size, layers * arrays.size];
  checkLimits(file, rows, layout.columns, leading.length);
  if (count > mostPanelFiles) throw unsupported(file, `has ${count} panels, and the limit is ${mostPanelFiles}`);
  const stretches = leading.map(({ stretch }, frame): FrameStretch => {
    const panels = [stretch, ...others.map((sections) => sections[frame]?.stretch ?? null)];
    return others.length > 0 ? { file, source: { kind: 'stack', panels }, first: 0, count: 1 } : stretch;
  });
  const names = [...arrays.keys()].flatMap((id) =>
    layers > 1 ? Array.from({ length: layers }, (_, layer) => `${id} ${layer + 1}`) : id,
  );
  const panels = { value: count, names, isOneFile: true, source: 'CBF header, _array_data' };
  return { ...layout, rows, stretches, header: count > 1 ? { panels } : {} };
}

export const cbf: Format = {
  name: 'CBF',
  recognises: (bytes) => /^\s*###CBF/i.test(bytes.text(0, 16)) || bytes.start.includes(boundary),

  open(bytes, { isOneOfMany }) {
    const sections = sectionsOf(bytes, isOneOfMany);
    const [first] = sections;
    const { cif } = first;
    const hasMore = sections.length > 1 || first.layers > 1;
    // Without the binary data, the text is one CIF. Its tables may come after them.
    const whole = hasMore ? sections.map((section) => section.cif).join('') + textAfter(bytes, sections) : cif;
    const found = framesOf(bytes.file, arraysOf(bytes.file, sections, whole), first);
    const header = withCifItems(readPilatusHeader(cif, ''), found.header?.panels ? whole : cif);
    return {
      ...found,
      header: found.header?.panels ? { ...header, beamRow: undefined, beamColumn: undefined, ...found.header } : header,
      readValues: () => valuesInLines(cif.replace(/^[^#\r\n].*$/gm, '')),
    };
  },
};
