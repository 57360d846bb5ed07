import type { ShownMap } from '../viewer/display.svelte.ts';

/** By their names in the engine. */
const looks: Partial<Record<string, { title: string; unit?: string; stages?: number }>> = {
  dark: { title: 'Dark', unit: 'ADU' },
  darkVariance: { title: 'Variance of the dark', unit: 'ADU²' },
  flat: { title: 'Flat field' },
  flatVariance: { title: 'Variance of the flat field' },
  solidAngle: { title: 'Solid angle' },
  polarization: { title: 'Polarization' },
  transmission: { title: 'Transmission' },
  pedestals: { title: 'Pedestal', unit: 'ADU', stages: 3 },
  gains: { title: 'Gain', stages: 3 },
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
