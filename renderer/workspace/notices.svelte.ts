import { toFailure } from '../../electron/contract/errors.ts';

export interface Notice {
  id: number;
  kind: 'error' | 'warning' | 'done';
  text: string;
}

const doneNoticeMs = 6000;

/** What has happened and what is under way. Errors and warnings stay until they are dismissed. */
class Notices {
  list = $state.raw<Notice[]>([]);
  activity = $state<string>();
  private nextId = 0;

  add(kind: Notice['kind'], text: string): void {
    // The main process puts what the page prints into the log.
    console.info(`${kind}: ${text}`);
    const id = this.nextId++;
    this.list = [...this.list.filter((other) => other.text !== text), { id, kind, text }].slice(-4);
    if (kind === 'done') setTimeout(() => this.dismiss(id), doneNoticeMs);
  }

  dismiss(id: number): void {
    this.list = this.list.filter((notice) => notice.id !== id);
  }

  /** Runs what the user asked for, and shows its failure if it has one. */
  async attempt(activity: string, action: () => Promise<void>): Promise<void> {
    this.activity = activity;
    this.list = this.list.filter(({ kind }) => kind !== 'error');
    try {
      await action();
    } catch (error) {
      const { code, message } = toFailure(error);
      if (code === 'cancelled') this.add('done', 'Cancelled. Nothing was written.');
      else this.add('error', code === 'fault' ? `A fault of Fiducial: ${message}` : message);
    } finally {
      if (this.activity === activity) this.activity = undefined;
    }
  }
}

export const notices = new Notices();
