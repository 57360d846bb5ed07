import { cpSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openSeries } from '../../electron/core/frames/series/series.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { imageFile, textFile } from '../support/fixtures.ts';
import { sentenceOf } from '../../electron/model/notice.ts';
import { readAll } from '../support/frames.ts';
import { scratch } from '../support/paths.ts';
import { ask, python } from '../support/python.ts';
import { inputs } from '../support/series.ts';

const folder = scratch();
python('oracle/imperfect_files.py', folder);
const at = (name: string) => join(folder, name);
const correct = (...args: string[]) => {
  const out = join(scratch(), 'out.h5');
  return { out, ...fiducialJson(['correct', ...args, '--device', 'cpu', '--out', out]) };
};

function copyWithout(dataFile: number) {
  const copy = scratch();
  cpSync(at('linked'), join(copy, 'linked'), { recursive: true });
  cpSync(at('virtual.h5'), join(copy, 'virtual.h5'));
  rmSync(join(copy, `linked/scan_data_00000${dataFile}.h5`));
  return copy;
}

describe('missing data', () => {
  it('names an absent data file, keeps the frame numbers and writes no zeros', () => {
    const master = join(copyWithout(2), 'linked/scan_master.h5');
    // A file of the same name in the working directory must not stand in for it.
    const info = fiducialJson(['info', master], { cwd: at('linked') });
    expect(info).toMatchObject({ frames: 15, missingFrames: [5, 6, 7, 8, 9] });
    expect(info.warnings).toEqual([expect.stringMatching(/Frames 5 to 9.*scan_data_000002\.h5/)]);

    const { frames, out } = correct(master);
    const indices = [0, 1, 2, 3, 4, 10, 11, 12, 13, 14];
    expect(frames.map(({ index, max }) => [index, max])).toEqual(indices.map((i) => [i, i < 5 ? 10 : 60]));
    expect(ask('datasets', out)).toMatchObject({ data: { shape: [10, 6, 8] }, frame_index: { values: indices } });
  });

  it.for([1, 3])('counts the frames of absent data file %i', (number) => {
    const info = fiducialJson(['info', join(copyWithout(number), 'linked/scan_master.h5')]);
    expect(info).toMatchObject({ frames: 15, missingFrames: [0, 1, 2, 3, 4].map((i) => i + 5 * (number - 1)) });
  });

  it("takes a virtual dataset's absent sources and unmapped frames as missing", () => {
    const copy = copyWithout(1);
    // libhdf5 would not look here, and so would fill in zeros.
    cpSync(at('linked/scan_data_000001.h5'), join(copy, 'scan_data_000001.h5'));
    const { frames, missingFrames } = correct(join(copy, 'virtual.h5'));
    expect(missingFrames).toEqual([0, 1, 2, 3, 4, 15]);
    expect(frames.map(({ min }) => min)).toEqual([...Array(5).fill(20), ...Array(5).fill(60)]);
  });

  it('takes frames that were never or only partly written as missing', () => {
    expect(fiducialJson(['info', at('unwritten.h5')])).toMatchObject({ frames: 4, missingFrames: [1, 2] });
    expect(fiducial(['info', at('unwritten.h5'), '--frames', '1:3']).stderr).toMatch(/Frames 1 to 2 have no data/);
  });
});

describe('series', () => {
  it('takes a master with its data files once', () => {
    expect(openSeries(inputs(at('linked'))).frames).toBe(15);
  });

  it.for(['linked/scan_master.h5', 'virtual.h5'])('finds the data of a symbolic link to %s', (name) => {
    const link = join(scratch(), 'link.h5');
    symlinkSync(at(name), link);
    expect(correct(link).frames.map(({ max }) => max)).toEqual([10, 20, 60].flatMap((value) => Array(5).fill(value)));
  });

  it('takes files in numeric order, and passes over notes beside them', async () => {
    const frames = scratch();
    for (const number of [10, 9, 100]) imageFile('uint8', [1, 1], [number], join(frames, `frame_${number}.h5`));
    textFile('notes.txt', 'beam lost', frames);
    expect([...(await readAll(openSeries(inputs(frames))))]).toEqual([9, 10, 100]);
    textFile('frame_11.h5', '', frames);
    expect(() => openSeries(inputs(frames))).toThrow(/frame_11\.h5: is empty/);
  });

  it('finds frames beside a dark and a matrix, and the mask in a master', () => {
    expect(correct(at('with-extras.h5'), '--dark', at('with-extras.h5')).frames).toMatchObject([
      { max: 3 },
      { max: 3 },
    ]);
    expect(correct(at('dark-1s.h5'), '--mask', at('linked/scan_master.h5')).frames[0].masked).toBe(3);
  });

  it('picks a dataset and a range of frames', () => {
    expect(correct(`${at('two-datasets.h5')}::/b/c`, '--frames', '1:2').frames).toMatchObject([{ index: 1, max: 2 }]);
  });

  it("masks by the low 16 bits of the file's own mask, and by a mask of booleans", () => {
    expect(correct(at('linked/scan_master.h5')).frames[0].masked).toBe(2);
    expect(correct(at('linked/scan_master.h5'), '--mask', at('bool-mask.h5')).frames[0].masked).toBe(7);
  });

  it('stops at a dark of another exposure, and warns of a second flat field', () => {
    const given = [at('linked/scan_master.h5'), '--flat', at('float64.h5')];
    expect(() => correct(...given, '--dark', at('dark-1s.h5'))).toThrow(/exposure is 1 s.*0\.1 s.*exposure-differs/);
    expect(correct(...given).warnings).toEqual([expect.stringMatching(/already applied/)]);
  });

  it('reads a TIFF with a malformed private tag exactly, with one warning', async () => {
    const series = openSeries(inputs(at('bad-tag.tif')));
    expect(series.notices.map(sentenceOf)).toEqual([expect.stringContaining('65000')]);
    expect([...(await readAll(series))]).toEqual(Array(48).fill(7));
  });
});

