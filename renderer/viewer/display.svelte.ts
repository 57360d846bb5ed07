import type { Layer, Limits, MapSource, Subject, ViewRequest } from '../../electron/contract/view.ts';
import type { ColourMap } from '../../electron/model/display/colour-maps.ts';
import type { Scale } from '../../electron/model/display/scales.ts';
import type { Point, Recipe, Shape } from '../../electron/model/recipe.ts';
import { api } from '../bridge/api.ts';
import { Latest } from '../bridge/latest.svelte.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { PictureFeed } from './picture-feed.svelte.ts';
import { aboutSubject } from './subject-calls.ts';

export interface ShownMap {
  title: string;
  unit?: string;
  /** Gets diverging colours about zero. */
  signed?: boolean;
  /** An image in the frames' colours. Unless it is `masked`, its pixels are not taken to be theirs. */
  likeFrames?: boolean;
  /** Lies under the mask, and stays on show in every step. */
  masked?: boolean;
  source: MapSource;
  /** The file of the result that it belongs to. */
  madeAs?: string;
}

interface Colours {
  scale: Scale;
  colourMap: ColourMap;
}

/** How the image is shown. None of this changes any data. */
class Display {
  layer = $state<Layer>('raw');
  /** Is shown in place of the frame. */
  map = $state.raw<ShownMap>();
  /** The title of a feature's view that is shown in place of the image. */
  view = $state<string>();
  /** Free panels are to be shown as the sample sees them. */
  wantsAssembled = $state(false);
  /** Changes to the recipe that are shown but not yet made. */
  preview = $state.raw<Partial<Recipe>>();
  /** The frames' colours. */
  scale = $state<Scale>('log');
  colourMap = $state<ColourMap>('inferno');
  private mapColours = $state<Colours>({ scale: 'linear', colourMap: 'viridis' });
  reduction = $state<ViewRequest['reduction']>('largest');
  /** Where the raw frame ends and the corrected one begins, as a share of the stage's width. */
  split = $state<number>();
  /** A layer or map without limits here has automatic ones. */
  private limits = $state.raw<Partial<Record<Layer | 'map', Limits>>>({});
  hovered = $state.raw<Point>();
  pinned = $state.raw<Point>();

  readonly picture = new PictureFeed();
  readonly hoveredPixel = new Latest(aboutSubject(api.inspectPixel));
  readonly pinnedPixel = new Latest(aboutSubject(api.inspectPixel));
  readonly report = $derived(this.picture.answer?.result.report);

  /** The colours of what is on show, to be read and set. */
  readonly colours: Colours = $derived(this.map && !this.map.likeFrames ? this.mapColours : this);
  readonly chosenLimits = $derived(this.limits[this.map ? 'map' : this.layer]);
  readonly showsFlags = $derived(!this.map && this.layer === 'flags');
  readonly isSplit = $derived(this.split !== undefined && !this.map && this.layer === 'corrected');
  readonly hasFramesPixels = $derived(!this.map?.likeFrames || this.map.masked === true);
  readonly title = $derived(this.map?.title ?? this.layer);
  readonly unit = $derived.by(() => {
    if (this.map) return this.map.unit;
    const corrected = this.report?.unit;
    const variance = corrected && (/^\w+$/.test(corrected) ? `${corrected}²` : `(${corrected})²`);
    return { raw: 'ADU', corrected, variance, flags: undefined }[this.layer];
  });

  /** Whether the picture on show is so. Points on the image then count its cells, and not the frames' pixels. */
  readonly isAssembled = $derived(this.picture.answer?.result.panels === 'assembled');

  readonly shape: Shape = $derived.by(() => {
    const { answer } = this.picture;
    if (answer && (this.isAssembled || (this.map && answer.request.map))) return answer.result.shape;
    return [workspace.series?.rows ?? 1, workspace.series?.columns ?? 1];
  });

  /** Undefined while there is nothing that the engine could be asked for. */
  readonly subject: Subject | undefined = $derived.by(() => {
    const { work, frame } = workspace;
    if (compute.stopped || (!work && !this.map)) return undefined;
    const { source, signed = false, masked = false } = this.map ?? {};
    const map = source && { source, signed, masked: masked || workspace.step === 'Mask' };
    const recipe = work && { ...work.recipe, ...this.preview };
    const assembled = this.wantsAssembled && this.hasFramesPixels;
    return { recipe, frame, device: compute.device, layer: this.layer, map, assembled };
  });

  setLimits(limits: Limits | undefined): void {
    this.limits = { ...this.limits, [this.map ? 'map' : this.layer]: limits };
  }

  resetLimits(): void {
    this.limits = {};
  }

  showLayer(layer: Layer): void {
    this.layer = layer;
    this.map = this.view = undefined;
  }

  showView(title: string): void {
    this.view = title;
    this.map = undefined;
  }

  showMap(map: ShownMap): void {
    const isNew = map.title !== this.map?.title;
    this.map = $state.snapshot(map);
    this.view = undefined;
    if (!isNew) return;
    this.mapColours = { scale: 'linear', colourMap: map.signed ? 'diverging' : 'viridis' };
    this.setLimits(undefined);
  }

  closeMap(): void {
    this.map = undefined;
  }

  /** A correction changes nothing that the raw layer shows. */
  showCorrections(): void {
    if (this.layer === 'raw') this.layer = 'corrected';
  }

  toggleSplit(): void {
    this.split = this.isSplit && this.view === undefined ? undefined : 0.5;
    this.showLayer('corrected');
  }
}

export const display = new Display();
