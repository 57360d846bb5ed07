import { expect, test } from '@playwright/test';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { launch, type Window } from './window.ts';

/** Playwright ends it with the worker, which it also replaces after a failed test. */
let window: Window;

/**
 * One application for many tests, since starting it takes longer than most of them. Each call of the function that this
 * gives loads the page anew, with no kept work and no runs, and opens those files. A test that changes more of the
 * application than that closes it.
 */
export function sharedWindow() {
  test.afterEach(async () => {
    if (!window) return;
    if (!window.page.isClosed()) {
      await window.menu('close');
      await expect(window.page).toHaveTitle('Fiducial');
    }
    expect(window.problems.splice(0)).toEqual([]);
  });

  return async (...files: string[]) => {
    if (!window || window.page.isClosed()) return (window = await launch({ args: files }));
    const { page, home } = window;
    await window.inMain(({ dialog }) => {
      dialog.showMessageBox = () => Promise.reject(new Error('The test expects no question.'));
    });
    await page.evaluate(() => localStorage.clear());
    await page.reload();
    await expect(window.button('Open the demo')).toBeVisible();
    for (const name of ['work', 'runs.sqlite', 'last-exports.json'])
      rmSync(join(home, name), { recursive: true, force: true });
    if (files.length === 0) return window;
    await window.drop(...files);
    await expect(page).not.toHaveTitle('Fiducial');
    return window;
  };
}
