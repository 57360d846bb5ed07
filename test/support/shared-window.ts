import { expect, test } from '@playwright/test';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { launch, type Window } from './window.ts';

/**
 * One application for the tests of a file, since starting it takes longer than many of them. Each call of the function
 * that this gives loads the page anew, with no kept work and no runs, and opens those files.
 */
export function sharedWindow() {
  let window: Window;
  test.afterEach(() => expect(window?.problems.splice(0) ?? []).toEqual([]));
  test.afterAll(() => window?.app.close());

  return async (...files: string[]) => {
    if (!window) return (window = await launch({ args: files }));
    const { page, home } = window;
    await window.menu('close');
    await expect(page).toHaveTitle('Fiducial');
    await page.evaluate(() => localStorage.clear());
    await page.reload();
    await expect(window.button('Open the demo')).toBeVisible();
    for (const name of ['work', 'runs.sqlite']) rmSync(join(home, name), { recursive: true, force: true });
    if (files.length === 0) return window;
    await window.drop(...files);
    await expect(page).not.toHaveTitle('Fiducial');
    return window;
  };
}
