import { describe, expect, it } from 'vitest';
import { parsePoni, readPoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { orientationNotices } from '../../electron/core/instrument/placement/geometry-notices.ts';
import { geometryOf } from '../../electron/model/geometry/poni.ts';
import { sentenceOf } from '../../electron/model/notice.ts';
import { poniG, textFile } from '../support/fixtures.ts';

const parse = (text: string) => parsePoni(text, 'g.poni');
function parseInWords(text: string) {
  const { geometry, notices } = parse(text);
  return { geometry, warnings: notices.map(sentenceOf) };
}
const plain = parse(poniG()).geometry;

describe('versions', () => {
  it.for([1, 2, 2.1, 3])('%s gives the same geometry', (version) => {
    const orientationSource = version < 2.1 ? 'assumed' : 'stated';
    expect(parse(poniG({ version })).geometry).toEqual({ ...plain, orientationSource });
    expect(plain).toMatchObject({ distance: 0.1, poni1: 0.03, poni2: 0.06, pixel1: 2e-4, orientation: 3 });
  });

  it('shows a missing orientation as an assumption', () => {
    for (const text of [poniG({ version: 2 }), poniG({ config: { orientation: 0 } })]) {
      expect(orientationNotices(geometryOf(parse(text).geometry)).map(sentenceOf)).toEqual([
        expect.stringMatching(/no orientation.*assumed/),
      ]);
    }
    expect(orientationNotices(geometryOf(plain))).toEqual([]);
  });

  it('refuses version 99 by name', () => {
    expect(() => parse(poniG({ version: 99 }))).toThrow(/g\.poni, line 1: is PONI version 99/);
  });
});

it('takes refined modules from the comment that stands in for a detector file', () => {
  const modules = [
    { top: 0, left: 0, height: 384, width: 250, shiftRow: 0.5, shiftColumn: -1, rotation: 0, shiftNormal: 0 },
  ];
  const comment = `# Fiducial modules: ${JSON.stringify({ pixel1: 2e-4, pixel2: 2e-4, orientation: 3, modules })}\n`;
  const text = poniG({ Detector: 'NexusDetector', Detector_config: '{"filename": "g.detector.h5"}' });
  expect(parse(text + comment).geometry).toEqual({ ...plain, modules });
  expect(() => parse(text)).toThrow(/needs the detector file g\.detector\.h5, which is not there/);
});

describe('files as people save them', () => {
  it.for([
    ['a byte-order mark and CRLF', `\ufeff${poniG().replaceAll('\n', '\r\n')}`],
    ['capitals', poniG().toUpperCase()],
    ['blank lines, indents and comments', poniG().replaceAll('\n', '  # note: 5\n\n\t')],
  ])('reads %s', ([, text]) => {
    expect({ ...readPoni(textFile('g.poni', text)).geometry, source: 'g.poni' }).toEqual(plain);
  });

  it('reads a decimal comma with a warning that names the line', () => {
    expect(parseInWords(poniG({ Distance: '0,1' }))).toEqual({
      geometry: plain,
      warnings: [expect.stringMatching(/line 4.*0\.1/)],
    });
  });

  it('takes the last of two calibrations, and says so', () => {
    expect(parseInWords(poniG({ Distance: 0.5 }) + poniG())).toEqual({
      geometry: plain,
      warnings: [expect.stringMatching(/last/)],
    });
  });
});

it.for([
  [poniG({ Distance: '100 mm' }), /line 4: Distance should be a number/],
  [poniG({ Distance: -0.1 }), /line 4: Distance must be greater than zero/],
  [poniG({ Rot1: 'nan' }), /line 7: Rot1 should be a number/],
  [poniG({ Poni1: '' }), /line 5: Poni1 should be a number/],
  [poniG().replace(/Rot2.*/s, ''), /has no Rot2/],
  [poniG({ Detector_config: '{"pixel1": 1' }), /line 3: Detector_config is not valid JSON/],
  [poniG({ config: { orientation: 5 } }), /line 3.*orientations 1 to 4/],
  [poniG({ config: { binning: [2, 2] } }), /line 3.*binn/],
  [poniG({ config: { splineFile: 'frelon.spline' } }), /line 3.*frelon\.spline/],
  [poniG({ version: 1, SplineFile: 'frelon.spline' }), /line 3.*frelon\.spline/],
  [poniG({ Detector: 'Unheard', Detector_config: '{}' }), /no pixel size.*Unheard/],
  [poniG({ version: 3, Parallax: 'True' }), /no sensor/],
])('refuses what it cannot use, by line: %#', ([text, message]) => {
  expect(() => parse(text)).toThrow(message);
});
