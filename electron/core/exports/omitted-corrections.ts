import { correctionsOn, type CorrectionKey } from '../../model/corrections.ts';
import type { ExportFormat } from '../../model/exports.ts';
import { note } from '../../model/notice.ts';
import { listed } from '../../model/text/words.ts';
import type { PlannedExport } from './planned-export.ts';

interface Fate {
  heldBy?: ExportFormat[];
  /** Receivers compute it from the geometry themselves, so only the choice of it is left behind. */
  isReceiversOwn?: boolean;
  lostAs?: string;
}

/** A correction that is not listed here is stated as lost in every format. */
const fates: Partial<Record<CorrectionKey, Fate>> = {
  jungfrau: { heldBy: ['jungfrau'] },
  dark: { heldBy: ['pyfai'] },
  linearity: { lostAs: 'the linearity correction' },
  flat: { heldBy: ['pyfai', 'nxmx'] },
  solidAngle: { isReceiversOwn: true },
  polarization: { heldBy: ['nxmx', 'dials', 'xds'], isReceiversOwn: true },
  beamPath: { lostAs: "the beam path's transmission; its shadow is in the mask" },
};

/** Names each of the recipe's corrections that the format does not hold, unless its planner has. */
export function stateOmissions(planned: PlannedExport): void {
  const { content, settings, receiver } = planned;
  const toSetUp: string[] = [];
  for (const { key, name } of content.recipe ? correctionsOn(content.recipe) : []) {
    const { heldBy = [], isReceiversOwn = false, lostAs = `the ${name}` } = fates[key] ?? {};
    if (heldBy.includes(settings.format) || planned.lost.some(({ what }) => what === lostAs)) continue;
    if (isReceiversOwn) toSetUp.push(lostAs);
    else planned.omit(lostAs);
  }
  if (toSetUp.length === 0) return;
  const text = `The export does not tell ${receiver} to correct for ${listed(toSetUp)}. Check its own settings.`;
  planned.notices.push(note('not-exported', text));
}
