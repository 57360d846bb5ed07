import { toFailure } from '../../electron/model/errors.ts';
import { sentenceOf, type Notice } from '../../electron/model/notice.ts';
import type { Setting } from '../../electron/model/settings.ts';

export interface Action {
  label: string;
  act: () => unknown;
}

/** A line at the foot of the panel. */
export interface Message {
  id: number;
  kind: 'error' | 'warning' | 'done';
  text: string;
  /** A button of its own, or a link to the setting that helps. */
  remedy?: Action | Setting;
}

const doneNoticeMs = 6000;

/** What has happened and what is under way. Errors and warnings stay until they are dismissed. */
class Notices {
  list = $state.raw<Message[]>([]);
  activity = $state<string>();
  private nextId = 0;

  add(kind: Message['kind'], text: string, remedy?: Message['remedy']): number {
    // The main process puts what the page prints into the log.
    console.info(`${kind}: ${text}`);
    const id = this.nextId++;
    this.list = [...this.list.filter((other) => other.text !== text), { id, kind, text, remedy }].slice(-4);
    if (kind === 'done') setTimeout(() => this.dismiss(id), (typeof remedy === 'object' ? 4 : 1) * doneNoticeMs);
    return id;
  }

  /** Notes are left to the panels, and a conflict has been put to the user already. */
  tell(told: Notice[]): void {
    for (const notice of told)
      if (notice.severity === 'warning') this.add('warning', sentenceOf(notice), notice.setting);
  }

  clearErrors(): void {
    if (this.list.some(({ kind }) => kind === 'error')) this.list = this.list.filter(({ kind }) => kind !== 'error');
  }

  dismiss(id: number): void {
    this.list = this.list.filter((notice) => notice.id !== id);
  }

  /** Runs what the user asked for, and shows its failure if it has one. */
  async attempt(activity: string, action: () => Promise<void>): Promise<void> {
    this.activity = activity;
    this.clearErrors();
    try {
      await action();
    } catch (error) {
      const { code, message, setting } = toFailure(error);
      if (code === 'cancelled') this.add('done', 'Cancelled. Nothing was written.');
      else this.add('error', code === 'fault' ? `A fault of Fiducial: ${message}` : message, setting);
    } finally {
      if (this.activity === activity) this.activity = undefined;
    }
  }
}

export const notices = new Notices();
