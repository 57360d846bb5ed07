import type { RunFilter, RunSummary } from '../../electron/model/runs.ts';
import { timeOf } from './format.ts';

export const tabs = ['History', 'Compare', 'Drift', 'Bin'] as const;
export const pageSize = 100;

const noFilter = { text: '', detector: '', operator: '', tag: '', since: '', until: '' };

/** What the history shows. It outlasts a visit to another step. */
class History {
  tab = $state<(typeof tabs)[number]>('History');
  fields = $state({ ...noFilter });
  /** Ids, in the order in which they were chosen. */
  selected = $state.raw<number[]>([]);
  /** Those that the table last showed. */
  inSight = $state.raw<RunSummary[]>([]);
  /** Counts the changes to the store, so that whatever shows runs asks again. */
  changes = $state(0);

  readonly isFiltered = $derived(Object.values(this.fields).some(Boolean));
  readonly filter: RunFilter = $derived.by(() => {
    const { text, detector, operator, tag, since, until } = this.fields;
    return {
      text,
      detector: detector || undefined,
      operator: operator || undefined,
      tags: tag ? [tag] : [],
      since: timeOf(`${since}T00:00`),
      until: timeOf(`${until}T23:59:59.999`),
    };
  });

  show(tab: History['tab']): void {
    if ((tab === 'Bin') !== (this.tab === 'Bin')) this.selected = [];
    this.tab = tab;
  }

  /** With no filter in the way. */
  showRuns(ids: number[]): void {
    this.clearFilter();
    this.show('History');
    this.selected = ids;
  }

  toggle(id: number): void {
    this.selected = this.selected.includes(id) ? this.selected.filter((other) => other !== id) : [...this.selected, id];
  }

  clearFilter(): void {
    this.fields = { ...noFilter };
  }
}

export const history = new History();
