import { writeFile } from 'node:fs/promises';
import type { Pattern, PatternFormat } from '../../contract/calls/integration.ts';
import { FiducialError } from '../../contract/errors.ts';
import { binCentres } from '../../contract/radial-units.ts';
import { publish } from '../files/publish.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { appVersion } from '../version.ts';

/** Nine digits tell any two floats apart. */
const written = (value: number): string => String(Number(value.toPrecision(9)));

/** Older programs read only ASCII, and a file's name must not break out of its comment. */
const comment = (text: string): string => `# ${text.replace(/[^ -~]/gu, '?')}`;

function header({ recipe, series, maps }: Prepared, frame: number, emptyBins: number): string[] {
  const { geometry, integration, noise } = recipe;
  const { split, clip, azimuthRange } = integration;
  const applied = (['jungfrau', 'dark', 'linearity', 'flat', 'solidAngle', 'polarization', 'transmission'] as const)
    .filter((name) => maps[name] !== undefined)
    .join(', ');
  const poni = (['distance', 'poni1', 'poni2', 'rot1', 'rot2', 'rot3'] as const).map(
    (name) => `${name} ${geometry?.[name]}`,
  );
  return [
    `Integrated by Fiducial ${appVersion}${series.simulated ? ' from simulated data' : ''}`,
    `Source: ${series.source}, frame ${frame}`,
    `Geometry (m, rad): ${poni.join(', ')}, orientation ${geometry?.orientation}`,
    geometry?.wavelength ? `Wavelength: ${geometry.wavelength} m` : '',
    `Corrections: ${applied || 'none'}`,
    `Error model: ${noise.model}, gain ${noise.gain}, read noise ${noise.readNoise}`,
    `Pixel splitting: ${split}`,
    clip.enabled ? `Sigma clipping: ${clip.sigma}` : '',
    azimuthRange ? `Azimuth: ${azimuthRange.join(' to ')} degrees` : '',
    emptyBins > 0 ? `Empty bins left out: ${emptyBins}` : '',
  ].filter((line) => line !== '');
}

/**
 * Writes one 1D pattern as text, and gives its warnings. Refinement programs cannot read NaN and would fit a zero,
 * so .xy and .xye leave empty bins out. CSV keeps them, with a count of 0 and nothing else.
 */
export async function writePattern(
  { file, format }: { file: string; format: PatternFormat },
  prepared: Prepared,
  frame: number,
  { range, intensity, sigma, count }: Pattern,
): Promise<string[]> {
  const bins = Array.from(binCentres(range, count.length), (centre, bin) => ({
    isFilled: !Number.isNaN(intensity[bin]),
    cells: [centre, intensity[bin], sigma[bin], count[bin]].map((value = NaN) =>
      Number.isNaN(value) ? '' : written(value),
    ),
  }));
  const filled = bins.filter(({ isFilled }) => isFilled);
  if (filled.length === 0) {
    const cause = `frame ${frame} has no valid pixel in the range, so there is no pattern to write`;
    throw new FiducialError('untrustworthy', `${prepared.series.source}: ${cause}.`);
  }
  const emptyBins = bins.length - filled.length;
  const names = [prepared.recipe.integration.unit, 'intensity', 'sigma', 'count'];
  const columns = format === 'xy' ? 2 : 3;
  const lines =
    format === 'csv'
      ? [names, ...bins.map(({ cells }) => cells)].map((cells) => cells.join(','))
      : [
          ...[...header(prepared, frame, emptyBins), names.slice(0, columns).join(' ')].map(comment),
          ...filled.map(({ cells }) =>
            cells
              .slice(0, columns)
              .map((cell) => cell || 'nan')
              .join(' '),
          ),
        ];
  const write = (temporary: string): Promise<void> => writeFile(temporary, `${lines.join('\n')}\n`);
  await publish([{ path: file, write }], { overwrite: true, inputs: prepared.files });

  const withoutError = filled.filter(({ cells }) => cells[2] === '0').length;
  return [
    format !== 'csv' && emptyBins > 0 && `Empty bins were left out: ${emptyBins} of ${bins.length}.`,
    format === 'xye' &&
      withoutError > 0 &&
      `Bins that counted nothing have a sigma of 0, which a fit cannot take as a weight: ${withoutError} of ${bins.length}.`,
  ].filter((warning) => typeof warning === 'string');
}
