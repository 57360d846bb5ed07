import { projectionSchema, type viewCalls } from '../../contract/calls/view.ts';
import type { FrameRequest, Picture, Subject } from '../../contract/view.ts';
import { outlineShadow } from '../../core/correct/masks/shadow-outline.ts';
import { assembledScene, inspectCell } from '../../core/view/assembled-scene.ts';
import { assemblyOf, geometryToAssemble } from '../../core/view/assembly.ts';
import type { EvaluatedFrame } from '../../core/view/frame-evaluator.ts';
import { inspectPixel } from '../../core/view/inspect-pixel.ts';
import { registerMap } from '../../core/view/map-sources.ts';
import { measureProfile, measureRegion } from '../../core/view/measure.ts';
import { renderPicture, renderTiles } from '../../core/view/picture.ts';
import { Projector } from '../../core/view/projection.ts';
import { sceneOfFrame, sceneOfMap, type Scene } from '../../core/view/scene.ts';
import { toFailure } from '../../model/errors.ts';
import type { Input } from '../../model/input.ts';
import { devicesWithIds, frames, preparer, requireDevice, shownMaps, type EngineHandlers } from './context.ts';

async function borrow<T>(request: FrameRequest, use: (frame: EvaluatedFrame) => T): Promise<T> {
  await requireDevice(request.device);
  return frames.borrow(request, use);
}

const projector = new Projector(async ({ recipe, device }) => ({
  prepared: await preparer.prepare(recipe),
  devices: await devicesWithIds(device),
}));
registerMap('projection', {
  settings: projectionSchema,
  followsFrame: false,
  compute: (projection) => projector.project(projection),
});

let knownList = { key: '', files: [] as Input[] };

/** Null if the subject leaves out a list of files that this engine has not seen. */
async function withArrayScene<T>(subject: Subject, use: (scene: Scene) => T): Promise<T | null> {
  const { frame, device, layer, map, fileList } = subject;
  let { recipe } = subject;
  if (recipe && fileList) {
    if (!fileList.isLeftOut) knownList = { key: fileList.key, files: recipe.series.files };
    if (knownList.key !== fileList.key) return null;
    recipe = { ...recipe, series: { ...recipe.series, files: knownList.files } };
  }
  const request = recipe && { recipe, frame, device };
  if (!map) {
    if (!request) throw new Error('There is neither a series nor a map to show.');
    return borrow(request, (evaluated) => use(sceneOfFrame(evaluated, layer)));
  }
  const image = await shownMaps.load(map.source, request);
  try {
    if (request) return await borrow(request, (evaluated) => use(sceneOfMap(image, map.masked, evaluated)));
  } catch (error) {
    // A map that shows no mask needs no frame, which may have no data or be gone.
    if (map.masked || toFailure(error).code === 'fault') throw error;
  }
  return use(sceneOfMap(image, false, undefined));
}

function withScene<T>(subject: Subject, use: (scene: Scene) => T): Promise<T | null> {
  return withArrayScene(subject, (scene) => {
    const assembly = subject.assembled && scene.frame && assemblyOf(scene.frame.prepared);
    return use(assembly ? assembledScene(scene, assembly) : scene);
  });
}

const panelsIn = ({ cells, frame }: Scene): Picture['panels'] =>
  cells ? 'assembled' : frame && geometryToAssemble(frame.prepared) && 'stored';

export const viewHandlers: EngineHandlers<typeof viewCalls> = {
  renderView: (request) =>
    withScene(request, (scene) => ({ panels: panelsIn(scene), ...renderPicture(scene, request) })),
  renderTiles: (request) => withScene(request, (scene) => renderTiles(scene, request)),
  inspectPixel: ({ row, column, ...subject }) =>
    withScene(subject, (scene) =>
      scene.cells ? inspectCell(scene.cells, { row, column }) : inspectPixel(scene, row, column),
    ),
  measureProfile: ({ from, to, width, ...subject }) =>
    withScene(subject, ({ image }) => measureProfile(image, from, to, width)),
  measureRegion: ({ from, to, ...subject }) =>
    withScene(subject, ({ image, cells }) => measureRegion(image, from, to, cells)),
  outlineShadow: ({ row, column, share, margin, ...subject }) =>
    withScene(subject, ({ image }) => outlineShadow({ ...image, hiddenFlags: 0xff }, { row, column }, share, margin)),

  async projectSeries(projection, control) {
    return { frames: (await projector.project(projection, control)).frames };
  },
};