describe('bad input gets status 2, the file and the cause, and leaves no output', () => {
  textFile('notes.txt', 'beam lost', folder);
  mkdirSync(at('empty'));
  it.for([
    [['absent.h5'], /absent\.h5.*no such file/],
    [['notes.txt'], /notes\.txt.*no format that Fiducial knows/],
    [['empty'], /empty.*holds no/],
    [['cut-whole.h5'], /cut-whole\.h5.*truncated/],
    [['cut-whole.tif'], /cut-whole\.tif.*cut short/],
    [['tall.tif'], /tall\.tif.*cut short/],
    [['linked/scan_master.h5', 'virtual.h5'], /scan_master\.h5 and .*virtual\.h5 both hold/],
    [['cut-pages.tif'], /cut-pages\.tif.*cut/],
    [['corrupt-bitshuffle.h5'], /corrupt-bitshuffle\.h5: frame 37.*damaged/],
    [['corrupt-bitshuffle-tiles.h5'], /tiles\.h5: frame 37.*damaged/],
    [['corrupt-gzip.h5'], /corrupt-gzip\.h5: frame 37.*damaged/],
    [['corrupt-gzip-tiles.h5'], /tiles\.h5: frame 37.*damaged/],
    [['short-chunk.h5'], /short-chunk\.h5: frame 37.*damaged/],
    [['zfp.h5'], /zfp\.h5.*ZFP \(HDF5 filter 32013\).*h5repack/],
    [['huge.h5'], /huge\.h5.*limit/],
    [['colour.tif'], /colour\.tif.*--component/],
    [['no-images.h5'], /no-images\.h5.*no image/],
    [['two-datasets.h5'], /two-datasets\.h5.*\/a, \/b\/c/],
    [['two-datasets.h5::/d'], /two-datasets\.h5.*no dataset \/d/],
    [['whole.h5', 'dark-1s.h5'], /whole\.h5: is 64 × 64 uint32.*6 × 8 uint16/],
    [['whole.h5', '--dark', 'dark-1s.h5'], /dark-1s\.h5.*6 × 8.*64 × 64/],
    [['whole.h5', '--mask', 'bool-mask.h5'], /bool-mask\.h5.*6 × 8.*64 × 64/],
    [['whole.h5', '--mask', 'whole.h5'], /whole\.h5.*40 images/],
    [['whole.h5', '--poni', 'notes.txt'], /notes\.txt: holds no geometry/],
    [['whole.h5', '--poni', 'whole.tif'], /whole\.tif.*text/],
    [['whole.h5', '--recipe', 'notes.txt'], /notes\.txt.*JSON/],
    [['whole.h5', '--frames', '30:50'], /whole\.h5.*30:50/],
    [['whole.h5', '--solid-angle'], /needs a geometry/],
    [['whole.h5', '--polarization', '1.5'], /from -1 to 1/],
    [['whole.h5', '--saturation', '65,535'], /comma/],
    [['whole.h5', '--saturation', '-5'], /above the saturation/],
    [['whole.h5', '--delta-dummy', '1'], /needs --dummy/],
    [['whole.h5', '--dark', ''], /after --dark is empty/],
    [['whole.h5', '--device', 'opencl:99'], /opencl:99 cannot be used/],
    [['whole.h5', '--device', 'gpu'], /not a device/],
    [['whole.h5', '--no-such-flag'], /unknown option/],
  ])('%s', ([args, message]) => {
    const destination = scratch();
    const { status, stdout, stderr } = fiducial(['correct', ...args, '--json', '--out', join(destination, 'out.h5')], {
      cwd: folder,
    });
    expect(stderr).toMatch(message);
    expect({ status, stdout, left: readdirSync(destination) }).toEqual({ status: 2, stdout: '', left: [] });
  });
});
