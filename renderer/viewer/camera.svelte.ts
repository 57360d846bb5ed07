import { devicePixelRatio } from 'svelte/reactivity/window';
import { largestScreen, type Viewport } from '../../electron/contract/view.ts';
import type { Point } from '../../electron/model/recipe.ts';
import { display } from './display.svelte.ts';

/** CSS pixels from the stage's corner. */
export interface ScreenPoint {
  x: number;
  y: number;
}

/** Where a step along the columns, and one along the rows, goes on the screen: x and y of each, as in a CSS matrix. */
export type Axes = [number, number, number, number];
const upright: Axes = [1, 0, 0, 1];

const fitMargin = 12;
const largestZoom = 128;

/** Which part of the image the stage shows, and which way round. Upright, row 0 is at the top. */
class Camera {
  width = $state(0);
  height = $state(0);
  axes = $state.raw(upright);
  /** Undefined while the whole image is fitted, so that it follows the window's size. */
  private placed = $state.raw<{ centre: Point; zoom: number }>();

  readonly rows = $derived(display.shape[0]);
  readonly columns = $derived(display.shape[1]);
  readonly isUpright = $derived(this.axes.every((entry, index) => entry === upright[index]));
  /** The stage's size along the image's axes. */
  private readonly room = $derived(
    this.axes[0] === 0 ? { row: this.width, column: this.height } : { row: this.height, column: this.width },
  );
  private readonly fittingZoom = $derived(
    Math.max(
      1e-4,
      Math.min((this.room.column - 2 * fitMargin) / this.columns, (this.room.row - 2 * fitMargin) / this.rows),
    ),
  );

  /** CSS pixels to one image pixel. */
  readonly zoom = $derived(this.placed?.zoom ?? this.fittingZoom);
  readonly centre = $derived(this.placed?.centre ?? { row: this.rows / 2, column: this.columns / 2 });

  // Screen pixels lie on a grid that is fixed to the image, so that nothing shimmers while it is panned.
  private readonly screenZoom = $derived(this.zoom * (devicePixelRatio.current ?? 1));
  private readonly firstRow = $derived(this.edge('row', -1, this.rows));
  private readonly lastRow = $derived(this.edge('row', 1, this.rows));
  private readonly firstColumn = $derived(this.edge('column', -1, this.columns));
  private readonly lastColumn = $derived(this.edge('column', 1, this.columns));

  /** The part of the image that is in sight, in the file's order and the screen's own pixels. */
  readonly viewport: Viewport = $derived({
    top: this.firstRow / this.screenZoom,
    left: this.firstColumn / this.screenZoom,
    zoom: this.screenZoom,
    height: Math.max(1, Math.min(largestScreen, this.lastRow - this.firstRow)),
    width: Math.max(1, Math.min(largestScreen, this.lastColumn - this.firstColumn)),
  });

  /** A step on the screen as one on the image, of the same length. */
  alongImage({ x, y }: ScreenPoint): Point {
    const [a, b, c, d] = this.axes;
    return { row: c * x + d * y, column: a * x + b * y };
  }

  toImage({ x, y }: ScreenPoint): Point {
    const { row, column } = this.alongImage({ x: x - this.width / 2, y: y - this.height / 2 });
    return { row: this.centre.row + row / this.zoom, column: this.centre.column + column / this.zoom };
  }

  toScreen({ row, column }: Point): ScreenPoint {
    const [a, b, c, d] = this.axes;
    const [down, right] = [(row - this.centre.row) * this.zoom, (column - this.centre.column) * this.zoom];
    return { x: this.width / 2 + a * right + c * down, y: this.height / 2 + b * right + d * down };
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
    this.place(this.toImage({ x: this.width / 2 - x, y: this.height / 2 - y }), this.zoom);
  }

  /** The point `about` stays where it is on the screen. */
  zoomBy(factor: number, about = this.centre): void {
    const zoom = Math.min(Math.max(largestZoom, this.fittingZoom), Math.max(this.fittingZoom / 4, this.zoom * factor));
    const towards = (axis: keyof Point): number => about[axis] + ((this.centre[axis] - about[axis]) * this.zoom) / zoom;
    this.place({ row: towards('row'), column: towards('column') }, zoom);
  }

  turn(how: 'clockwise' | 'leftRight' | 'upDown' | 'upright'): void {
    const [a, b, c, d] = this.axes;
    const turned: Record<typeof how, Axes> = {
      clockwise: [-b, a, -d, c],
      leftRight: [-a, b, -c, d],
      upDown: [a, -b, c, -d],
      upright,
    };
    this.axes = turned[how];
  }

  private edge(axis: keyof Point, side: -1 | 1, length: number): number {
    const at = this.centre[axis] + (side * this.room[axis]) / 2 / this.zoom;
    return (side < 0 ? Math.floor : Math.ceil)(Math.max(0, Math.min(length, at)) * this.screenZoom);
  }

  /** Some of the image always stays in sight. */
  private place({ row, column }: Point, zoom: number): void {
    const near = (at: number, length: number, screen: number): number =>
      Math.max((-0.4 * screen) / zoom, Math.min(length + (0.4 * screen) / zoom, at));
    const centre = { row: near(row, this.rows, this.room.row), column: near(column, this.columns, this.room.column) };
    this.placed = { centre, zoom };
  }
}

export const camera = new Camera();
