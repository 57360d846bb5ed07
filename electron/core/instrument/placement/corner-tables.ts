// Tables of pixel corners, which are read once and kept while their files stay the same.
import { FiducialError } from '../../../model/errors.ts';
import type { Detector, PixelRule } from '../../../model/geometry/detector.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import type { Input } from '../../../model/input.ts';
import { keyOf } from '../../base/memo.ts';
import { native } from '../../base/native/addon.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import type { CornerTable } from '../../base/native/geometry.ts';
import { withHdf5 } from '../../frames/formats/hdf5/access.ts';

type TableRule = Extract<PixelRule, { kind: 'corners' }>;
type Size = Pick<PixelBox, 'height' | 'width'>;

const mostPixels = 2 ** 26;
const mostKeptBytes = 2 ** 30;
/** The one that was used last comes last. */
const kept = new Map<string, CornerTable>();

function readTable({ file, dataset }: TableRule, { height, width }: Size): CornerTable {
  const named = `${file}: the table of pixel corners ${dataset}`;
  const corners = withHdf5(file, (opened) => {
    const node = opened.node(dataset);
    if (!node?.dtype) throw new FiducialError('unreadable-file', `${named} is not there, or holds no numbers.`);
    const [found, needed] = [node.shape.join(' × '), `${height} × ${width} × 4 × 3`];
    if (found !== needed) {
      throw new FiducialError('shape-mismatch', `${named} is ${found}, but its panel needs ${needed}.`);
    }
    if (height * width > mostPixels) {
      throw new FiducialError('unsupported-file', `${named} has more than ${mostPixels} pixels.`);
    }
    const into = new Float32Array(height * width * 12);
    opened.readFloats(dataset, into);
    return into;
  });
  const { middle, unplaced } = native.surveyCorners({ corners });
  if (unplaced === height * width) throw new FiducialError('unreadable-file', `${named} gives no pixel an area.`);
  return { corners, width, middle, unplaced };
}

export function cornerTableOf(rule: TableRule, panel: Size): CornerTable {
  const key = keyOf([panel.height, panel.width], { file: rule.file, dataset: rule.dataset });
  const known = kept.get(key);
  const table = known ?? readTable(rule, panel);
  kept.delete(key);
  if (!known) {
    let bytes = [...kept.values(), table].reduce((sum, { corners }) => sum + corners.byteLength, 0);
    for (const [oldest, { corners }] of kept) {
      if (bytes <= mostKeptBytes) break;
      kept.delete(oldest);
      bytes -= corners.byteLength;
    }
  }
  kept.set(key, table);
  return table;
}

/** The files that place a detector's pixels, for the key of whatever is worked out from it. */
export function tableFilesOf(detector: Detector | undefined): Input[] {
  return (detector?.panels ?? []).flatMap(({ pixels }) => (pixels.kind === 'corners' ? { file: pixels.file } : []));
}

export function withTableFiles(geometry: Geometry, change: (rule: TableRule, panel: number) => TableRule): Geometry {
  const panels = geometry.detector.panels.map((panel, index) =>
    panel.pixels.kind === 'corners' ? { ...panel, pixels: change(panel.pixels, index) } : panel,
  );
  return { ...geometry, detector: { ...geometry.detector, panels } };
}
