import { join } from 'node:path';
import { ensureElectron } from '../setup/electron-runtime.ts';
import { ensureNativeModule } from '../setup/native-module.ts';
import { execute, out, say, tool } from '../setup/shell.ts';
import { whenStale } from '../setup/stamps.ts';
import { buildNeeds, ensureSystemPackages } from '../setup/system-packages.ts';

const viteConfig = 'build/electron.vite.config.ts';
const commandConfig = 'build/command.vite.config.ts';

export function run(): void {
  ensureSystemPackages(buildNeeds);
  ensureElectron();
  ensureNativeModule();
  const sources = [
    'electron',
    'renderer',
    'resources',
    'package.json',
    'npm-shrinkwrap.json',
    viteConfig,
    commandConfig,
  ];
  whenStale({ name: 'application', sources, product: join(out, 'main/command.cjs') }, () => {
    say('building the application');
    execute(tool('electron-vite'), ['build', '--config', viteConfig, '--logLevel', 'warn']);
    execute(tool('vite'), ['build', '--config', commandConfig, '--logLevel', 'warn']);
  });
}
