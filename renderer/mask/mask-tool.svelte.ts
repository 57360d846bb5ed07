import { distanceBetween } from '../../electron/model/mask/shapes.ts';
import type { Point } from '../../electron/model/recipe.ts';
import { isShape, type MaskShape, type MaskStep } from '../../electron/model/recipe/mask.ts';
import { assembled } from '../assembled/assembled.svelte.ts';
import { camera } from '../viewer/camera.svelte.ts';
import { display } from '../viewer/display.svelte.ts';
import { handleReach, type Gesture, type Tool } from '../viewer/gesture.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { beamstop } from './beamstop.svelte.ts';
import { beginDrawing, type Drawing } from './drawing.ts';
import { editMask } from './edit-mask.ts';
import { modes, type Mode } from './modes.ts';
import { distancesToSides, handlesOf, moved, touches, vertexAt, withHandleAt } from './shape-editing.ts';

export const widestBrush = 2000;
const isNear = (a: Point, b: Point): boolean => distanceBetween(a, b) * camera.zoom <= handleReach;

const arrows: Partial<Record<string, { x: number; y: number }>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Draws and edits the recipe's shapes. A gesture changes the recipe once, at its end. */
class MaskTool implements Tool {
  mode = $state<Mode>('select');
  /** Whether new shapes unmask. */
  unmasks = $state(false);
  /** Of the brush, the eraser and new lines, in pixels. */
  width = $state(10);
  selected = $state<number>();
  /** The shape under the pointer's hand, which stands in for the selected one if there is one. */
  draft = $state.raw<MaskShape>();
  vertices = $state.raw<Point[]>([]);
  pointer = $state.raw<Point>({ row: 0, column: 0 });

  readonly worksAssembled = true;
  readonly steps = $derived(workspace.work?.recipe.mask.shapes ?? []);
  readonly selectedStep = $derived(this.selected === undefined ? undefined : this.steps[this.selected]);
  readonly selectedShape = $derived(
    this.selectedStep && isShape(this.selectedStep) && !display.isAssembled ? this.selectedStep : undefined,
  );
  readonly paints = $derived(this.mode === 'stroke' || this.mode === 'eraser');
  readonly cursor = $derived.by(() => {
    if (this.handleAt(this.pointer) >= 0) return 'grab';
    return this.mode === 'select' && this.shapeAt(this.pointer) >= 0 ? 'move' : 'crosshair';
  });

  choose(mode: Mode): void {
    this.mode = mode;
    this.vertices = [];
    if (mode !== 'select') this.selected = undefined;
  }

  reset(): void {
    this.choose('select');
    this.selected = this.draft = undefined;
    this.unmasks = false;
  }

  /** Undoes the last corner of a polygon that is being drawn. False if none is. */
  takeBackVertex(): boolean {
    if (this.vertices.length === 0 || workspace.step !== 'Mask') return false;
    this.vertices = this.vertices.slice(0, -1);
    return true;
  }

  add(step: MaskStep): void {
    const unmasks = isShape(step) && (this.mode === 'eraser' || this.unmasks);
    const added = unmasks ? { ...step, unmask: true } : step;
    if (!isShape(added) || !display.isAssembled) this.append(added);
    else void assembled.pixelsUnder(added).then((pixels) => pixels && this.append(pixels));
  }

  private append(step: MaskStep): void {
    editMask({ shapes: [...this.steps, step] });
    this.selected = this.steps.length - 1;
  }

  /** For work without a pointer: the shape's numbers can then be typed. */
  addAtCentre(): void {
    const { mode } = this;
    const { row, column } = camera.centre;
    const size = Math.max(2, Math.round(40 / camera.zoom));
    const at = (down: number, right: number): Point => ({
      row: Math.round(row) + down * size,
      column: Math.round(column) + right * size,
    });
    if (mode === 'select') return;
    if (mode === 'beamstop') this.fill(camera.centre);
    else if (mode === 'polygon') this.add({ kind: 'polygon', points: [at(-1, 1), at(1, 1), at(1, -1)] });
    else {
      const shape = beginDrawing(mode, mode === 'sector' ? at(-1, 0) : at(-1, -1), this.width)(at(1, 1), false);
      if (shape) this.add(shape);
    }
  }

  replaceSelected(step: MaskStep, control?: string): void {
    if (this.selected === undefined || !this.selectedStep) return;
    if (JSON.stringify(step) === JSON.stringify(this.selectedStep)) return;
    editMask({ shapes: this.steps.with(this.selected, step) }, control && `shape ${this.selected} ${control}`);
  }

  remove(index: number): void {
    editMask({ shapes: this.steps.toSpliced(index, 1) });
    this.selected = undefined;
  }

