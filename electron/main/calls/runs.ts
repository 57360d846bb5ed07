import type { RunDetails, runsCalls } from '../../contract/calls/runs.ts';
import { amend, amendmentsOf } from '../../core/runs/amendments.ts';
import { emptyBin, setDeleted } from '../../core/runs/bin.ts';
import { checkInputs, finishHashes, glanceAt } from '../../core/runs/input-states.ts';
import { relink } from '../../core/runs/relink.ts';
import { approvedRuns, lastSerialNumber } from '../../core/runs/same-detector.ts';
import { defaultOperator, RunStore } from '../../core/runs/store.ts';
import { noticesOf } from '../../model/notice.ts';
import { standingNotices } from '../../model/results/standing.ts';
import { isWhole, withdrawalNotice, type InputState } from '../../model/runs.ts';
import { preferences } from '../preferences.ts';
import { writeChosen, type MainContext, type MainHandlers } from './context.ts';

const mostInputsShown = 30;

/** A run's name is any text, and a file's is not. */
const asFileName = (name: string): string =>
  name
    .replace(/[^\p{L}\p{N}_+-]+/gu, '-')
    .slice(0, 60)
    .replace(/^-|-$/g, '') || 'run';

async function describe(store: RunStore, id: number): Promise<RunDetails> {
  const { run, snapshot, objects } = await store.find(id);
  const inputs = await checkInputs(snapshot.inputs);
  const rank = (input: (typeof inputs)[number]): number =>
    (isWhole(input) ? 2 : 0) + Number(/^(frames|source)$/.test(input.roles));
  return {
    run,
    amendments: await amendmentsOf(store, id),
    parent: await store.parentOf(run),
    inputs: [...inputs].sort((a, b) => rank(a) - rank(b)).slice(0, mostInputsShown),
    notices: noticesOf(withdrawalNotice(run), standingNotices(snapshot.results, snapshot.recipe), snapshot.notices),
    inputCount: inputs.length,
    unhashed: inputs.filter(({ sha256 }) => sha256 === null).length,
    maps: objects.filter(({ kind }) => kind === 'float32').map(({ name }) => name),
  };
}

async function mark(store: RunStore, id: number): Promise<InputState | 'damaged'> {
  const found = await store.find(id).catch(() => undefined);
  return found ? glanceAt(found.snapshot.inputs, found.run.createdAt) : 'damaged';
}

export function runsHandlers(context: MainContext): MainHandlers<typeof runsCalls> {
  const { engine, dialogs } = context;
  const store = new RunStore();
  // Long inputs are hashed behind the user's back, starting with those that an earlier window left unfinished.
  let hashing: Promise<unknown> = Promise.resolve();
  const hashLater = (id?: number): void => {
    hashing = hashing.then(() => finishHashes(store, id)).catch(() => undefined);
  };
  hashLater();

  async function askAndWrite(
    title: string,
    name: string,
    write: Parameters<typeof writeChosen>[2],
  ): Promise<string | null> {
    const file = await dialogs.chooseName(title, name, []);
    if (file === undefined) return null;
    await writeChosen(context, file, write);
    return file;
  }

  return {
    labelDefaults: async (identity) => ({
      operator: process.env.FIDUCIAL_OPERATOR ?? preferences.values.operator ?? defaultOperator(),
      serialNumber: identity && (identity.serialNumber ?? (await lastSerialNumber(store, identity))),
    }),
    approvedRuns: (identity) => approvedRuns(store, identity),
    searchRuns: (filter) => store.search(filter),
    runFacets: () => store.facets(),
    runHistory: (filter) => store.history(filter),
    describeRun: (id) => describe(store, id),
    emptyBin: (ids) => emptyBin(store, ids),
    setRunsDeleted: ({ ids, isDeleted }) => setDeleted(store, ids, isDeleted),

    async amendRun({ id, ...request }) {
      const run = await amend(store, id, request);
      preferences.set({ operator: request.by });
      return run;
    },

    async saveRun({ approves, ...request }) {
      const saved = await engine.call('storeRun', request);
      const { operator: by, id } = saved.run;
      preferences.set({ operator: by });
      if (approves) saved.run = await amend(store, id, { kind: 'approved', by, reason: '', label: {} });
      hashLater(saved.run.id);
      return saved;
    },

    async rerun(request, control) {
      const saved = await engine.call('storeRerun', request, control);
      hashLater(saved.run.id);
      return saved;
    },

    async markRuns(ids) {
      const marks: [number, InputState | 'damaged'][] = [];
      for (const id of ids) marks.push([id, await mark(store, id)]);
      return marks;
    },

    async relinkRun(id, { signal }) {
      const [folder] = await dialogs.chooseFiles({ title: 'Look for the inputs in a folder', folder: true });
      if (folder === undefined) return null;
      const { relinked, notFound } = await relink(store, id, folder, signal);
      return { relinked: relinked.length, notFound: notFound.length };
    },

    async exportBundle(ids) {
      const name = ids.length === 1 ? asFileName((await store.summary(ids[0] ?? 0)).name) : 'runs';
      return askAndWrite('Save as a bundle', `${name}.fiducial`, (chosen) =>
        engine.call('writeBundle', { ids, ...chosen }),
      );
    },

    async printReport(id) {
      const name = `${asFileName((await store.summary(id)).name)}.pdf`;
      return askAndWrite('Save the report', name, (chosen) => engine.call('writeReport', { id, ...chosen }));
    },

    async importBundle(given) {
      const [file] = given
        ? [given]
        : await dialogs.chooseFiles({ title: 'Import a bundle of runs', extensions: ['fiducial'] });
      return file === undefined ? null : engine.call('readBundle', file);
    },
  };
}
