import { parameters, type Parameter } from '../../../model/geometry/geometry.ts';
import type { Poni } from '../../../model/geometry/poni.ts';
import type { RingPoint } from './rings/ring-points.ts';

/** One image of a fit. All share the first one's wavelength and modules. */
export interface Exposure {
  geometry: Poni;
  /** How much further along the beam it was taken than the first, in metres; null if that is unknown. */
  offset: number | null;
  points: RingPoint[];
}

export type ModuleMotion = 'shiftRow' | 'shiftColumn' | 'rotation';
export interface GeometryUnknown {
  exposure: number;
  name: Parameter;
}
export interface ModuleUnknown {
  module: number;
  name: ModuleMotion;
}

/** What a fit varies. In a list of values, the geometry's come first. */
export interface Unknowns {
  geometry: GeometryUnknown[];
  modules: ModuleUnknown[];
}

/** A detector that moved by a known offset keeps its tilts. Its stage never runs quite along the beam. */
export function geometryUnknowns(exposures: readonly Exposure[], held: readonly Parameter[]): GeometryUnknown[] {
  return exposures.flatMap(({ offset }, exposure) => {
    const tilts = (['rot1', 'rot2'] as const).filter((name) => !held.includes(name));
    const own: Parameter[] = offset === null ? ['distance', 'poni1', 'poni2', ...tilts] : ['poni1', 'poni2'];
    const names = exposure === 0 ? parameters.filter((name) => !held.includes(name)) : own;
    return names.map((name) => ({ exposure, name }));
  });
}

/** For finite differences. */
export function stepOf({ name }: GeometryUnknown, { distance, wavelength }: Poni): number {
  return 1e-8 * (name === 'wavelength' ? (wavelength ?? 0) : name === 'rot1' || name === 'rot2' ? 1 : distance);
}

/** The geometries with `changes` added to their unknowns, and with what they share made equal. */
export function movedGeometries(
  exposures: readonly Exposure[],
  geometries: readonly Poni[],
  unknowns: Unknowns,
  changes: readonly number[],
): Poni[] {
  const moved = geometries.map((geometry) => ({ ...geometry }));
  unknowns.geometry.forEach(({ exposure, name }, index) => {
    const geometry = moved[exposure];
    if (geometry) geometry[name] = (geometry[name] ?? 0) + (changes[index] ?? 0);
  });
  const [first] = moved;
  if (!first) return [];
  if (unknowns.modules.length > 0) first.modules = first.modules?.map((module) => ({ ...module }));
  unknowns.modules.forEach(({ module, name }, index) => {
    const target = first.modules?.[module];
    if (target) target[name] += changes[unknowns.geometry.length + index] ?? 0;
  });
  const { wavelength, modules, rot1, rot2 } = first;
  return moved.map((geometry, index) => {
    if (index === 0) return geometry;
    const offset = exposures[index]?.offset ?? null;
    if (offset === null) return { ...geometry, wavelength, modules };
    return {
      ...geometry,
      wavelength,
      modules,
      rot1,
      rot2,
      distance: first.distance + offset * Math.cos(rot1) * Math.cos(rot2),
    };
  });
}
