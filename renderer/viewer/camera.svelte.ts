import { devicePixelRatio } from 'svelte/reactivity/window';
import type { Point } from '../../electron/contract/recipe.ts';
import { largestScreen, type Viewport } from '../../electron/contract/view.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

/** CSS pixels from the stage's corner. */
export interface ScreenPoint {
  x: number;
  y: number;
}

const fitMargin = 12;
const largestZoom = 96;

/** Which part of the image the stage shows. Row 0 is at the top. */
class Camera {
  width = $state(0);
  height = $state(0);
  /** Undefined while the whole image is fitted, so that it follows the window's size. */
  private placed = $state.raw<{ centre: Point; zoom: number }>();

  private readonly rows = $derived(workspace.series?.rows ?? 1);
  private readonly columns = $derived(workspace.series?.columns ?? 1);
  private readonly fittingZoom = $derived(
    Math.max(1e-4, Math.min((this.width - 2 * fitMargin) / this.columns, (this.height - 2 * fitMargin) / this.rows)),
  );

  /** CSS pixels to one image pixel. */
  readonly zoom = $derived(this.placed?.zoom ?? this.fittingZoom);
  readonly centre = $derived(this.placed?.centre ?? { row: this.rows / 2, column: this.columns / 2 });
  readonly top = $derived(this.centre.row - this.height / 2 / this.zoom);
  readonly left = $derived(this.centre.column - this.width / 2 / this.zoom);

  /** In the screen's own pixels. */
  readonly viewport: Viewport = $derived.by(() => {
    const ratio = devicePixelRatio.current ?? 1;
    const length = (css: number): number => Math.max(1, Math.min(largestScreen, Math.ceil(css * ratio)));
    const { top, left } = this;
    return { top, left, zoom: this.zoom * ratio, width: length(this.width), height: length(this.height) };
  });

  toImage({ x, y }: ScreenPoint): Point {
    return { row: this.top + y / this.zoom, column: this.left + x / this.zoom };
  }

  toScreen({ row, column }: Point): ScreenPoint {
    return { x: (column - this.left) * this.zoom, y: (row - this.top) * this.zoom };
  }

  /** The pixel that holds a point, if the image does. */
  pixelAt({ row, column }: Point): Point | undefined {
    const isInside = row >= 0 && row < this.rows && column >= 0 && column < this.columns;
    return isInside ? { row: Math.floor(row), column: Math.floor(column) } : undefined;
  }

  fit(): void {
    this.placed = undefined;
  }

  /** Moves the picture by so many CSS pixels. */
  pan(x: number, y: number): void {
    this.place({ row: this.centre.row - y / this.zoom, column: this.centre.column - x / this.zoom }, this.zoom);
  }

  /** The point `about` stays where it is on the screen. */
  zoomBy(factor: number, about = this.centre): void {
    const zoom = Math.min(Math.max(largestZoom, this.fittingZoom), Math.max(this.fittingZoom / 4, this.zoom * factor));
    const towards = (axis: keyof Point): number => about[axis] + ((this.centre[axis] - about[axis]) * this.zoom) / zoom;
    this.place({ row: towards('row'), column: towards('column') }, zoom);
  }

  /** Some of the image always stays in sight. */
  private place({ row, column }: Point, zoom: number): void {
    const near = (at: number, length: number, screen: number): number =>
      Math.max((-0.4 * screen) / zoom, Math.min(length + (0.4 * screen) / zoom, at));
    const centre = { row: near(row, this.rows, this.height), column: near(column, this.columns, this.width) };
    this.placed = { centre, zoom };
  }
}

export const camera = new Camera();
