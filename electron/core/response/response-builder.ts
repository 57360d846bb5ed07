import { readMap, type CorrectionMap } from '../maps/read-map.ts';
import type { CorrectionMaps } from '../native/module.ts';
import { keyOf, Memo } from '../recipe/memo.ts';
import type { PartInput } from '../recipe/part.ts';
import { readLike } from '../series/series.ts';
import { JungfrauBuilder, type JungfrauPart } from './jungfrau.ts';
import { exposureWarnings, flatAppliedWarnings, sharedTwiceWarnings } from './warnings.ts';

export interface Response extends Omit<JungfrauPart, 'conversion'> {
  maps: CorrectionMaps;
  /** How each map was obtained. */
  notes: { dark?: string; flat?: string };
}

/** The maps that describe the detector's response. */
export class ResponseBuilder {
  private readonly maps = { dark: new Memo<CorrectionMap>(), flat: new Memo<CorrectionMap>() };
  private readonly jungfrau = new JungfrauBuilder();

  async build(input: PartInput): Promise<Response> {
    const { recipe, opened } = input;
    const dark = await this.readMap('dark', input);
    const flat = await this.readMap('flat', input);
    const { conversion, ...jungfrau } = await this.jungfrau.build(input);
    const { enabled, coefficients } = recipe.linearity;
    return {
      ...jungfrau,
      maps: {
        ...{ dark: dark?.values, darkVariance: dark?.variance, flat: flat?.values, flatVariance: flat?.variance },
        jungfrau: conversion,
        linearity: enabled && coefficients.some(Boolean) ? coefficients : undefined,
      },
      notes: { dark: dark?.note, flat: flat?.note },
      files: [dark, flat, jungfrau].flatMap((part) => part?.files ?? []),
      warnings: [
        ...[dark, flat, jungfrau].flatMap((part) => part?.warnings ?? []),
        ...(dark ? exposureWarnings(recipe.dark.file ?? '', dark.header, opened.series.header, "the frames'") : []),
        ...(flat ? flatAppliedWarnings(opened.series) : []),
        ...(flat ? sharedTwiceWarnings(recipe, flat.values, input.shape) : []),
      ],
    };
  }

  private async readMap(
    role: 'dark' | 'flat',
    { recipe, opened, shape }: PartInput,
  ): Promise<CorrectionMap | undefined> {
    const { enabled, file, variance } = recipe[role];
    if (!enabled || file === null) return undefined;
    const inputs = { file: readLike(opened.series, file, role), variance };
    return this.maps[role].get([keyOf([shape, recipe.markers], inputs.file, variance)], () =>
      readMap(role, inputs, shape, recipe.markers),
    );
  }
}
