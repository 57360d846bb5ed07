import { randomUUID } from 'node:crypto';
import type {
  Limits,
  Picture,
  Rendering,
  Tile,
  Tiles,
  TilesRequest,
  Tint,
  Viewport,
  ViewRequest,
} from '../../contract/view.ts';
import { flagStyles } from '../../model/mask/pixel.ts';
import { native } from '../base/native/addon.ts';
import type { FlaggedImage } from '../base/native/view.ts';
import { labelPixels } from '../correct/masks/layers.ts';
import { laidOutLike, onCells } from './assembled-scene.ts';
import type { Assembly } from './assembly.ts';
import { flagColours, labelColours, plainColour, scaledRamp } from './colours.ts';
import { contrastOf, type Contrast } from './contrast.ts';
import { sceneOfFrame, valueAt, type Scene } from './scene.ts';

const mostNumbers = 20_000;
/** Raw and corrected values share one colour scale while their spans differ by less than this factor. */
const mostSharedRatio = 4;

let labelled = { mask: undefined as Uint8Array | undefined, key: '', labels: new Uint8Array() as Uint8Array };

/** Kept from one picture to the next, as panning leaves them the same. */
function labelsOf({ mask, image }: Scene, tints: Tint[]): Uint8Array {
  const layers = tints.map(({ layer }) => layer);
  const key = `${image.flags.length} ${layers.join()}`;
  if (labelled.mask !== mask || labelled.key !== key) {
    const into = labelled.labels.length === image.flags.length ? labelled.labels : new Uint8Array(image.flags.length);
    labelled = { mask, key, labels: mask ? labelPixels(mask, layers, into) : into.fill(0) };
  }
  return labelled.labels;
}

let onLastCells: { of: typeof labelled; assembly: Assembly; labels: Uint8Array } | undefined;

function shownLabelsOf(scene: Scene, tints: Tint[]): Uint8Array {
  if (!scene.cells) return labelsOf(scene, tints);
  const { assembly, ofArray } = scene.cells;
  const labels = labelsOf(ofArray, tints);
  if (onLastCells?.of !== labelled || onLastCells.assembly !== assembly) {
    onLastCells = { of: labelled, assembly, labels: onCells(assembly, labels, new Uint8Array(assembly.source.length)) };
  }
  return onLastCells.labels;
}

const names = new WeakMap<object, string>();

function nameOf(version: object): string {
  const name = names.get(version) ?? randomUUID();
  names.set(version, name);
  return name;
}

function numbersOf(image: FlaggedImage, viewport: Viewport): Rendering['numbers'] {
  const within = (from: number, screen: number, length: number): [number, number] => {
    const first = Math.max(0, Math.floor(from));
    return [first, Math.max(0, Math.min(length, Math.ceil(from + screen / viewport.zoom)) - first)];
  };
  const [top, rows] = within(viewport.top, viewport.height, image.rows);
  const [left, columns] = within(viewport.left, viewport.width, image.columns);
  if (rows * columns > mostNumbers) return undefined;
  const values = Float64Array.from({ length: rows * columns }, (_, i) =>
    valueAt(image, (top + Math.floor(i / columns)) * image.columns + left + (i % columns)),
  );
  return { top, left, columns, values };
}

type Look = Omit<ViewRequest, 'viewport'>;

function render(scene: Scene, request: Look, viewport: Viewport, limits: Limits): Rendering {
  const { scale, colourMap, reduction, map } = request;
  const showsFlags = scene.layer === 'flags';
  const plain = { colour: flagStyles.masked.colour, opacity: 1 };
  const tints = showsFlags ? request.tints.map((tint) => ({ ...tint, ...plain })) : request.tints;
  const style = {
    image: scene.image,
    reduction: map?.signed && reduction === 'largest' ? ('furthestFromZero' as const) : reduction,
    low: limits[0],
    high: limits[1],
    ramp: showsFlags ? Uint32Array.of(plainColour) : scaledRamp(colourMap, scale, limits),
    noValue: plainColour,
    flagColours,
    labels: shownLabelsOf(scene, tints),
    labelColours: labelColours(tints),
  };
  const into = new Uint32Array(viewport.width * viewport.height);
  native.renderView({ ...style, viewport, into });
  const numbers = request.withNumbers && !showsFlags ? numbersOf(scene.image, viewport) : undefined;
  return { numbers, pixels: new Uint8Array(into.buffer) };
}

/** A flat of raw counts divides by thousands. The raw frame then gets limits that lie to its values as `limits` do. */
function rawLimitsOf(scene: Scene, look: Look, limits: Limits): Limits | undefined {
  if (!look.withRaw || !scene.frame) return undefined;
  const [low, high] = contrastFor(scene, look).limits;
  const [rawLow, rawHigh] = contrastFor(sceneOfFrame(scene.frame, 'raw'), look).limits;
  const ratio = (rawHigh - rawLow) / (high - low);
  const overlaps = rawLow < (low + high) / 2 && low < (rawLow + rawHigh) / 2;
  if (overlaps && ratio < mostSharedRatio && ratio > 1 / mostSharedRatio) return undefined;
  return [rawLow + ratio * (limits[0] - low), rawLow + ratio * (limits[1] - low)];
}

function renderTile(scene: Scene, look: Look, viewport: Viewport, limits: Limits): Tile {
  const raw =
    look.withRaw && scene.frame
      ? render(
          laidOutLike(scene, sceneOfFrame(scene.frame, 'raw')),
          look,
          viewport,
          rawLimitsOf(scene, look, limits) ?? limits,
        )
      : undefined;
  return { raw, ...render(scene, look, viewport, limits) };
}

const contrastFor = (scene: Scene, { scale, map }: Look): Contrast =>
  contrastOf(scene.cells?.ofArray ?? scene, scale, map?.signed ?? false);

/** Only what is visible, already in colour: whole frames are too slow to send to the window. */
export function renderPicture(scene: Scene, request: ViewRequest): Picture {
  const { limits: automatic, histogram } = contrastFor(scene, request);
  const limits = request.limits ?? automatic;
  return {
    version: nameOf(scene.version),
    shape: [scene.image.rows, scene.image.columns],
    limits,
    rawLimits: rawLimitsOf(scene, request, limits),
    histogram,
    report: scene.frame?.report,
    // The pixels come last, or the message's buffer would be doubled and copied for what follows them.
    ...renderTile(scene, request, request.viewport, limits),
  };
}

export function renderTiles(scene: Scene, request: TilesRequest): Tiles {
  const limits = request.limits ?? contrastFor(scene, request).limits;
  const tiles = request.viewports.map((viewport) => renderTile(scene, request, viewport, limits));
  return { version: nameOf(scene.version), tiles };
}
