import { untrack } from 'svelte';
import type { Picture, Tile, Viewport, ViewRequest } from '../../electron/contract/view.ts';
import type { Failure } from '../../electron/model/errors.ts';
import { api } from '../bridge/api.ts';
import { Latest } from '../bridge/latest.svelte.ts';
import { hasSameFields } from '../common/same-fields.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { aboutSubject } from './subject-calls.ts';
import { isNear, missingTiles, tileSide } from './tiles.ts';

export type PlacedTile = Tile & { viewport: Viewport };

/** In screen pixels beyond what is in sight. */
const drawnAhead = tileSide;
const keptWithin = 3 * tileSide;
const tilesAtOnce = 12;
/** Surroundings wait this long after a new picture, since the next edit, frame or zoom would throw them away. */
const pauseMs = 150;

const renderView = aboutSubject(api.renderView);
const renderTiles = aboutSubject(api.renderTiles);

/** Keeps the picture up to date: first what is in sight, and then, for a pan, its surroundings. */
export class PictureFeed {
  private readonly whole = new Latest(async (request: ViewRequest) => {
    const picture = await renderView(request);
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.surround(), this.sight === request.viewport ? pauseMs : 0);
    return picture;
  });
  private sight = $state.raw<Viewport>();
  private surroundings = $state.raw<{ of: Picture; tiles: PlacedTile[] }>();
  private isSurrounding = false;
  private timer?: number;

  /** The first is the picture as it was answered. All have its zoom. */
  readonly tiles: PlacedTile[] = $derived.by(() => {
    const { answer } = this.whole;
    if (!answer) return [];
    const around = this.surroundings?.of === answer.result ? this.surroundings.tiles : [];
    return [{ ...answer.result, viewport: answer.request.viewport }, ...around];
  });

  /** Whether anything in sight is out of date or not drawn yet. */
  readonly busy: boolean = $derived(this.whole.busy || this.missing(0).length > 0);

  get answer(): { request: ViewRequest; result: Picture } | undefined {
    return this.whole.answer;
  }

  get failure(): Failure | undefined {
    return this.whole.failure;
  }

  ask(request: ViewRequest): void {
    untrack(() => {
      const { newest, failure } = this.whole;
      const { viewport } = request;
      const isPan = newest?.viewport.zoom === viewport.zoom && hasSameFields(request, { ...newest, viewport });
      this.sight = viewport;
      if (isPan && !failure) void this.surround();
      else this.whole.ask(request);
    });
  }

  private missing(reach: number): Viewport[] {
    const { sight, answer } = this;
    if (!sight || sight.zoom !== answer?.request.viewport.zoom) return [];
    const drawn = this.tiles.map(({ viewport }) => viewport);
    return missingTiles(sight, reach, answer.result.shape, drawn);
  }

  private async surround(): Promise<void> {
    if (this.isSurrounding) return;
    this.isSurrounding = true;
    while (await this.addTiles());
    this.isSurrounding = false;
  }

  /** False once there is nothing to add. */
  private async addTiles(): Promise<boolean> {
    const { answer, sight } = this;
    // A stopped engine is not started for this.
    if (!answer || !sight || this.whole.busy || compute.stopped) return false;
    const viewports = this.missing(this.busy ? 0 : drawnAhead).slice(0, tilesAtOnce);
    if (viewports.length === 0) return false;
    const fresh = await renderTiles({ ...answer.request, viewports }).catch(() => undefined);
    if (this.answer !== answer || this.whole.newest !== answer.request) return this.busy;
    if (fresh?.version !== answer.result.version) {
      // A file was replaced, or has gone. Once the tiles are needed, a whole new picture shows that, or says why not.
      if (this.busy && !compute.stopped) this.whole.ask({ ...answer.request, viewport: this.sight ?? sight });
      return false;
    }
    const kept = this.tiles.slice(1).filter(({ viewport }) => isNear(viewport, this.sight ?? sight, keptWithin));
    const added = fresh.tiles.flatMap((tile, index) =>
      viewports[index] ? [{ ...tile, viewport: viewports[index] }] : [],
    );
    this.surroundings = { of: answer.result, tiles: [...kept, ...added] };
    return true;
  }
}
