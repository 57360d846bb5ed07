import type { LabelDraft } from '../../electron/contract/calls/kept-work.ts';
import type { FrameRequest } from '../../electron/contract/view.ts';
import type { Recipe } from '../../electron/model/recipe.ts';
import type { Work } from '../../electron/model/results/work.ts';
import type { SeriesSummary } from '../../electron/model/series.ts';
import { compute } from './compute.svelte.ts';
import { looks } from './looks.svelte.ts';
import { checkedOrFoundAgain } from './moved-files.ts';
import { notices } from './notices.svelte.ts';
import type { Moment, UndoHistory } from './undo-history.ts';

export const steps = ['Series', 'Maps', 'Mask', 'Correct', 'Geometry', 'Patterns', 'Runs'] as const;
export type Step = (typeof steps)[number];

/** The work in the window, with what is known of its frames. Every panel gets it as its properties. */
export interface OpenWork extends Work {
  series: SeriesSummary;
}
export type OpenRecipe = Omit<OpenWork, 'results'>;

const mostUndoSteps = 500;
const mergeWithinMs = 1500;

/** A result that was made again has a basis of its own, so comparing those is enough. */
function isSameWork(a?: Work, b?: Work): boolean {
  const hasSameResults =
    a?.results.length === b?.results.length && a?.results.every(({ basis }, i) => basis === b?.results[i]?.basis);
  return a?.recipe === b?.recipe && hasSameResults === true;
}

const newMoment = (work?: OpenWork): Moment => ({
  work,
  piece: crypto.randomUUID(),
  editedAt: Date.now(),
  isEdited: false,
});

/** For each refreshed account of a series, the one with which it was opened. */
const firstAccounts = new WeakMap<SeriesSummary, SeriesSummary>();

/** The user's work. Recipes are never changed in place, so undo is a list of them. */
class Workspace {
  step = $state<Step>('Series');
  /** The run that was last saved or opened. */
  run = $state.raw<{ id: number; name: string } & Work>();
  /** What was typed into the dialog that saves a run, by the piece of work that it is for. */
  drafts = $state.raw<Partial<Record<string, Partial<LabelDraft>>>>({});
  /** Is called while the piece of work that is about to leave the window is still there. */
  beforeLeaving?: () => void;
  private moments = $state.raw<Moment[]>([]);
  private position = $state(-1);
  private chosenFrame = $state(0);
  private lastEdit = { control: '', time: 0 };

  readonly history: UndoHistory = $derived({ moments: this.moments, position: this.position });
  /** As it was edited. `work` also says which of its results' files have changed since. */
  readonly moment: Moment | undefined = $derived(this.moments[this.position]);
  readonly piece = $derived(this.moment?.piece);
  readonly work: OpenWork | undefined = $derived(this.moment?.work && looks.withChanges(this.moment.work));
  readonly series = $derived(this.work?.series);
  /** Stands for the frames that are open. Unlike `series`, it stays the same object while they grow. */
  readonly opening: object | undefined = $derived(this.series && (firstAccounts.get(this.series) ?? this.series));
  readonly frame = $derived(Math.min(this.chosenFrame, (this.series?.frames ?? 1) - 1));
  readonly canUndo = $derived(this.position > 0);
  readonly canRedo = $derived(this.position < this.moments.length - 1);
  readonly isSaved = $derived(isSameWork(this.run, this.work));

  /** Undefined while there is nothing that the engine could be asked for. */
  readonly frameRequest: FrameRequest | undefined = $derived(
    this.work && !compute.stopped ? { recipe: this.work.recipe, frame: this.frame, device: compute.device } : undefined,
  );

  showFrame(index: number): void {
    this.chosenFrame = Math.max(0, Math.min(index, (this.series?.frames ?? 1) - 1));
  }

  /** Starts a new piece of work. */
  begin(work: OpenWork, refitOf?: number): void {
    this.push({ ...newMoment(work), refitOf });
    const { missingFrames } = work.series;
    let first = work.recipe.series.frames?.start ?? 0;
    for (const missing of missingFrames) if (missing === first) first++;
    this.showFrame(first);
  }

  /** Goes on with kept work. Undo leads through its own steps, and then back to what was open. */
  resume({ moments, position }: UndoHistory): void {
    const before = this.moments.slice(0, this.position + 1);
    this.moveTo(before.length + position, [...before, ...moments]);
  }

  /** For kept work that arrives after the user has opened something else. It becomes the oldest steps of undo. */
  putFirst({ moments, position }: UndoHistory): void {
    this.moments = [...moments.slice(0, position + 1), ...this.moments];
    this.position += position + 1;
  }

  /** For a series that has grown, or has been checked to its end. It is no edit, and so no step of undo. */
  refresh(series: SeriesSummary): void {
    const stale = this.series;
    if (stale) firstAccounts.set(series, firstAccounts.get(stale) ?? stale);
    this.moments = this.moments.map((moment) =>
      moment.work && moment.work.series === stale ? { ...moment, work: { ...moment.work, series } } : moment,
    );
  }

  /** Undo brings the work back, and so does the list of earlier work. */
  close(): void {
    if (this.work) this.push(newMoment());
  }

  /** Edits that one `control` makes in quick succession, such as a slider's, are undone together. */
  edit(change: Partial<Recipe>, control = ''): void {
    const continues = control && control === this.lastEdit.control && Date.now() - this.lastEdit.time < mergeWithinMs;
    const edited = this.edited((work) => ({ ...work, recipe: { ...work.recipe, ...change } }));
    if (edited) this.push(edited, continues ? this.position : this.position + 1);
    this.lastEdit = { control, time: Date.now() };
  }

  /** A step of undo that changes results too, or the way in which the frames are read. */
  change(change: (work: OpenWork) => Work): void {
    const edited = this.edited(change);
    if (edited) this.push(edited);
  }

  /** For what follows from the last edit by itself, and so is undone with it. */
  amend(change: (work: Work) => Work): void {
    const { moment, work } = this;
    if (moment && work)
      this.moments = this.moments.with(this.position, { ...moment, work: { ...work, ...change(work) } });
  }

  /** For an edit that brings in a file: it is made only if the file can be used. */
  async editIfUsable(change: (recipe: Recipe) => Partial<Recipe>): Promise<void> {
    const { work, opening } = this;
    if (!work) return;
    const follow = await checkedOrFoundAgain(work, change);
    if (this.opening === opening) this.change(follow);
  }

  undo(): void {
    if (this.canUndo) this.moveTo(this.position - 1);
  }

  redo(): void {
    if (this.canRedo) this.moveTo(this.position + 1);
  }

  private edited(change: (work: OpenWork) => Work): Moment | undefined {
    const { moment, work } = this;
    if (!moment || !work) return undefined;
    // No two states of a piece share a time, since other windows tell them apart by it.
    const editedAt = Math.max(Date.now(), moment.editedAt + 1);
    return { ...moment, work: { ...work, ...change(work) }, editedAt, isEdited: true };
  }

  private push(moment: Moment, at = this.position + 1): void {
    const moments = [...this.moments.slice(0, at), moment].slice(-mostUndoSteps);
    this.moveTo(moments.length - 1, moments);
  }

  private moveTo(position: number, moments = this.moments): void {
    if (this.work && moments[position]?.piece !== this.piece) this.beforeLeaving?.();
    // What was refused was another state of the work.
    notices.clearErrors();
    this.moments = moments;
    this.position = position;
    this.lastEdit = { control: '', time: 0 };
  }
}

export const workspace = new Workspace();
