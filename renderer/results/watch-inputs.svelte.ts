import { inputGroups } from '../../electron/model/map-inputs.ts';
import { basisOf } from '../../electron/model/results/basis.ts';
import type { Result } from '../../electron/model/results/result.ts';
import { nameOfInputs } from '../../electron/model/results/standing.ts';
import { listed } from '../../electron/model/text/words.ts';
import { api } from '../bridge/api.ts';
import { runs } from '../runs/runs.svelte.ts';
import { following } from '../series/upkeep.svelte.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { isOf, looks, shownInputs, type Look } from '../workspace/looks.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

const lookEveryMs = 2500;
/** The first picture comes first, and a drag makes many edits. */
const lookAfterEditMs = 400;

/** Names the files, ends the claim that the work is saved, and offers what was. */
export function tellOfChanges(names: string[], hasCopies: boolean): void {
  const { run } = workspace;
  const distinct = names.filter((name, at) => names.indexOf(name) === at);
  const subject = `${listed(distinct)} ${distinct.length > 1 ? 'have' : 'has'} changed on disk`;
  workspace.run = undefined;
  if (!run) return void notices.add('warning', `${subject}. The work now uses the new content.`);
  const action = hasCopies ? { label: "Use the run's copy", act: () => runs.open(run.id) } : undefined;
  notices.add('warning', `${subject} since “${run.name}” was saved. The work now uses the new content.`, action);
}

async function followChanges(changed: Look[]): Promise<boolean> {
  const { work } = workspace;
  if (!work) return false;
  const shown = inputGroups(basisOf('integrate', work.recipe));
  const own = changed.filter((look) => isOf(look, look.stamp.key, shown.get(look.stamp.key) ?? []));
  // A series that is being followed is meant to grow, and is kept up to date as it does.
  const unexpected = own.filter(({ stamp }) => stamp.key !== 'series.files' || !following.isOn);
  if (unexpected.length === 0) return false;
  tellOfChanges(
    unexpected.map(({ inputs }) => nameOfInputs(inputs)),
    unexpected.some(({ stamp }) => stamp.key !== 'series.files'),
  );
  await api.forgetFiles();
  const series = await api.openSeries(work.recipe.series).catch(() => ({ ...work.series }));
  if (workspace.series === work.series) workspace.refresh(series);
  return true;
}

/** Looks at the files of the work and of its results, and says whether the former changed. `also` is about to join them. */
export async function lookAtInputs(also?: Result): Promise<boolean> {
  const { work } = workspace;
  if (!work || compute.stopped) return false;
  const bases = [...work.results, ...(also ? [also] : [])].map(({ basis }) => basis);
  return followChanges(await looks.take([shownInputs(work.recipe), ...bases]));
}

/** Keeps looking from now on. It must be called as a component starts. */
export function watchInputs(): void {
  let [isLooking, lastLookMs] = [false, 0];
  async function look(): Promise<void> {
    if (isLooking || !workspace.series?.isChecked) return;
    const began = performance.now();
    isLooking = true;
    // A file that cannot be read is reported where it is used.
    await lookAtInputs().catch(() => undefined);
    [isLooking, lastLookMs] = [false, performance.now() - began];
  }

  const named = $derived.by(() => {
    const { work } = workspace;
    const groups = work ? [...inputGroups(shownInputs(work.recipe))] : [];
    const files = groups.map(([key, inputs]) => [key, inputs.length, inputs[0]]);
    return JSON.stringify([files, work?.series.isChecked, work?.results.map(({ outputs }) => outputs)]);
  });
  $effect(() => {
    void named;
    const soon = setTimeout(() => void look(), lookAfterEditMs);
    // A slow look, as at a very long series, takes no more than a twentieth of the time.
    let waited = 0;
    const routine = setInterval(() => {
      waited += lookEveryMs;
      if (document.hidden || waited < 20 * lastLookMs) return;
      waited = 0;
      void look();
    }, lookEveryMs);
    const onFocus = (): void => void look();
    window.addEventListener('focus', onFocus);
    return () => {
      clearTimeout(soon);
      clearInterval(routine);
      window.removeEventListener('focus', onFocus);
    };
  });
}
