import { untrack } from 'svelte';
import type { Recipe } from '../../electron/model/recipe.ts';
import type { SeriesSummary } from '../../electron/model/series.ts';
import { api } from '../bridge/api.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { jobs } from '../workspace/jobs.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

const followEveryMs = 700;

/** Whether new frames are looked for, and why the files could not be read the last time. */
export const following = $state<{ isOn: boolean; problem?: string }>({ isOn: false });

const keyOf = (settings?: Recipe['series']): string => JSON.stringify([settings?.files, settings?.detector]);

/** Takes a newer account of the series that is open. Whoever looks at the last frame stays with the last. */
function update(settings: Recipe['series'], series: SeriesSummary): void {
  const before = workspace.series;
  if (!before || keyOf(settings) !== keyOf(workspace.work?.recipe.series)) return;
  const facts = ({ frames, missingFrames, notices, isChecked }: SeriesSummary): string =>
    JSON.stringify([frames, missingFrames, notices, isChecked]);
  if (facts(before) === facts(series)) return;
  const wasAtEnd = workspace.frame === before.frames - 1;
  workspace.refresh(series);
  if (wasAtEnd && following.isOn) workspace.showFrame(series.frames - 1);
}

async function lookForFrames(): Promise<void> {
  const settings = workspace.work?.recipe.series;
  if (!settings || compute.stopped) return;
  const { series, problem } = await api.followSeries(settings);
  following.problem = problem;
  update(settings, series);
}

async function checkFiles(settings: Recipe['series']): Promise<void> {
  const series = await jobs.run('Checking the files', 'checkSeries', settings);
  if (series) update(settings, series);
}

/** Finishes checking a long series, and follows one that grows. It must be called as a component starts. */
export function keepUpToDate(): void {
  const opened = $derived(keyOf(workspace.work?.recipe.series));
  $effect(() => {
    if (!opened) return;
    const series = untrack(() => workspace.series);
    following.isOn = series !== undefined && (series.isBeingWritten || series.isFresh);
    following.problem = undefined;
  });

  $effect(() => {
    if (!following.isOn) return;
    let isBusy = false;
    const timer = setInterval(() => {
      if (isBusy) return;
      isBusy = true;
      lookForFrames()
        .catch((error: unknown) => (following.problem = error instanceof Error ? error.message : undefined))
        .finally(() => (isBusy = false));
    }, followEveryMs);
    return () => {
      clearInterval(timer);
    };
  });

  // Once for each series: a check that failed or was cancelled is made again by the next job, not here.
  let lastChecked = '';
  $effect(() => {
    const { work } = workspace;
    if (!work || work.series.isChecked || lastChecked === opened || jobs.isRunning('checkSeries')) return;
    // The first picture comes first.
    const timer = setTimeout(() => {
      lastChecked = opened;
      void checkFiles(work.recipe.series);
    }, 300);
    return () => {
      clearTimeout(timer);
    };
  });
}
