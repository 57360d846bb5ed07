import { randomLcg, randomPoisson } from 'd3-random';
import { describe, expect, it } from 'vitest';
import { outlineShadow } from '../../electron/core/correct/masks/shadow-outline.ts';
import { composeMask } from '../../electron/core/correct/painting/compose.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { FrameEvaluator } from '../../electron/core/view/frame-evaluator.ts';
import { sceneOfFrame } from '../../electron/core/view/scene.ts';
import { recipeFrom } from '../support/series.ts';
import { real, realData } from '../support/paths.ts';

function filled(image, [row, column]: number[]) {
  const points = outlineShadow(image, { row, column }, 0.5, 2);
  return composeMask([image.rows, image.columns], [{ layer: 'drawn', shapes: [{ kind: 'polygon', points }] }]);
}

describe('on simulated frames, one click', () => {
  const [rows, columns] = [150, 200];
  const centreOf = (at) => ({ row: Math.floor(at / columns) + 0.5, column: (at % columns) + 0.5 });
  const radiusOf = ({ row, column }) => Math.hypot(row - 60, column - 80);
  const scattering = (point) => 20 + 4000 / (10 + radiusOf(point));
  const isDisc = (point, margin = 0) => radiusOf(point) < 15 + margin;
  const isDiscOrArm = (point, margin = 0) =>
    isDisc(point, margin) || (Math.abs(point.row - 60) < 5 + margin && point.column > 80);

  function frame(isShadow, level = scattering, isGap: (point) => boolean = () => false) {
    const poisson = randomPoisson.source(randomLcg(0.5));
    const each = (value) => Array.from({ length: rows * columns }, (_, at) => value(centreOf(at)));
    const pixels = Uint16Array.from(each((point) => poisson(isShadow(point) ? 1 : level(point))()));
    return { dtype: 'uint16', rows, columns, pixels, flags: Uint8Array.from(each(isGap)), hiddenFlags: 255 };
  }

  /** Pixels of the shadow that are left out, and masked ones more than 5 from it. */
  function faults(image, click, isShadow) {
    const mask = filled(image, click);
    const isWrong = (at) => (mask[at] ? !isShadow(centreOf(at), 5) : isShadow(centreOf(at)));
    return [...mask.keys()].filter((at) => !image.flags[at] && isWrong(at));
  }

  it('outlines a beamstop with its arm', () => {
    expect(faults(frame(isDiscOrArm), [58, 77], isDiscOrArm)).toEqual([]);
  });

  it("follows the arm to its end in a frame that still has its dark's offset", () => {
    const image = frame(isDiscOrArm);
    const pixels = image.pixels.map((count) => count + 200);
    expect(faults({ ...image, pixels }, [58, 77], isDiscOrArm)).toEqual([]);
  });

  it('is refused in a bright place and in the plain background', () => {
    for (const click of [
      [42, 80],
      [120, 30],
    ]) {
      expect(() => filled(frame(isDiscOrArm), click)).toThrow(/no darker than what lies round it/);
    }
  });

  it('crosses gaps, and may land in one', () => {
    const isGap = ({ column }) => Math.abs(column - 80) < 4 || Math.abs(column - 150) < 9;
    expect(faults(frame(isDiscOrArm, scattering, isGap), [58, 80], isDiscOrArm)).toEqual([]);
  });

  it('follows an arm that crosses a gap at a slant', () => {
    const isShadow = (point, margin = 0) =>
      isDisc(point, margin) || (Math.abs(point.row + point.column - 140) < 6 + 1.5 * margin && point.row > 60);
    const isGap = ({ row }) => row > 90 && row < 107;
    expect(faults(frame(isShadow, scattering, isGap), [58, 80], isShadow)).toEqual([]);
  });

  it('does not fill up to a strong ring', () => {
    const ringed = (point) => 50 + 5000 * Math.exp(-((radiusOf(point) - 35) ** 2) / 2);
    expect(faults(frame(isDisc, ringed), [58, 77], isDisc)).toEqual([]);
  });

  it('leaves free what lies inside a dark border that the arm joins', () => {
    const isShadow = (point, margin = 0) =>
      isDiscOrArm(point, margin) ||
      Math.min(point.row, point.column, rows - point.row, columns - point.column) < 4 + margin;
    const mask = filled(frame(isShadow), [58, 77]);
    expect([2 * columns + 20, 60 * columns + 150, 110 * columns + 60].map((at) => mask[at] > 0)).toEqual([
      true,
      true,
      false,
    ]);
  });
});

// Model-labelled from pictures of the frames: the click, other pixels of its shadow, and lit ones nearby.
// prettier-ignore
const realShadows = [
  ['adsc-agbh/AgBe_Quantum.img', [1110, 610], [[1085, 535], [1085, 690]], [[1050, 610], [1090, 480], [600, 610]]],
  ['bruker-ceo2/powCeO2_00.sfrm', [520, 385], [[300, 378], [20, 370]], [[620, 385], [300, 430]]],
  ['cbf/in16c_010001.cbf', [300, 245], [[380, 160], [460, 77], [525, 8]], [[300, 290], [460, 130], [430, 60]]],
  ['mar345-agbh/agbe_60sec_006.mar1200', [685, 595], [[675, 600]], [[640, 595], [730, 595]]],
  ['pilatus1m-agbh-edf/AgB_10s_lo_1m.edf', [535, 342], [[700, 342], [1000, 342]], [[480, 342], [700, 380], [100, 900]]],
  ['pilatus1m-ceo2/CeO2_Pilatus1M.tif', [530, 478], [[530, 500]], [[530, 420], [460, 470]]],
  ['formats/example.mar2300', [1140, 1160], [[1125, 400]], [[1140, 1300], [1200, 400]]],
  ['formats/F2K_Seb_Lyso0675.edf.bz2', [920, 1880], [[1050, 1900]], [[920, 1700], [1000, 1000]]],
] as const;

it.skipIf(!realData).for(realShadows)('one click finds the shadow in %s', async ([file, click, dark, lit]) => {
  const recipe = recipeFrom({ series: { files: [real(file)] } });
  const frame = await new FrameEvaluator(new Preparer()).evaluate({ recipe, frame: 0, device: 'cpu' });
  const { image } = sceneOfFrame(frame, 'corrected');
  const mask = filled(image, click);
  const isMasked = ([row, column]) => mask[row * image.columns + column] > 0;
  expect([...dark, ...lit].filter(isMasked)).toEqual(dark);
});
