// Nonius KappaCCD: lines of text, and at the end of the file one or more readouts, whose sum is the frame.
import type { Header } from '../../../model/series.ts';
import { encodedStretch, type Format } from './format.ts';
import { damaged, unsupported } from './refusals.ts';
import { entriesOf, stated, TextHeader } from './text-header.ts';

/** The instrument pads its header with spaces up to here. */
const usualHeaderBytes = 4100;
const mostReadouts = 1000;

function headerOf(keys: TextHeader, isBinned: boolean, readouts: number): Header {
  // The header gives the size of the chip's own pixels.
  const pixel = (axis: string): Header['pixelWidth'] =>
    keys.quantity(`pixel ${axis}-size (um)`, 'm', isBinned ? 2e-6 : 1e-6);
  const [alpha1 = 0, ratio = 2] = [keys.number('Alpha1'), keys.number('Alpha1/Alpha2 ratio')];
  const alpha = (ratio * alpha1 + (keys.quantity('Alpha2', 'm')?.value ?? alpha1)) / (ratio + 1);
  return {
    detector: { value: 'KappaCCD', source: 'the KappaCCD format' },
    serialNumber: keys.text('Detector ID'),
    pixelWidth: pixel('X'),
    pixelHeight: pixel('Y'),
    wavelength: stated(alpha * 1e-10, 'm', keys.source('Alpha1 and Alpha2')),
    distance: keys.quantity('Dx start', 'm', 1e-3),
    // The arm stands at twice this angle.
    armAngle: keys.quantity('Theta start', 'rad', Math.PI / 90),
    exposure: keys.quantity('Exposure time', 's'),
    saturation: stated(readouts * 65_535 - 1, 'counts', 'the range of its readouts'),
  };
}

export const kappaCcd: Format = {
  name: 'KappaCCD',
  recognises: (bytes) => /^No[^]*\nX dimension *=/.test(bytes.text(0, usualHeaderBytes)),

  open(bytes) {
    const { file } = bytes;
    const [text = ''] = /^[\t\n\r -~]*/.exec(bytes.text(0, usualHeaderBytes)) ?? [];
    const lines = text.slice(0, text.lastIndexOf('\n') + 1);
    const keys = new TextHeader(file, 'KappaCCD', entriesOf(lines.split('\n'), '='));
    const type = keys.get('Data type') ?? 'u16';
    if (type !== 'u16') throw unsupported(file, `has pixels of the KappaCCD type "${type}", which is not read`);
    const layout = { dtype: 'int32', rows: keys.count('Y dimension'), columns: keys.count('X dimension') } as const;
    const readouts = keys.get('Number of readouts') ? keys.count('Number of readouts') : 1;
    if (readouts > mostReadouts) throw damaged(file, `its KappaCCD header claims ${readouts} readouts`);
    const length = 2 * layout.rows * layout.columns * readouts;
    // The pixels are found from the end, so a file that is cut short would otherwise give shifted ones.
    bytes.requireLength((text.length === usualHeaderBytes ? text : lines).length + length, true);
    const offset = bytes.size - length;
    if (offset >= layout.rows * layout.columns + usualHeaderBytes) {
      throw damaged(file, 'holds far more pixels than its KappaCCD header describes');
    }
    return {
      ...layout,
      stretches: [encodedStretch(bytes, layout, { offset, length, densest: 1 }, { codec: 'readouts' })],
      header: headerOf(keys, /^Binned mode/m.test(lines), readouts),
      readValues: () => keys.frameValues(),
    };
  },
};