  press(point: Point): Gesture | undefined {
    const { mode } = this;
    if (mode === 'select') return this.grab(point);
    this.selected = undefined;
    if (mode === 'polygon') return { end: (at) => this.addVertex(at) };
    if (mode === 'beamstop') return { end: (at) => this.fill(at) };
    const drawing = beginDrawing(mode, point, this.width);
    // A click of the brush leaves a dot.
    if (this.paints) this.draft = drawing(point, false);
    return this.drag(drawing, (shape) => this.add(shape));
  }

  hover(point: Point): void {
    this.pointer = point;
  }

  /** On a selected polygon or stroke, takes away the corner under the pointer, or adds one to a polygon's side. */
  doubleClick(): void {
    const shape = this.selectedShape;
    if (this.mode !== 'select') this.closePolygon();
    if (this.mode !== 'select' || !shape || !('points' in shape)) return;
    const { points } = shape;
    const corner = this.handleAt(this.pointer);
    const side = distancesToSides(points, this.pointer).findIndex((distance) => distance * camera.zoom <= handleReach);
    if (corner >= 0 && points.length > (shape.kind === 'polygon' ? 3 : 1)) {
      this.replaceSelected({ ...shape, points: points.toSpliced(corner, 1) });
    } else if (corner < 0 && side >= 0) {
      this.replaceSelected({ ...shape, points: points.toSpliced(side, 0, vertexAt(this.pointer)) });
    }
  }

  key(key: string): boolean {
    const isDeleting = key === 'Delete' || key === 'Backspace';
    const arrow = arrows[key];
    const mode = (Object.keys(modes) as Mode[]).find((name) => modes[name].key === key.toLowerCase());
    if (this.vertices.length > 0 && key === 'Enter') this.closePolygon();
    else if (this.vertices.length > 0 && isDeleting) this.takeBackVertex();
    else if (this.vertices.length > 0 && key === 'Escape') this.vertices = [];
    else if (this.selected !== undefined && this.selectedStep && isDeleting) this.remove(this.selected);
    else if (this.selectedShape && arrow)
      this.replaceSelected(moved(this.selectedShape, camera.alongImage(arrow)), 'keys');
    else if (this.mode !== 'select' && key === 'Escape') this.choose('select');
    else if (this.selectedStep && key === 'Escape') this.selected = undefined;
    else if (mode) this.choose(mode);
    else if (key.toLowerCase() === 'u') this.unmasks = !this.unmasks;
    else if (key === '[') this.width = Math.max(1, Math.floor(this.width / 1.25));
    else if (key === ']') this.width = Math.min(widestBrush, Math.ceil(this.width * 1.25));
    else return false;
    return true;
  }

  private fill(point: Point): void {
    const seed = camera.pixelAt(point);
    if (seed) void beamstop.fill(seed, this.unmasks).then((place) => (this.selected = place));
  }

  private handleAt(point: Point): number {
    if (this.mode !== 'select' || !this.selectedShape) return -1;
    const distances = handlesOf(this.selectedShape).map((handle) => distanceBetween(handle, point) * camera.zoom);
    const nearest = distances.reduce((a, b) => Math.min(a, b));
    // On a small shape the handles would leave nothing to move it by.
    const reach = touches(this.selectedShape, point, 0) ? handleReach / 2 : handleReach;
    return nearest <= reach ? distances.indexOf(nearest) : -1;
  }

  /** The selected shape comes first, so that one beneath others can be moved once it is chosen from the list. */
  private shapeAt(point: Point): number {
    if (display.isAssembled) return -1;
    const isTouched = (step?: MaskStep): boolean => !!step && isShape(step) && touches(step, point, 3 / camera.zoom);
    return isTouched(this.selectedStep) ? (this.selected ?? -1) : this.steps.findLastIndex(isTouched);
  }

  private grab(point: Point): Gesture | undefined {
    const handle = this.handleAt(point);
    if (handle < 0) this.selected = this.shapeAt(point) < 0 ? undefined : this.shapeAt(point);
    const held = this.selectedShape;
    if (!held) return undefined;
    // Shapes move by whole pixels, and so keep their count.
    const by = (to: Point): Point => ({
      row: Math.round(to.row - point.row),
      column: Math.round(to.column - point.column),
    });
    return this.drag(
      (to, even) => (handle < 0 ? moved(held, by(to)) : withHandleAt(held, handle, to, even)),
      (shape) => this.replaceSelected(shape),
    );
  }

  private drag(shapeAt: Drawing, commit: (shape: MaskShape) => void): Gesture {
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
}

export const maskTool = new MaskTool();
