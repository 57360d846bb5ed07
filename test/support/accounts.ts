import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, chownSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { root, scratch } from './paths.ts';

/** Other accounts may have no way into the checkout, so they get a copy of the command. Only root can act as them. */
export function otherAccounts() {
  const place = scratch();
  const parts = ['package.json', 'out/main', 'out/native', 'node_modules/better-sqlite3'];
  execFileSync('cp', ['-RL', '--parents', ...parts, place], { cwd: root });
  execFileSync('cp', ['-RL', dirname(process.execPath), join(place, 'runtime')]);
  execFileSync('chmod', ['-R', 'a+rX', place]);

  function folder(name: string, uid: number, gid: number, mode: number) {
    const path = join(place, name);
    mkdirSync(path);
    chownSync(path, uid, gid);
    chmodSync(path, mode);
    return path;
  }

  /** It has a group of its own, is also in `group`, and has the strictest umask. */
  function account(uid: number, group: number) {
    const home = folder(`home-${uid}`, uid, uid, 0o700);
    const identity = [`--reuid=${uid}`, `--regid=${uid}`, `--groups=${group}`];
    const program = [join(place, 'runtime', basename(process.execPath)), join(place, 'out/main/cli.js')];
    const run = (args: string[], env = {}) =>
      spawnSync('setpriv', [...identity, 'sh', '-c', 'umask 077 && exec "$@"', 'sh', ...program, ...args, '--json'], {
        ...{ cwd: home, encoding: 'utf8' },
        env: { PATH: '/usr/bin:/bin', HOME: home, TMPDIR: home, ELECTRON_RUN_AS_NODE: '1', ...env },
      });
    function json(args: string[], env = {}) {
      const { status, stdout, stderr } = run(args, env);
      if (status !== 0) throw new Error(`Exit status ${status}: ${stderr}${stdout}`);
      return JSON.parse(stdout);
    }
    return { uid, home, run, json };
  }
  return { place, folder, account };
}
