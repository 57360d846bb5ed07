import type { MaskShape, Point } from '../../electron/contract/recipe.ts';
import { camera } from '../viewer/camera.svelte.ts';
import type { Gesture, Tool } from '../viewer/gesture.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { boxBetween, cornersOf, holds, moved, vertexAt, withCornerAt } from './shape-editing.ts';

export type Mode = 'select' | MaskShape['kind'];

/** CSS pixels within which the pointer takes hold of a corner. */
const reach = 8;
const isNear = (a: Point, b: Point): boolean => Math.hypot(a.row - b.row, a.column - b.column) * camera.zoom <= reach;

/** Draws and edits the recipe's shapes. A gesture changes the recipe once, at its end. */
class MaskTool implements Tool {
  mode = $state<Mode>('select');
  selected = $state<number>();
  /** The shape under the pointer's hand, which stands in for the selected one if there is one. */
  draft = $state.raw<MaskShape>();
  vertices = $state.raw<Point[]>([]);
  pointer = $state.raw<Point>({ row: 0, column: 0 });

  readonly shapes = $derived(workspace.work?.recipe.mask.shapes ?? []);
  readonly selectedShape = $derived(this.selected === undefined ? undefined : this.shapes[this.selected]);
  readonly cursor = $derived(
    this.mode === 'select' && this.shapes.some((shape) => holds(shape, this.pointer)) ? 'move' : 'crosshair',
  );

  choose(mode: Mode): void {
    this.mode = mode;
    this.vertices = [];
    if (mode !== 'select') this.selected = undefined;
  }

  add(shape: MaskShape): void {
    this.setShapes([...this.shapes, shape]);
    this.selected = this.shapes.length - 1;
  }

  /** For work without a pointer: the shape's numbers can then be typed. */
  addAtCentre(): void {
    const { row, column } = camera.centre;
    const size = Math.max(2, Math.round(40 / camera.zoom));
    const box = { top: Math.round(row) - size, left: Math.round(column) - size, height: 2 * size, width: 2 * size };
    const points = cornersOf({ kind: 'rectangle', ...box }).slice(1);
    this.add(
      this.mode === 'polygon'
        ? { kind: 'polygon', points }
        : { kind: this.mode === 'ellipse' ? 'ellipse' : 'rectangle', ...box },
    );
  }

  replaceSelected(shape: MaskShape, control?: string): void {
    if (this.selected !== undefined && this.selectedShape)
      this.setShapes(this.shapes.with(this.selected, shape), control);
  }

  remove(index: number): void {
    this.setShapes(this.shapes.toSpliced(index, 1));
    this.selected = undefined;
  }

  press(point: Point): Gesture | undefined {
    const { mode } = this;
    if (mode === 'select') return this.grab(point);
    this.selected = undefined;
    if (mode === 'polygon') return { end: (at) => this.addVertex(at) };
    return this.drag(
      (to, square) => boxBetween(mode, point, to, { square }),
      (shape) => this.add(shape),
    );
  }

  hover(point: Point): void {
    this.pointer = point;
  }

  doubleClick(): void {
    this.closePolygon();
  }

  key(key: string): boolean {
    const isDeleting = key === 'Delete' || key === 'Backspace';
    if (this.vertices.length > 0 && key === 'Enter') this.closePolygon();
    else if (this.vertices.length > 0 && isDeleting) this.vertices = this.vertices.slice(0, -1);
    else if (this.vertices.length > 0 && key === 'Escape') this.vertices = [];
    else if (this.selected !== undefined && this.selectedShape && isDeleting) this.remove(this.selected);
    else if (this.mode !== 'select' && key === 'Escape') this.choose('select');
    else return false;
    return true;
  }

  private grab(point: Point): Gesture | undefined {
    const held = this.selectedShape;
    const corner = held ? cornersOf(held).findIndex((at) => isNear(at, point)) : -1;
    const replace = (shape: MaskShape): void => {
      if (JSON.stringify(shape) !== JSON.stringify(this.selectedShape)) this.replaceSelected(shape);
    };
    if (held && corner >= 0) return this.drag((to, square) => withCornerAt(held, corner, to, square), replace);

    const index = this.shapes.findLastIndex((shape) => holds(shape, point));
    const shape = this.shapes[index];
    this.selected = shape ? index : undefined;
    return (
      shape && this.drag((to) => moved(shape, { row: to.row - point.row, column: to.column - point.column }), replace)
    );
  }

  private drag(
    shapeAt: (to: Point, square: boolean) => MaskShape | undefined,
    commit: (shape: MaskShape) => void,
  ): Gesture {
    return {
      move: (to, { shiftKey }) => (this.draft = shapeAt(to, shiftKey)),
      cancel: () => (this.draft = undefined),
      end: () => {
        if (this.draft) commit(this.draft);
        this.draft = undefined;
      },
    };
  }

  private addVertex(point: Point): void {
    const [first, last] = [this.vertices[0], this.vertices.at(-1)];
    if (first && this.vertices.length >= 3 && isNear(first, point)) this.closePolygon();
    // The second click of a double click adds nothing.
    else if (!last || !isNear(last, point)) this.vertices = [...this.vertices, vertexAt(point)];
  }

  private closePolygon(): void {
    if (this.vertices.length >= 3) this.add({ kind: 'polygon', points: this.vertices });
    this.vertices = [];
  }

  private setShapes(shapes: MaskShape[], control?: string): void {
    if (workspace.work) workspace.edit({ mask: { ...workspace.work.recipe.mask, shapes } }, control);
  }
}

export const maskTool = new MaskTool();
