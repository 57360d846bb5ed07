import type { Limits } from '../../electron/contract/view.ts';
import type { MaskRule, RangeUnit } from '../../electron/model/recipe/mask.ts';
import { display } from '../viewer/display.svelte.ts';
import { layerStyles, ruleColours } from '../viewer/layer-styles.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { editMask } from './edit-mask.ts';

/** A further imported mask comes through its preview instead. */
export type ComputedRule = Exclude<MaskRule['kind'], 'file'>;

const rules = (): MaskRule[] => workspace.work?.recipe.mask.rules ?? [];

/** Where thresholds start: at the ends of the automatic colour scale. */
export function thresholdRange(): Limits {
  const [low = 0, high = 1000] = display.picture.answer?.result.limits ?? [];
  return [Number(low.toPrecision(3)), Number(high.toPrecision(3))];
}

/** A narrow range some way out on the detector, so that there is something to see. */
function startingRange(unit: RangeUnit): { from: number; to: number } {
  const { geometry } = workspace.work?.recipe ?? {};
  const reach = geometry
    ? Math.atan(((workspace.series?.rows ?? 0) * geometry.detector.pixelSize[0]) / 4 / geometry.pose.distance)
    : 0.1;
  const inUnit = (twoTheta: number): number => {
    const spacing = ((geometry?.beam.wavelength ?? 1e-10) * 1e10) / (2 * Math.sin(twoTheta / 2));
    const values = { '2th_deg': (twoTheta * 180) / Math.PI, 'q_A^-1': (2 * Math.PI) / spacing, d_A: spacing };
    return Number(values[unit].toPrecision(3));
  };
  const ends = [inUnit(reach), inUnit(1.1 * reach)];
  return { from: Math.min(...ends), to: Math.max(...ends) };
}

function newRule(kind: ComputedRule, unit: RangeUnit): MaskRule {
  const unused = ruleColours.find((colour) => rules().every((rule) => rule.colour !== colour));
  const common = { colour: unused, enabled: true, grow: 0 };
  const { frame } = workspace;
  switch (kind) {
    case 'threshold': {
      const of = display.layer === 'corrected' ? 'corrected' : 'raw';
      return { kind, of, below: null, above: thresholdRange()[1], frame, ...common };
    }
    case 'moduleEdges':
      return { kind, width: 1, ...common };
    case 'chipEdges':
      return { kind, ...common };
    case 'outliers':
      return { kind, sigmas: 5, frame, ...common };
    case 'range':
      return { kind, unit, ...startingRange(unit), outside: false, ...common };
  }
}

/** Adds the rule if it can be used, and says whether it could. */
export async function addRule(kind: ComputedRule, unit: RangeUnit = '2th_deg'): Promise<boolean> {
  const [rule, before] = [newRule(kind, unit), rules().length];
  await notices.attempt('Applying the rule', () =>
    workspace.editIfUsable(({ mask }) => ({ mask: { ...mask, rules: [...mask.rules, rule] } })),
  );
  return rules().length > before;
}

export function changeRule(index: number, change: Partial<MaskRule>, control?: string): void {
  const changed = rules().map((rule, at) => (at === index ? ({ ...rule, ...change } as MaskRule) : rule));
  editMask({ rules: changed }, control && `rule ${index} ${control}`);
}

export function removeRule(index: number): void {
  editMask({ rules: rules().toSpliced(index, 1) });
  layerStyles.hidden = layerStyles.hidden
    .filter((layer) => layer !== index)
    .map((layer) => (typeof layer === 'number' && layer > index ? layer - 1 : layer));
}
