import type { MenuCommand } from '../../electron/contract/calls/desktop.ts';
import { exporting } from '../export/exports.svelte.ts';
import { runs } from '../runs/runs.svelte.ts';
import { chooseFolder, chooseFrames, chooseRecipe, openDemo } from '../series/open.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

/** What the menu, the shortcuts and the buttons share. */
export const commands: Record<MenuCommand, () => unknown> = {
  open: chooseFrames,
  openFolder: chooseFolder,
  openRecipe: chooseRecipe,
  openDemo,
  saveRun: () => (runs.isNaming = workspace.work !== undefined),
  export: () => (exporting.isChoosing = workspace.work !== undefined),
  undo: () => workspace.undo(),
  redo: () => workspace.redo(),
};

const shortcuts: Partial<Record<string, () => unknown>> = {
  'ctrl+o': commands.open,
  'ctrl+s': commands.saveRun,
  'ctrl+e': commands.export,
  'ctrl+z': commands.undo,
  'ctrl+shift+z': commands.redo,
  'ctrl+y': commands.redo,
  pageup: () => workspace.showFrame(workspace.frame - 1),
  pagedown: () => workspace.showFrame(workspace.frame + 1),
};

export function handleShortcut(event: KeyboardEvent): void {
  const { ctrlKey, shiftKey, key, target } = event;
  const action = shortcuts[`${ctrlKey ? 'ctrl+' : ''}${shiftKey ? 'shift+' : ''}${key.toLowerCase()}`];
  // A text field has an undo of its own.
  const isTyping = target instanceof HTMLInputElement && target.type === 'text';
  const isUndo = action === commands.undo || action === commands.redo;
  if (!action || (isTyping && isUndo) || document.querySelector('dialog[open]')) return;
  event.preventDefault();
  action();
}
