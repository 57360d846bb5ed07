import { corrections, mapNameOf, termOf, type Correction } from '../../electron/model/corrections.ts';
import { titleOf } from '../maps/names.ts';
import type { ShownMap } from '../viewer/display.svelte.ts';

interface Look {
  title: string;
  unit?: string;
  stages?: number;
}

const looksOf = (correction: Correction): [string, Look][] => {
  const [name, term, isOffset] = [mapNameOf(correction), termOf(correction), correction.kind === 'offset'];
  const title = correction.quantity ? titleOf(term) : correction.title;
  return [
    [name, { title, unit: isOffset ? 'ADU' : undefined }],
    [`${name}Variance`, { title: `Variance of the ${title.toLowerCase()}`, unit: isOffset ? 'ADU²' : undefined }],
  ];
};

/** By their names in the engine. */
const looks: Partial<Record<string, Look>> = {
  ...Object.fromEntries(corrections.flatMap(looksOf)),
  pedestals: { title: 'Pedestal', unit: 'ADU', stages: 3 },
  gains: { title: 'Gain', unit: 'ADU/keV', stages: 3 },
};

export function correctionMap(name: string): ShownMap {
  return { title: looks[name]?.title ?? name, unit: looks[name]?.unit, source: { kind: 'correction', name } };
}

/** One map, or one for each gain stage. */
export function mapsNamed(name: string): ShownMap[] {
  const map = correctionMap(name);
  const stages = looks[name]?.stages;
  if (stages === undefined) return [map];
  return Array.from({ length: stages }, (_, plane) => ({
    ...map,
    title: `${map.title} of stage G${plane}`,
    source: { kind: 'correction', name, plane },
  }));
}
