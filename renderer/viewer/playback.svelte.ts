import { workspace } from '../workspace/workspace.svelte.ts';

/** Steps through the frames that have data, and starts again after the last. */
class Playback {
  isPlaying = $state(false);
  framesPerSecond = $state(10);

  toggle(): void {
    this.isPlaying = !this.isPlaying && (workspace.series?.frames ?? 0) > 1;
  }

  advance(): void {
    const { frames = 1, missingFrames = [] } = workspace.series ?? {};
    let next = workspace.frame + 1;
    for (const missing of missingFrames) if (missing === next) next++;
    if (next >= frames) {
      next = 0;
      for (const missing of missingFrames) if (missing === next) next++;
    }
    workspace.showFrame(next);
  }
}

export const playback = new Playback();
