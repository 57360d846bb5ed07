import type { Component } from 'svelte';
import type { Recipe } from '../../electron/model/recipe.ts';
import type { Result } from '../../electron/model/results/result.ts';
import type { Work } from '../../electron/model/results/work.ts';
import type { Tool } from '../viewer/gesture.ts';
import type { OpenWork, Step } from './workspace.svelte.ts';

/** It is given the work as its properties, and takes as many of them as it needs. */
export type WorkComponent = Component<OpenWork> | Component<Record<string, never>>;

/** A part that is shown in some of the steps. */
interface InSteps {
  steps: Step[];
  /** Leaves the part out while this is false. */
  when?: () => boolean;
  component: WorkComponent;
}

/** What a feature's folder adds to the window, as the default export of its feature.ts. */
export interface Feature {
  step?: {
    name: Step;
    icon: Component;
    isDone: (recipe: Recipe, results: Result[]) => boolean;
    /** Those that it makes. Its tick gives way to their standing. */
    results?: (work: Work) => Result[];
    panel: WorkComponent;
    /** Stands in for the panel while no series is open. */
    emptyPanel?: Component;
    /** Takes the place of the viewer, with or without a series, except while a map is on show. */
    page?: Component;
  };
  /** Over the frame slider's track, 28 px tall. The pointer goes to the slider. */
  strip?: WorkComponent;
  /** Below the step's own panel, by rising `order`. */
  sections?: (InSteps & { order: number })[];
  /** Over the image, inside an SVG in the stage's pixels. */
  overlays?: InSteps[];
  /** The same in the assembled view, in place of all the overlays. */
  overAssembled?: WorkComponent;
  /** Tabs below the image. */
  plots?: (InSteps & { title: string })[];
  /** Tabs beside the image's layers, shown in place of the image. */
  views?: { title: string; component: WorkComponent }[];
  /** What takes the pointer and the keys on the image just now, if anything. */
  tool?: (step: Step) => Tool | undefined;
  /** Ends what its tools and dialogs have begun. It is called when other frames are opened, or the work is closed. */
  reset?: () => void;
  /** At the top of the panel, in every step that shows the image. */
  banner?: WorkComponent;
  /** Always mounted. */
  dialogs?: Component;
}
