// The tables that `calibrate` prints of panels, groups and motions.
import type { Adjustment } from '../../model/geometry/detector.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { adjustmentColumns, describeMotion } from '../../model/geometry/figures.ts';
import type { Fit } from '../../model/summaries/fit.ts';
import { withSigma } from '../../model/text/uncertain.ts';
import { table } from '../output.ts';

type Member = { name: string | null; adjustment: Adjustment };

function adjustmentLines(heading: string, members: Member[], reports: Fit['modules'] = []): string[] {
  const columns = adjustmentColumns.filter(({ name }) => reports.some(({ sigma }) => sigma[name] !== undefined));
  const rows = reports.map(({ sigma, held }, index) => [
    members[index]?.name ?? index + 1,
    ...columns.map(({ name, scale }) =>
      withSigma(scale * (members[index]?.adjustment[name] ?? 0), scale * (sigma[name] ?? 0), 3),
    ),
    held ?? '',
  ]);
  const headings = [heading, ...columns.map(({ label, unit }) => `${label.toLowerCase()} (${unit})`), 'held'];
  return rows.length > 0 ? ['', ...table([headings, ...rows])] : [];
}

export const moduleLines = ({ detector }: Geometry, fit: Fit): string[] =>
  fit.groups
    ? adjustmentLines('group', detector.groups, fit.groups)
    : adjustmentLines('module', detector.panels, fit.modules);

export function motionLines({ pose: { motions } }: Geometry, fit: Fit): string[] {
  const hasStage = motions.some(({ kind }) => kind === 'stage');
  const rows = (fit.frames ?? []).map(({ frame, positions, points, meanPixels, rmsPixels, distance, beam }) => [
    ...[frame, ...positions, points],
    ...[meanPixels, rmsPixels].map((pixels) => (points > 0 ? pixels.toFixed(3) : '')),
    ...(hasStage ? [1000 * distance, beam?.row, beam?.column].map((value) => value?.toFixed(3) ?? '') : []),
  ]);
  const headings = [
    ...['frame', ...motions.map(({ value }) => value), 'points', 'mean (px)', 'rms (px)'],
    ...(hasStage ? ['distance (mm)', 'beam row', 'beam column'] : []),
  ];
  if (rows.length === 0) return [];
  return [
    '',
    ...table([headings, ...rows]),
    '',
    ...motions.map((motion, index) => describeMotion(motion, fit.motions?.[index])),
  ];
}
