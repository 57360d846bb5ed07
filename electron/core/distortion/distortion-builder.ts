import type { Distortion } from '../native/geometry.ts';
import type { PartInput, PartResult } from '../recipe/part.ts';

export class DistortionBuilder {
  build(_input: PartInput): Promise<PartResult & { distortion?: Distortion }> {
    return Promise.resolve({ files: [], warnings: [] });
  }
}
