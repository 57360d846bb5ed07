import { display } from '../viewer/display.svelte.ts';
import type { Feature, WorkComponent } from '../workspace/feature.ts';
import type { Step } from '../workspace/workspace.svelte.ts';

export const features = Object.values(
  import.meta.glob<Feature>(['../*/feature.ts', '!../workspace/*'], { eager: true, import: 'default' }),
);

export const stepNamed = (name: Step): Feature['step'] => features.find(({ step }) => step?.name === name)?.step;

/** Every feature's parts of one kind that belong in a step. */
export function partsIn<Kind extends 'sections' | 'overlays' | 'plots'>(
  step: Step,
  kind: Kind,
): NonNullable<Feature[Kind]>[number][] {
  return features
    .flatMap((feature): NonNullable<Feature[Kind]>[number][] => feature[kind] ?? [])
    .filter(({ steps, when }) => steps.includes(step) && (when?.() ?? true));
}

export function overlaysIn(step: Step): WorkComponent[] {
  if (display.isAssembled) return features.flatMap(({ overAssembled }) => overAssembled ?? []);
  return partsIn(step, 'overlays').map(({ component }) => component);
}
