/** What the menus, the shortcuts and the list of shortcuts share. `&` marks the menu's access key. */
export const commandList = {
  open: { label: '&Open Frames…', keys: 'Ctrl+O' },
  openFolder: { label: 'Open a &Folder…', keys: 'Ctrl+Shift+O' },
  openRecipe: { label: 'Open a Reci&pe…' },
  earlierWork: { label: 'Earlier &Work…' },
  openDemo: { label: 'Open the &Demo' },
  close: { label: '&Close', keys: 'Ctrl+W' },
  saveRun: { label: '&Save Run…', keys: 'Ctrl+S' },
  importRuns: { label: '&Import Runs…' },
  export: { label: '&Export…', keys: 'Ctrl+E' },
  saveView: { label: 'Save the &View as PNG…', keys: 'Ctrl+Shift+S' },
  undo: { label: '&Undo', keys: 'Ctrl+Z' },
  redo: { label: '&Redo', keys: 'Ctrl+Shift+Z' },
  split: { label: 'Compare &Before and After', keys: 'Ctrl+B' },
  profile: { label: '&Line Profile', keys: 'Ctrl+L' },
  region: { label: '&Region Statistics', keys: 'Ctrl+R' },
  series: { label: '&Series', keys: 'Ctrl+1' },
  maps: { label: 'M&aps', keys: 'Ctrl+2' },
  mask: { label: '&Mask', keys: 'Ctrl+3' },
  correct: { label: '&Correct', keys: 'Ctrl+4' },
  geometry: { label: '&Geometry', keys: 'Ctrl+5' },
  patterns: { label: 'Pa&tterns', keys: 'Ctrl+6' },
  runs: { label: '&Runs', keys: 'Ctrl+7' },
  previousFrame: { label: '&Previous Frame', keys: 'PageUp' },
  nextFrame: { label: '&Next Frame', keys: 'PageDown' },
  play: { label: 'P&lay or Pause', keys: 'Ctrl+Space' },
  shortcuts: { label: '&Keyboard Shortcuts', keys: 'F1' },
} satisfies Record<string, MenuCommand>;

export interface MenuCommand {
  label: string;
  keys?: string;
}
export type CommandName = keyof typeof commandList;
export const commandNames = Object.keys(commandList) as CommandName[];
