// The entry of every npm script. It is plain JavaScript because it installs the packages that run TypeScript.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Fiducial needs Node.js 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

const stamp = 'node_modules/.fiducial-lock';
const wanted = createHash('sha256').update(readFileSync('npm-shrinkwrap.json')).digest('hex');
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.error('set-up: installing the npm packages');
  // Packages that ask for a newer Node.js run on Electron's, so npm's warnings about that are left out.
  // A global installation has no .npmrc to forbid their scripts.
  const args = ['ci', '--include=dev', '--ignore-scripts', '--loglevel=error'];
  const { status } = spawnSync('npm', args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(1);
  writeFileSync(stamp, wanted);
}

const { register } = await import('tsx/esm/api');
register();
const [task, ...taskArguments] = process.argv.slice(2);
try {
  const { run } = await import(`./tasks/${task}.ts`);
  await run(taskArguments);
} catch (error) {
  console.error(`${task}: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
