import { binCentres, radialUnits } from '../../../model/units/radial-units.ts';
import type { Hdf5Contents } from '../../base/native/file-types.ts';
import type { Prepared } from '../../correct/preparer.ts';
import { nexusContents, provenance } from '../../frames/nexus-output.ts';
import type { Matrix } from './matrix.ts';

export const integratedPaths = {
  intensity: '/entry/data/intensity',
  sigma: '/entry/data/sigma',
  count: '/entry/data/count',
};

/** The file of an integrated series, with its axes written and room for the patterns. */
export function integratedContents(file: string, prepared: Prepared, matrix: Matrix, indices: number[]): Hdf5Contents {
  const { recipe, series } = prepared;
  const { unit } = recipe.integration;
  const { bins, azimuthBins } = matrix;
  const axes = [
    { name: 'frame_index', dtype: 'int32', data: Int32Array.from(indices) } as const,
    ...(azimuthBins === null
      ? []
      : [
          {
            name: 'azimuthal',
            dtype: 'float64',
            data: binCentres(matrix.azimuthRange, azimuthBins),
            units: 'degrees',
          } as const,
        ]),
    {
      name: 'radial',
      dtype: 'float64',
      data: binCentres(matrix.range, bins),
      units: radialUnits[unit].plainSymbol,
    } as const,
  ];
  const shape = axes.map(({ data }) => data.length);
  const contents = nexusContents({
    file,
    datasets: [
      ...Object.values(integratedPaths).map((path) => ({ path, dtype: 'float32' as const, shape })),
      ...axes.map(({ name, ...axis }) => ({ path: `/entry/data/${name}`, shape: [axis.data.length], ...axis })),
      ...provenance(recipe, prepared.notices),
    ],
    signal: 'intensity',
    simulated: series.simulated,
  });
  contents.attributes.push(
    { path: '/entry/data', name: 'axes', text: axes.map(({ name }) => name) },
    { path: '/entry/data/radial', name: 'long_name', text: unit },
  );
  // The name under which NeXus viewers look for error bars.
  return { ...contents, links: [{ path: `${integratedPaths.intensity}_errors`, target: integratedPaths.sigma }] };
}
