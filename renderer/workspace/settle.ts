import { sentenceOf, type Notice } from '../../electron/model/notice.ts';
import type { Work } from '../../electron/model/results/work.ts';
import { isSame } from '../../electron/model/same.ts';
import { api } from '../bridge/api.ts';
import { fileName } from '../common/format.ts';
import { notices } from './notices.svelte.ts';

/** What was decided for the user is said at once, although it is only a note. */
export function tellDecided(decided: Notice[]): void {
  for (const notice of decided) {
    notices.add('done', sentenceOf({ ...notice, file: notice.file && fileName(notice.file) }), notice.setting);
  }
}

/** For work that meets its frames: they may decide which way the rows of its PONI and its masks run, and which part they are. */
export async function settled(work: Work): Promise<Work> {
  const { geometry, mask, maps } = work.recipe;
  const isOpen =
    geometry?.detector.orientationSource === 'assumed' ||
    geometry?.detector.panels.some(({ part }) => part > 0) === true ||
    (mask.file !== null && mask.reading.flipRows === null) ||
    (maps.mask !== null && maps.flipMaskRows === null);
  if (!isOpen) return work;
  const { recipe, notices: decided } = await api.settleConventions(work);
  tellDecided(decided);
  return isSame(recipe, work.recipe) ? work : { ...work, recipe };
}
