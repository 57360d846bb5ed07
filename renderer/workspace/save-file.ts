import { api } from '../bridge/api.ts';
import { notices } from './notices.svelte.ts';

/** Asks where to save something small that the page has. `name` is a suggestion. */
export function saveFile(name: string, content: string | Uint8Array<ArrayBuffer>): Promise<void> {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return notices.attempt('Saving', async () => {
    const file = await api.saveFile({ name, bytes });
    if (file !== null) notices.add('done', `Wrote ${file}`);
  });
}

export async function saveImage(name: string, canvas: OffscreenCanvas): Promise<void> {
  const png = await canvas.convertToBlob({ type: 'image/png' });
  await saveFile(name, new Uint8Array(await png.arrayBuffer()));
}
