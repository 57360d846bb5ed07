import { commandList, commandNames, type MenuCommand, type CommandName } from '../../electron/contract/commands.ts';
import { finishTyping } from '../common/typing.ts';
import { exporting } from '../export/exports.svelte.ts';
import { maskTool } from '../mask/mask-tool.svelte.ts';
import { waitsForPreview } from '../results/previews.ts';
import { runs } from '../runs/runs.svelte.ts';
import { chooseFolder, chooseFrames, chooseRecipe, openDemo } from '../series/open.ts';
import { display } from '../viewer/display.svelte.ts';
import { measure } from '../viewer/measure.svelte.ts';
import { playback } from '../viewer/playback.svelte.ts';
import { saveView } from '../viewer/save-view.svelte.ts';
import { workspace, type Step } from '../workspace/workspace.svelte.ts';
import { shell } from './dialogs.svelte.ts';

const goTo = (step: Step) => () => (workspace.step = step);

/** What the menu, the shortcuts and the buttons share. */
export const commands: Record<CommandName, () => unknown> = {
  open: chooseFrames,
  openFolder: chooseFolder,
  openRecipe: chooseRecipe,
  earlierWork: () => (shell.dialog = 'earlier work'),
  openDemo,
  close: () => workspace.close(),
  saveRun: () => (runs.isNaming = workspace.work !== undefined && !waitsForPreview()),
  importRuns: () => runs.importBundle(),
  export: () => (exporting.isChoosing = workspace.work !== undefined && !waitsForPreview()),
  saveView,
  undo: () => maskTool.takeBackVertex() || workspace.undo(),
  redo: () => workspace.redo(),
  split: () => display.toggleSplit(),
  profile: () => measure.toggle('profile'),
  region: () => measure.toggle('region'),
  series: goTo('Series'),
  maps: goTo('Maps'),
  mask: goTo('Mask'),
  correct: goTo('Correct'),
  geometry: goTo('Geometry'),
  patterns: goTo('Patterns'),
  runs: goTo('Runs'),
  previousFrame: () => workspace.showFrame(workspace.frame - 1),
  nextFrame: () => workspace.showFrame(workspace.frame + 1),
  play: () => playback.toggle(),
  shortcuts: () => (shell.dialog = 'shortcuts'),
};

function commandFor({ ctrlKey, shiftKey, key, code }: KeyboardEvent): CommandName | undefined {
  // Digits go by their place, as some keyboards need Shift for them.
  const name = /^(?:Digit)?(\d|Space)$/.exec(code)?.[1] ?? key;
  const pressed = `${ctrlKey ? 'ctrl+' : ''}${shiftKey ? 'shift+' : ''}${name}`.toLowerCase();
  if (pressed === 'ctrl+y') return 'redo';
  return commandNames.find((command) => (commandList[command] as MenuCommand).keys?.toLowerCase() === pressed);
}

export function handleShortcut(event: KeyboardEvent): void {
  const command = commandFor(event);
  // A text field has an undo of its own, for what has been typed and not yet entered.
  const isTyping = event.target instanceof Element && event.target.matches('textarea, [type=text]:not(.settled)');
  if (!command || (isTyping && (command === 'undo' || command === 'redo'))) return;
  if (event.altKey || document.querySelector('dialog[open]')) return;
  event.preventDefault();
  finishTyping();
  commands[command]();
}
