import type { PartInput, PartResult } from '../recipe/part.ts';

export class BeamPathBuilder {
  build(_input: PartInput): Promise<PartResult & { transmission?: Float32Array; shadow?: Uint8Array }> {
    return Promise.resolve({ files: [], warnings: [] });
  }
}
