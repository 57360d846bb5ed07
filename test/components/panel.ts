// The side panel and the dialogs, worked as a user would. The picture and the plots need a real window.
import { dialogs, provideEngine } from './provider.ts';
import { cleanup, configure, fireEvent, render, screen, waitFor } from '@testing-library/svelte';
import { tick } from 'svelte';
import { afterEach, beforeAll, expect } from 'vitest';
import { readWork } from '../../electron/core/base/files/recipe-file.ts';
import { exporting } from '../../renderer/export/exports.svelte.ts';
import { runs } from '../../renderer/runs/runs.svelte.ts';
import { openWork } from '../../renderer/series/open.ts';
import { features } from '../../renderer/shell/features.ts';
import StepPanel from '../../renderer/shell/StepPanel.svelte';
import { jobs } from '../../renderer/workspace/jobs.svelte.ts';
import { notices } from '../../renderer/workspace/notices.svelte.ts';
import { workspace } from '../../renderer/workspace/workspace.svelte.ts';
import { recipeFile } from '../support/scenes.ts';

configure({
  asyncUtilTimeout: 30_000,
  getElementError: (message) => new Error(`${message?.split('\n')[0]}\n${text()}`),
});
beforeAll(() => provideEngine());
afterEach(async () => {
  await idle();
  cleanup();
  exporting.close();
  exporting.result = runs.amending = undefined;
  runs.isNaming = false;
  notices.list = [];
  workspace.close();
  Object.assign(dialogs, { paths: [], replaces: false, questions: [] });
});

export const text = () => document.body.textContent.replace(/\s+/g, ' ');
export const recipe = () => workspace.work.recipe;
export const idle = () => waitFor(() => expect([notices.activity, jobs.list]).toEqual([undefined, []]));
export const sees = (words: string | RegExp) => waitFor(() => expect(text()).toMatch(words));
export const control = (role: string, name: string | RegExp) => screen.findByRole<HTMLInputElement>(role, { name });

export async function show(step) {
  workspace.step = step;
  if (!document.querySelector('aside')) {
    render(StepPanel, { showsPixel: false });
    for (const feature of features) if (feature.dialogs) render(feature.dialogs);
  }
  await tick();
}

export async function open(step, frames: string, settings = {}) {
  await openWork(readWork(recipeFile(frames, settings)));
  await show(step);
}

export async function click(name: string | RegExp, role = 'button') {
  await waitFor(async () => expect((await control(role, name)).disabled).toBe(false));
  (await control(role, name)).click();
  await tick();
}

/** Clicks a button, and answers the file dialog that it opens. */
export async function choose(name: string | RegExp, ...paths: string[]) {
  dialogs.paths = paths;
  await click(name);
  await new Promise((done) => setTimeout(done));
  await idle();
}

/** Key by key, and without leaving the field. */
export async function type(name: string, typed: string) {
  const field = await control('textbox', name);
  field.focus();
  for (let length = Math.min(1, typed.length); length <= typed.length; length++)
    await fireEvent.input(field, { target: { value: typed.slice(0, length) } });
  return field;
}

export const press = (key: string) => fireEvent.keyDown(document.activeElement, { key });

export async function enter(name: string, typed: string) {
  await type(name, typed);
  await press('Enter');
}
