import { tick } from 'svelte';
import { largestScreen } from '../../electron/contract/view.ts';
import { api } from '../bridge/api.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { saveFile, saveImage } from '../workspace/save-file.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { camera } from './camera.svelte.ts';
import { display } from './display.svelte.ts';
import { imageDataOf } from './image-data.ts';
import { aboutSubject } from './subject-calls.ts';

/** The element that is saved, and whether its controls are hidden for that. */
export const capture = $state<{ area?: HTMLElement; isUnderWay: boolean }>({ isUnderWay: false });

function suggestedName(): string {
  const series = workspace.series?.name.replace(/\.\w+$/, '') ?? 'map';
  return `${series}-${display.map ? display.title : `${display.layer}-${workspace.frame}`}.png`;
}

/** What is on the screen, with its overlays and colour bar. */
export function saveView(): Promise<void> {
  return notices.attempt('Saving', async () => {
    if (!capture.area) return;
    const { x, y, width, height } = capture.area.getBoundingClientRect();
    capture.isUnderWay = true;
    await tick();
    await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
    const png = await api.capturePage({ x, y, width, height }).finally(() => (capture.isUnderWay = false));
    await saveFile(suggestedName(), png);
  });
}

/** One pixel of the file for each of the image, turned as the view is. */
export function saveWholeImage(): Promise<void> {
  return notices.attempt('Saving', async () => {
    const { answer } = display.picture;
    if (!answer) return;
    const [rows, columns] = answer.result.shape;
    const zoom = Math.min(1, largestScreen / Math.max(rows, columns));
    const viewport = { top: 0, left: 0, zoom, width: Math.round(columns * zoom), height: Math.round(rows * zoom) };
    const whole = await aboutSubject(api.renderView)({
      ...answer.request,
      viewport,
      withRaw: false,
      withNumbers: false,
    });
    const bitmap = await createImageBitmap(imageDataOf(whole, viewport));
    const { width, height } = bitmap;
    const canvas = camera.axes[0] === 0 ? new OffscreenCanvas(height, width) : new OffscreenCanvas(width, height);
    const context = canvas.getContext('2d');
    context?.setTransform(...camera.axes, canvas.width / 2, canvas.height / 2);
    context?.drawImage(bitmap, -width / 2, -height / 2);
    await saveImage(suggestedName(), canvas);
  });
}
