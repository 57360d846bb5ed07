// What a user may do next in the window, for a random walk. Each action starts from whatever the last one left.
import { expect } from '@playwright/test';
import { join } from 'node:path';
import { imageFile, poniG, textFile } from './fixtures.ts';
import { scratch } from './paths.ts';
import { darksFile, powderFile, shape } from './scenes.ts';
import type { Window } from './window.ts';

/** Simulated frames, two of one shape and one of another, and what goes with each shape. */
export function walkFiles() {
  const at = (name: string) => join(scratch(), name);
  const withMaps = (frames: string, size: number[]) => ({
    frames,
    shape: size,
    darks: darksFile(at('darks.h5'), 100, 1, size),
    masks: [3, 7].map((every) =>
      imageFile('uint8', size, (i) => Number(i % (every * 331) < 9), at(`mask-${every}.h5`)),
    ),
  });
  const ceria = withMaps(powderFile(at('ceria.h5')), shape);
  return [
    ceria,
    { ...ceria, frames: powderFile(at('moved.h5'), { distance: 0.104 }) },
    withMaps(darksFile(at('small.h5'), 120, 2, [60, 90]), [60, 90]),
  ];
}

export interface Walker {
  window: Window;
  all: ReturnType<typeof walkFiles>;
  /** Those of the frames that are open. */
  files: ReturnType<typeof walkFiles>[number];
  pick: <Item>(items: Item[]) => Item;
}

export async function idle({ page }: Window) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const footer = page.getByRole('contentinfo');
  await expect(footer.getByRole('status').or(footer.getByRole('progressbar'))).toHaveCount(0);
}

async function clickIfOffered({ button }: Window, name: string | RegExp) {
  const isOffered = (await button(name).count()) > 0 && (await button(name).first().isEnabled());
  if (isOffered) await button(name).first().click();
  return isOffered;
}

async function fillIn({ window }: Walker, name: string, text: string) {
  if ((await window.field(name).inputValue()) === '') await window.enter(name, text);
}

/** These need no open work. */
export const openings: Record<string, (walker: Walker) => Promise<unknown>> = {
  async open({ window, all, pick }) {
    await window.step('Series');
    await window.choose('Open frames…', pick(all).frames);
  },
  async earlierWork({ window, pick }) {
    await window.menu('earlierWork');
    const list = window.page.getByRole('list', { name: 'Earlier work' });
    await expect(list).toBeVisible();
    const choices = await list.getByRole('button', { name: /^(?!Discard)/ }).all();
    await (choices.length > 0 ? pick(choices).click() : window.page.keyboard.press('Escape'));
  },
  async reopenRun({ window, pick }) {
    await window.step('Runs');
    await expect(window.page.getByText(/^\s*(\d+ runs?|No run has been saved)/)).toBeVisible();
    const names = await window.page.getByRole('table', { name: 'Saved runs' }).getByRole('button').all();
    if (names.length === 0) return;
    await pick(names).click();
    await window.button(pick(['Reopen', 'Branch'])).click();
  },
  undo: ({ window }) => clickIfOffered(window, 'Undo'),
  redo: ({ window }) => clickIfOffered(window, 'Redo'),
};

export const edits: typeof openings = {
  close: ({ window }) => window.page.keyboard.press('Control+w'),

  async draw({ window, files, pick }) {
    await window.step('Mask');
    if (pick([true, false, false])) await window.button('Unmask').click();
    await window.button(pick(['Rectangle', 'Ellipse', 'Brush', 'Eraser', 'Line'])).click();
    await window.settled();
    const [row, column] = files.shape.map((length) => pick([0.1, 0.3, 0.6]) * length);
    await window.drag(
      await window.screenPoint(files.shape, row, column),
      await window.screenPoint(files.shape, row + 15, column + 25),
    );
  },

  async grow({ window, pick }) {
    await window.step('Mask');
    await window.button(pick(['Grow', 'Shrink'])).click();
  },

  async deleteShape({ window }) {
    await window.step('Mask');
    await clickIfOffered(window, /^Delete \w+ \d+$/);
  },

  async importMask({ window, files, pick }) {
    await window.step('Mask');
    await window.choose('Import a mask…', pick(files.masks));
    await window.page.getByRole('checkbox', { name: pick(['Flip the rows', 'Flip the columns']) }).click();
    await window.button('Export').click();
    await expect(window.page.getByText('only a preview so far')).toBeVisible();
    await window.button(pick(['Use this mask', 'Use this mask', 'Cancel'])).click();
  },

  async makeMaps({ window, files }) {
    await window.step('Maps');
    await window.choose('Choose the darks', files.darks);
    await window.button('Make the maps').click();
  },

  async dark({ window, files }) {
    await window.step('Correct');
    await ((await window.toggle('Dark').isEnabled())
      ? window.toggle('Dark').click()
      : window.choose('Load a dark…', files.darks));
  },

  async type({ window, pick }) {
    await window.step('Geometry');
    const [name, text] = pick([
      ['Energy', '24797 eV'],
      ['Energy', '24797'],
      ['Wavelength', '0,5'],
      ['Wavelength', '50.02 pm'],
    ]);
    await window.field(name).selectText();
    await window.page.keyboard.type(text);
    await window.page.keyboard.press(pick(['Enter', 'Tab', 'Escape']));
  },

  async calibrate(walker) {
    await walker.window.step('Geometry');
    await fillIn(walker, 'Wavelength', '0.5');
    await fillIn(walker, 'Pixel size', '200');
    await walker.window.button('Calibrate').click();
  },

  async loadPoni({ window, pick }) {
    await window.step('Geometry');
    const text = pick([poniG(), poniG().replace(/^Wavelength.*\n/m, '')]);
    if (await window.button('Load a PONI…').isVisible())
      await window.choose('Load a PONI…', textFile('given.poni', text));
  },

  async lockOrDiscard({ window, pick }) {
    await window.step('Geometry');
    await clickIfOffered(window, pick(['Lock PONI 1', 'Lock Rotation 2', /^(Discard the geometry|Remove the PONI)$/]));
  },

  async saveRun({ window, pick }) {
    await window.button('Save run').click();
    await window.page.getByRole('checkbox', { name: /^Approve it,/ }).check();
    await (pick([true, true, false]) ? window.button('Save').click() : window.page.keyboard.press('Escape'));
    await expect(window.page.getByRole('dialog')).toBeHidden();
  },

  async refit({ window }) {
    await window.step('Geometry');
    if (await clickIfOffered(window, /^Refit from/))
      await expect(window.page.getByText(/^\s*(Since “|These frames have no current fit)/)).toBeVisible();
  },
};
