import { _electron, expect, type Locator } from '@playwright/test';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { root, scratch } from './paths.ts';

const electronPath: string = createRequire(import.meta.url)('electron');

/**
 * The real application in real Electron. Only the system's file dialogs are answered by the test.
 * With `restore`, it takes up the work that was left in `home`.
 */
export async function launch({ home = scratch(), env = {}, args = [], size = [1280, 720], restore = false } = {}) {
  if (!restore) rmSync(join(home, 'work'), { recursive: true, force: true });
  const app = await _electron.launch({
    executablePath: electronPath,
    args: [root, ...args],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined, FIDUCIAL_HOME: home, ...env },
  });
  const page = await app.firstWindow();

  /** Runs a function, which must bear repeating, in the main process. V8's inspector may drop its reply while that is busy. */
  async function inMain(action, argument?: unknown, triesLeft = 3) {
    try {
      return await app.evaluate(action, argument);
    } catch (error) {
      if (triesLeft === 0 || !error.message.includes('promise was garbage collected')) throw error;
      return inMain(action, argument, triesLeft - 1);
    }
  }

  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  async function resize(to: number[]) {
    await inMain(({ BrowserWindow }, [width, height]) => {
      BrowserWindow.getAllWindows()[0].setBounds({ x: 0, y: 0, width, height });
    }, to);
  }
  await resize(size);

  const image = page.getByRole('application', { name: 'Image' });
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });

  /** Waits until the picture shows the last edit. */
  async function settled() {
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await expect(image).toHaveAttribute('aria-busy', 'false');
  }

  /** Where a point of the image lies on the screen while the whole image is fitted. */
  async function screenPoint([rows, columns], row: number, column: number): Promise<[number, number]> {
    const { x, y, width, height } = await image.boundingBox();
    const zoom = Math.min((Math.round(width) - 24) / columns, (Math.round(height) - 24) / rows);
    return [
      x + Math.round(width) / 2 + (column - columns / 2) * zoom,
      y + Math.round(height) / 2 + (row - rows / 2) * zoom,
    ];
  }

  return {
    app,
    inMain,
    page,
    home,
    problems,
    image,
    button,
    settled,
    resize,
    screenPoint,
    field: (name: string) => page.getByRole('textbox', { name, exact: true }),
    /** Types a value into a field, and presses Enter. */
    async enter(name: string, text: string) {
      const field = page.getByRole('textbox', { name, exact: true });
      await field.fill(text);
      await field.press('Enter');
    },
    toggle: (name: string) => page.getByRole('switch', { name, exact: true }),
    step: (name: string) => page.getByRole('navigation').getByRole('button', { name }).click(),

    /** The value beside a name in a panel. */
    value: (name: string, within: Locator = page.getByRole('complementary')) =>
      within
        .locator('dt')
        .filter({ hasText: new RegExp(`^\\s*${name}\\s*$`) })
        .locator('+ dd'),

    /** Clicks a button, and answers the file dialog that it opens. */
    async choose(name: string | RegExp, ...paths: string[]) {
      await inMain(({ dialog }, filePaths) => {
        dialog.wasAnswered = false;
        dialog.showOpenDialog = dialog.showSaveDialog = async () => {
          dialog.wasAnswered = true;
          return { canceled: false, filePaths, filePath: filePaths[0] };
        };
      }, paths);
      await button(name).click();
      // Otherwise the next choice could replace this answer before its dialog has opened.
      await expect.poll(() => inMain(({ dialog }) => dialog.wasAnswered), { intervals: [20] }).toBe(true);
    },

    async drag(from: [number, number], to: [number, number]) {
      await page.mouse.move(...from);
      await page.mouse.down();
      await page.mouse.move(...to, { steps: 4 });
      await page.mouse.up();
    },

    /** As the desktop delivers a drop: real paths, through Chromium's own input. It is let go on entering another element. */
    async drop(...files: string[]) {
      const session = await page.context().newCDPSession(page);
      const data = { items: [], files, dragOperationsMask: 1 };
      for (const [type, x] of [
        ['dragEnter', 30],
        ['dragOver', 30],
        ['drop', 400],
      ] as const) {
        await session.send('Input.dispatchDragEvent', { type, x, y: 300, data });
      }
    },

    /** Clicks an item of the application's menu. */
    menu: (id: string) => inMain(({ Menu }, item) => void Menu.getApplicationMenu().getMenuItemById(item).click(), id),

    /** Waits until the work on disk passes the test, and gives its recipe. */
    async keptRecipe(isAwaited: (recipe) => unknown) {
      const read = () => keptWork(home).find(({ isOpen = true }) => isOpen).recipe;
      await expect(() => expect(isAwaited(read())).toBeTruthy()).toPass();
      return read();
    },

    /** The canvas's pixels, for telling whether two pictures are the same. */
    async picture() {
      await settled();
      return image
        .locator('canvas')
        .first()
        .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    },
  };
}

/** The work on disk, the last that was edited first. The released fixtures are made with 0.1.0, which has one file. */
export function keptWork(home: string) {
  const folder = join(home, 'work');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  const files = [join(home, 'session.json'), ...names.map((name) => join(folder, name))].filter(existsSync);
  return files.map((file) => JSON.parse(readFileSync(file, 'utf8'))).sort((a, b) => b.editedAt - a.editedAt);
}

/** The first number in an element's text. */
export async function numberIn(element: Locator) {
  return parseFloat((await element.innerText()).replaceAll('\u202f', ''));
}

export type Window = Awaited<ReturnType<typeof launch>>;
