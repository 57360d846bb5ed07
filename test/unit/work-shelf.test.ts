import fc from 'fast-check';
import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { summarise } from '../../electron/core/correct/opening/opener.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { WorkShelf } from '../../electron/main/work-shelf.ts';
import { changesBetween, withChanges } from '../../renderer/workspace/changes.ts';
import { scratch } from '../support/paths.ts';
import { recipeFor, smallInputs } from '../support/runs.ts';

const recipe = recipeFor(smallInputs());
const series = summarise(await new Preparer().open(recipe.series));
const pieceOf = (more = {}) => ({
  ...{ id: randomUUID(), recipe, results: [], series, seen: [], step: 'Mask', frame: 0, undo: [], redo: [] },
  ...{ editedAt: 1, isUnsaved: true, isOpen: true, ...more },
});

describe('kept work', () => {
  it.each([[['edits', 'looks']], [['looks', 'edits']]])('survives two windows on one piece: %j', (order) => {
    const [home, piece] = [scratch(), pieceOf()];
    const windows = { edits: new WorkShelf(home), looks: new WorkShelf(home) };
    windows.edits.keep(piece);
    windows.looks.takeUp(piece.id);
    const changes = { edits: { editedAt: 2, frame: 1 }, looks: { step: 'Runs' } };
    for (const name of [...order, ...order]) windows[name].keep({ ...piece, ...changes[name] });
    expect(new WorkShelf(home).last()).toMatchObject(changes.edits);
  });

  it('holds both when two windows edit one piece, and each finds its own', () => {
    const [home, piece] = [scratch(), pieceOf()];
    const windows = [new WorkShelf(home), new WorkShelf(home)];
    for (const editedAt of [2, 3, 4, 5]) windows[editedAt % 2].keep({ ...piece, editedAt });
    expect(windows.map((shelf) => shelf.takeUp(piece.id).editedAt)).toEqual([4, 5]);
    for (const shelf of windows) expect(shelf.list(null).map(({ id }) => shelf.takeUp(id).editedAt)).toEqual([5, 4]);
  });

  it('makes room by dropping what was only looked at, and never unsaved edits', () => {
    const shelf = new WorkShelf(scratch());
    for (let editedAt = 0; editedAt < 40; editedAt++)
      shelf.keep(pieceOf({ editedAt, isOpen: false, isUnsaved: editedAt < 20 }));
    expect(shelf.list(null).map(({ editedAt }) => editedAt)).toEqual(
      [...Array(40).keys()].filter((at) => at < 20 || at >= 28).reverse(),
    );
    expect(shelf.last()).toBeNull();
  });
});

it('turns any plain value into any other by their changes, which are as small as the edit', () => {
  const plain = fc
    .jsonValue({ maxDepth: 5 })
    .map((value) => JSON.parse(JSON.stringify({ value }).replaceAll('__proto__', 'p')));
  fc.assert(
    fc.property(plain, plain, (from, to) => void expect(withChanges(from, changesBetween(from, to))).toEqual(to)),
    { seed: 1, numRuns: 500 },
  );
  const shapes = Array.from({ length: 1000 }, (_, top) => ({ top }));
  expect(changesBetween({ shapes }, { shapes: [...shapes, { top: -1 }] }).length).toBeLessThan(80);
});
