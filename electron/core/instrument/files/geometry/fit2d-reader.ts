// FIT2D's values, under the names that pyFAI's setFit2D gives them.
import { KeyedLines } from '../keyed-lines.ts';
import { namedFile } from '../named-file.ts';
import { remarkedShape, remarksIn } from '../remarks.ts';
import type { ReadGeometry } from './described.ts';
import { tiltedGeometry } from './tilted-plane.ts';

export const looksLikeFit2d = (text: string): boolean => /^[ \t]*(directDist|tiltPlanRotation)\s*[=:]/im.test(text);

export function readFit2d(text: string, file: string): ReadGeometry {
  const lines = new KeyedLines(text, file, "a list of FIT2D's values", /[=:]/);
  const [height, width] = [lines.positive('pixelY') / 1e6, lines.positive('pixelX') / 1e6];
  const named = lines.text('splineFile')?.replace(/^(["'])(.*)\1$|^none$/i, '$2');
  const spline = named ? namedFile(named, file) : undefined;
  if (named && !spline) throw lines.refuse('splineFile', `needs the distortion spline ${named}, which is not there`);
  const geometry = tiltedGeometry(
    {
      directDistance: lines.positive('directDist') / 1000,
      centre: [lines.number('centerY') * height, lines.number('centerX') * width],
      ...{ tilt: lines.number('tilt'), towards: lines.number('tiltPlanRotation') },
      ...{ pixelSize: [height, width], wavelength: lines.wavelength('wavelength'), spline },
      ...{ shape: remarkedShape(remarksIn(text)), isFlipped: /have the rows in reverse order/i.test(text) },
    },
    file,
  );
  return { geometry, notices: [] };
}
