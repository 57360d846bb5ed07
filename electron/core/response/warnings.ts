import type { Header } from '../../contract/series.ts';
import { differ } from '../geometry/warnings.ts';
import type { Series } from '../series/series.ts';

export function exposureWarnings(darkName: string, dark: Header, lit: Header, whose: string): string[] {
  const [darkExposure, exposure] = [dark.exposure?.value, lit.exposure?.value];
  if (!exposure || !darkExposure || !differ(exposure, darkExposure, 0.001)) return [];
  return [`${darkName}: this dark's exposure is ${darkExposure} s, but ${whose} is ${exposure} s.`];
}

export function flatAppliedWarnings({ header: { flatApplied }, source }: Series): string[] {
  if (!flatApplied?.value) return [];
  return [`${source}: its header says that a flat field was already applied (${flatApplied.source}).`];
}
