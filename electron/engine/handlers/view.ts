import type { viewCalls } from '../../contract/calls/view.ts';
import { inspectPixel } from '../../core/view/inspect-pixel.ts';
import { renderPicture } from '../../core/view/picture.ts';
import { evaluate, type EngineHandlers } from './context.ts';

export const viewHandlers: EngineHandlers<typeof viewCalls> = {
  renderView: async (request) => renderPicture(await evaluate(request), request),
  inspectPixel: async (request) => inspectPixel(await evaluate(request), request.row, request.column),
};
