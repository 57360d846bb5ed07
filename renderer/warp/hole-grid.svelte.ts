import type { HoleGridChoice } from '../../electron/contract/calls/desktop.ts';
import type { Result } from '../../electron/model/results/result.ts';
import type { GridMeasurement, GridScale } from '../../electron/model/summaries/hole-grid.ts';
import { api } from '../bridge/api.ts';
import { runForResult } from '../results/run-job.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { looks } from '../workspace/looks.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

/** The distortion that was measured on the open series. It joins the recipe once it is saved as a spline. */
class HoleGrid {
  arrows = $state<'shift' | 'residual'>('shift');
  /** It belongs to the user's grid, and so outlasts the frames and the window. */
  choice = $state.raw<HoleGridChoice>({ known: 'pitch', pitch: 2.5e-3 });
  /** In metres, where it was typed for the open frames. */
  pixelSize = $state<number>();
  private isChosen = false;
  private last = $state.raw<{ series: unknown; result: Result; measurement: GridMeasurement }>();

  readonly measurement = $derived(this.last?.series === workspace.series ? this.last?.measurement : undefined);

  readonly result = $derived(this.last && this.measurement && looks.checked(this.last.result));

  /** A round factor that makes the longest arrow at most two of the grid's steps long. */
  readonly magnification = $derived.by(() => {
    if (!this.measurement) return 1;
    const { holePitch, pixel1, largestShift, largestResidual } = this.measurement;
    const room = (2 * holePitch) / pixel1 / Math.max(this.arrows === 'shift' ? largestShift : largestResidual, 1e-3);
    const decade = 10 ** Math.floor(Math.log10(room));
    return Math.max(1, decade * ([5, 2].find((step) => step * decade <= room) ?? 1));
  });

  async recallChoice(): Promise<void> {
    const kept = await api.lastHoleGrid().catch(() => null);
    if (kept && !this.isChosen) this.choice = kept;
  }

  choose(change: Partial<HoleGridChoice>): void {
    this.choice = { ...this.choice, ...change };
    this.isChosen = true;
    void api.keepHoleGrid(this.choice);
  }

  async measure(scale: GridScale): Promise<void> {
    const { work } = workspace;
    if (!work) return;
    this.last = undefined;
    const answer = await runForResult('Measuring the hole grid', 'measureHoleGrid', {
      work,
      devices: [compute.device],
      scale,
    });
    this.last = answer && { series: work.series, result: answer.result, measurement: answer.measurement };
  }

  saveAndUse(): Promise<void> {
    return notices.attempt('Saving the spline', async () => {
      const bytes = new TextEncoder().encode(this.measurement?.spline);
      const spline = await api.saveFile({ name: 'distortion.spline', bytes });
      if (spline === null) return;
      notices.add('done', `Wrote ${spline}`);
      await useSpline(spline);
    });
  }

  dismiss(): void {
    this.last = undefined;
  }
}

export function useSpline(spline: string): Promise<void> {
  return workspace.editIfUsable(({ distortion }) => ({
    distortion: { ...distortion, enabled: true, spline, rowDisplacement: null, columnDisplacement: null },
  }));
}

export const holeGrid = new HoleGrid();
