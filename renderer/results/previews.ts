import { poniImport } from '../geometry/poni-import.svelte.ts';
import { maskImport } from '../mask/mask-import.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

/** A preview is on show but not in the work, so nothing is made until it is settled. If one is open, this leads to it. */
export function waitsForPreview(): boolean {
  const step = maskImport.pending ? 'Mask' : poniImport.candidates.length > 0 ? 'Geometry' : undefined;
  if (!step) return false;
  workspace.step = step;
  const what = step.toLowerCase();
  notices.add('error', `This ${what} is only a preview so far. Click “Use this ${what}” or “Cancel” first.`);
  return true;
}
