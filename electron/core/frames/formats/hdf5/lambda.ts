// A Lambda writes a file for each module, which says where that module lies.
import type { Hdf5File } from '../../../base/native/file-types.ts';
import { limits, type OwnModule } from '../format.ts';
import { textAttribute } from './access.ts';
import type { NexusGroups } from './nexus-header.ts';

export function readLambdaModule(opened: Hdf5File, { detector }: NexusGroups): OwnModule | undefined {
  const textAt = (name: string): string | undefined => opened.node(`${detector}/${name}`)?.values[0]?.toString();
  const id = textAt('collection/module_id');
  if (id === undefined && !/lambda/i.test(textAt('description') ?? '')) return undefined;
  const source = `${detector}/translation/distance`;
  // Across, down and out of the plane, which is not used.
  const [column = NaN, row = NaN] = opened.numbers(source, 3);
  const isPlaced =
    Number.isFinite(row + column) && /^(px|pixels?)$/i.test(textAttribute(opened, source, 'units') ?? 'px');
  const sequence = opened.numbers(`${detector}/sequence_number`, limits.frames);
  return { id, place: isPlaced ? { row, column } : undefined, source, sequence };
}
