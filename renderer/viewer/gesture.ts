import type { Point } from '../../electron/model/recipe.ts';

/** CSS pixels within which the pointer takes hold of a handle. */
export const handleReach = 8;

/** What a press of the pointer began. Points are in image pixels. */
export interface Gesture {
  move?: (point: Point, event: PointerEvent) => void;
  end?: (point: Point) => void;
  cancel?: () => void;
}

/** Something that uses the pointer and the keys on the image. What it leaves alone pans and zooms. */
export interface Tool {
  readonly cursor: string;
  /** Without this it rests in the assembled view, whose points are not the frames' pixels. */
  readonly worksAssembled?: boolean;
  press(point: Point): Gesture | undefined;
  hover?(point: Point): void;
  doubleClick?(): void;
  /** Whether it used the key. */
  key(key: string): boolean;
}
