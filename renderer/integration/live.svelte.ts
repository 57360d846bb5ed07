import type { Pattern } from '../../electron/contract/calls/integration.ts';
import type { FrameRequest } from '../../electron/contract/view.ts';
import type { Recipe } from '../../electron/model/recipe.ts';
import type { Interval, RadialUnit } from '../../electron/model/recipe/integration.ts';
import { radialUnits } from '../../electron/model/units/radial-units.ts';
import { Latest } from '../bridge/latest.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

// An edit makes the matrix again, which would compete with the picture while the user is still dragging.
const pauseAfterEditMs = 120;

/** The radial range that was last shown in each unit, from which a range of the user's own starts. */
export const lastRanges = $state<Partial<Record<RadialUnit, Interval>>>({});

/** Keeps the frame on show integrated, for as long as the component that made it is mounted. */
export class LiveIntegration {
  private readonly latest: Latest<FrameRequest, Pattern>;
  private isPausing = $state(false);

  constructor(integrate: (request: FrameRequest) => Promise<Pattern>) {
    this.latest = new Latest(integrate);
    let lastRecipe: Recipe | undefined;
    $effect(() => {
      const request = workspace.frameRequest?.recipe.geometry ? workspace.frameRequest : undefined;
      const ask = (): void => {
        lastRecipe = request?.recipe;
        this.isPausing = false;
        this.latest.ask(request);
      };
      this.isPausing = true;
      const timer = setTimeout(ask, request && lastRecipe && request.recipe !== lastRecipe ? pauseAfterEditMs : 0);
      return () => clearTimeout(timer);
    });
    $effect(() => {
      if (!this.answer) return;
      const { unit } = this.answer.request.recipe.integration;
      const { across } = radialUnits[unit];
      lastRanges[unit] = this.answer.result.range;
      if (across) lastRanges[across] = this.answer.result.azimuthRange;
    });
    $effect(() => () => this.latest.ask(undefined));
  }

  get answer(): { request: FrameRequest; result: Pattern } | undefined {
    return this.latest.answer;
  }

  get isBusy(): boolean {
    return this.isPausing || this.latest.busy;
  }

  get hasFailed(): boolean {
    return this.latest.failure !== undefined;
  }

  /** What to say while there is no answer. */
  get absence(): string {
    if (!workspace.work?.recipe.geometry) return needsGeometry;
    const conflicts = this.latest.failure?.notices?.map(({ text }) => text).join(' ');
    if (conflicts) return `No pattern is drawn while a conflict is open: ${conflicts}`;
    return this.latest.failure?.message ?? (this.isBusy ? 'Integrating…' : 'The engine has stopped.');
  }
}

export const needsGeometry = 'Integration needs a geometry. Calibrate or load a PONI in the Geometry step.';
