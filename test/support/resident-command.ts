// Most of a small command's time is the start of its runtime, and the tests give some thousand commands.
import { execFileSync, spawn } from 'node:child_process';
import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliScript, root, scratch } from './paths.ts';

/** A named pipe, because Node.js can wait synchronously on no other kind. Each side sees the other's end as its own. */
function pipeTo(folder: string, name: string, ours: 'r' | 'w') {
  const path = join(folder, name);
  execFileSync('mkfifo', [path]);
  // Opening one side waits for the other, unless something holds both.
  const both = openSync(path, 'r+');
  const ends = { ours: openSync(path, ours), theirs: openSync(path, ours === 'r' ? 'w' : 'r') };
  closeSync(both);
  return ends;
}

function startHost() {
  const folder = scratch();
  const [requests, outcomes] = [pipeTo(folder, 'requests', 'w'), pipeTo(folder, 'outcomes', 'r')];
  spawn(process.execPath, [join(root, 'test/support/command-host.js'), cliScript], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: [requests.theirs, 'ignore', 'inherit', outcomes.theirs],
  }).unref();
  for (const { theirs } of [requests, outcomes]) closeSync(theirs);
  return { requests: requests.ours, outcomes: outcomes.ours };
}

let host: ReturnType<typeof startHost> | undefined;

/** Runs the built command in a process that stays for the next one, and ends with this test file. */
export function residentCommand(args: string[], { cwd, env }) {
  host ??= startHost();
  writeFileSync(host.requests, `${JSON.stringify({ args, cwd, env })}\n`);
  const pieces: Buffer[] = [];
  while (pieces.at(-1)?.at(-1) !== '\n'.charCodeAt(0)) {
    const piece = Buffer.alloc(1 << 16);
    const length = readSync(host.outcomes, piece);
    if (length === 0) {
      host = undefined;
      throw new Error(`The process died in: fiducial ${args.join(' ')}`);
    }
    pieces.push(piece.subarray(0, length));
  }
  return JSON.parse(Buffer.concat(pieces).toString());
}
