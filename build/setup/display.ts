import { displayNeeds, ensureSystemPackages } from './system-packages.ts';

/** The command, wrapped so that it gets a virtual display where there is no real one. */
export function onDisplay(program: string, args: string[]): [string, string[]] {
  if (process.env.DISPLAY) return [program, args];
  ensureSystemPackages(displayNeeds);
  return ['xvfb-run', ['--auto-servernum', '--server-args=-screen 0 1920x1080x24', program, ...args]];
}
