// ImageD11's parameters. Its x runs with the beam and z is up, and a pixel's centre lies at whole numbers.
import { turnedAbout } from '../../../../model/geometry/motions.ts';
import { scaled, stepped, type Vector } from '../../../../model/geometry/vector.ts';
import { noticesOf, warning } from '../../../../model/notice.ts';
import { KeyedLines } from '../keyed-lines.ts';
import { remarkedShape, remarksIn } from '../remarks.ts';
import { geometryFromPanels, requireShape, type FramesHint, type ReadGeometry } from './described.ts';

export const looksLikeImaged11 = (text: string): boolean => /^[ \t]*[yz][_-](center|size)[ \t]+\S/im.test(text);

/** The file may have any one unit for its lengths, which changes no angle. Only µm, mm and m give a pixel a real size. */
const metresFor = (pixelSize: number): number => (pixelSize < 1e-3 ? 1 : pixelSize < 0.5 ? 1e-3 : 1e-6);

export function readImaged11(text: string, file: string, frames?: FramesHint): ReadGeometry {
  const named = text.replace(/^[ \t]*\w+-\w+/gm, (name) => name.replace('-', '_'));
  const lines = new KeyedLines(named, file, "a file of ImageD11's parameters", /\s/);
  const [height, width] = requireShape(remarkedShape(remarksIn(text)), frames, file);
  const [slow, fast] = [lines.number('z_size'), lines.number('y_size')];
  const metres = metresFor(Math.abs(slow));
  const [aboutX, aboutY, aboutZ] = [lines.number('tilt_x'), lines.number('tilt_y'), lines.number('tilt_z')];
  const step = (alongY: number, alongZ: number, size: number): Vector => {
    const onDetector = scaled([0, alongY, alongZ], size * metres);
    const [x, y, z] = turnedAbout(
      [1, 0, 0],
      aboutX,
      turnedAbout([0, 1, 0], aboutY, turnedAbout([0, 0, 1], aboutZ, onDetector)),
    );
    return [z, -y, x];
  };
  const rowStep = step(lines.number('o21', 0), lines.number('o11', 1), slow);
  const columnStep = step(lines.number('o22', -1), lines.number('o12', 0), fast);
  const spot: Vector = [0, 0, lines.number('distance') * metres];
  const corner = stepped(spot, rowStep, -lines.number('z_center') - 0.5, columnStep, -lines.number('y_center') - 0.5);
  const panel = { name: null, part: 0, top: 0, left: 0, height, width, corner, rowStep, columnStep };
  const distortion = ['spline', 'dxfile'].find((key) => !/^(none)?$/i.test(lines.text(key) ?? ''));
  return {
    geometry: geometryFromPanels({ panels: [panel], wavelength: lines.wavelength('wavelength') }, file),
    notices: noticesOf(
      distortion !== undefined &&
        warning('geometry-read', `its ${distortion} is not used. Choose that as the distortion.`, {
          file,
          setting: 'distortion',
        }),
    ),
  };
}
