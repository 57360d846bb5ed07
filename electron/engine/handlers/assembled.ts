import type { assembledCalls } from '../../contract/calls/assembled.ts';
import { strongestRingsIn } from '../../core/instrument/placement/guides.ts';
import { outlinesOf } from '../../core/view/assembled-outlines.ts';
import { assemblyOf, boxesUnder } from '../../core/view/assembly.ts';
import { evaluate, preparer, type EngineHandlers } from './context.ts';

export const assembledHandlers: EngineHandlers<typeof assembledCalls> = {
  async outlineAssembly({ rings, ...request }) {
    const assembly = assemblyOf(await preparer.prepare(request.recipe, { frame: request.frame }));
    if (!assembly) return null;
    if (rings !== 'strongest') return outlinesOf(assembly, rings);
    const angles = assembly.isNominal ? [] : strongestRingsIn(assembly.placement, (await evaluate(request)).value);
    return outlinesOf(assembly, angles);
  },

  async pixelsUnder({ recipe, frame, shape }) {
    const assembly = assemblyOf(await preparer.prepare(recipe, { frame }));
    return assembly ? boxesUnder(assembly, shape) : null;
  },
};
