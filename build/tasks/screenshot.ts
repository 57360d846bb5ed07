import { onDisplay } from '../setup/display.ts';
import { execute, tool } from '../setup/shell.ts';
import { run as setUp } from './setup.ts';

export function run(args: string[]): void {
  setUp();
  execute(...onDisplay(tool('tsx'), ['test/support/screenshot.ts', ...args]));
}
