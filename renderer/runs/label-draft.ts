import type { LabelDraft } from '../../electron/contract/calls/kept-work.ts';
import { approvedTag, type RunLabel, type RunSummary } from '../../electron/model/runs.ts';
import type { SeriesSummary } from '../../electron/model/series.ts';

export const usualName = ({ name }: SeriesSummary): string => name.replace(/\.\w+$/, '').slice(0, 180);

export function labelOf({ name, operator, serial, tags, notes }: LabelDraft): RunLabel {
  const listed = tags.split(',').flatMap((tag) => tag.trim() || []);
  return { name, operator, notes, tags: listed, serialNumber: serial.trim() || undefined };
}

export function draftOf({ name, operator, serialNumber, tags, notes }: RunSummary): LabelDraft {
  return {
    name,
    operator,
    notes,
    serial: serialNumber ?? '',
    tags: tags.filter((tag) => tag !== approvedTag).join(', '),
  };
}
