// A real Slurm of one node on loopback, with ports, keys and folders of its own.
import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { scratch } from './paths.ts';

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export async function until(what: string, holds: () => unknown, details = () => '') {
  for (const end = Date.now() + 120_000; !holds(); await pause(100))
    if (Date.now() > end) throw new Error(`Waited in vain until ${what}. ${details()}`);
}

export async function startSlurm() {
  const [folder, [controller, node], host] = [scratch(), await freePorts(2), hostname().split('.')[0]];
  const at = (name: string) => join(folder, name);
  const { username } = userInfo();
  const settings = {
    ...{ ClusterName: 'test', SlurmctldHost: `${host}(127.0.0.1)`, SlurmctldPort: controller, SlurmdPort: node },
    ...{ CommunicationParameters: 'NoInAddrAny,NoCtldInAddrAny', AuthInfo: `socket=${at('munge.socket')}` },
    ...{ SlurmUser: username, SlurmdUser: username, StateSaveLocation: at('state'), SlurmdSpoolDir: at('spool') },
    ...{ SlurmctldPidFile: at('slurmctld.pid'), SlurmctldLogFile: at('slurmctld.log'), MailProg: '/bin/true' },
    ...{ SlurmdPidFile: at('slurmd.pid'), SlurmdLogFile: at('slurmd.log'), SlurmdParameters: 'config_overrides' },
    ...{ ProctrackType: 'proctrack/linuxproc', TaskPlugin: 'task/none', MpiDefault: 'none', ReturnToService: 2 },
    ...{ SelectType: 'select/cons_tres', SelectTypeParameters: 'CR_CPU' },
    // Jobs start at once.
    SchedulerParameters: 'batch_sched_delay=0,sched_interval=1,sched_min_interval=0',
    NodeName: `${host} NodeAddr=127.0.0.1 CPUs=4`,
    PartitionName: 'main Nodes=ALL Default=YES State=UP',
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(at('slurm.conf'), lines.join(''));
  writeFileSync(at('munge.key'), randomBytes(128), { mode: 0o600 });

  const env = { SLURM_CONF: at('slurm.conf') };
  const options = { env: { ...process.env, ...env, PATH: `${process.env.PATH}:/usr/sbin` } };
  const daemons: ChildProcess[] = [];
  const start = (program: string, ...args: string[]) =>
    daemons.push(spawn(program, args, { ...options, stdio: 'ignore' }));
  const ask = (program: string, ...args: string[]) => execFileSync(program, args, { ...options, encoding: 'utf8' });
  const queue = () => ask('squeue', '--noheader', '--array', '--format=%i %T').split('\n').filter(Boolean);
  const killAll = () => daemons.forEach((daemon) => daemon.kill('SIGKILL'));
  process.once('exit', killAll);

  const files = ['key', 'pid', 'seed', 'log'].map((kind) => `--${kind}-file=${at(`munge.${kind}`)}`);
  start('munged', '--foreground', '--force', `--socket=${at('munge.socket')}`, ...files);
  await until('munged listens', () => existsSync(at('munge.socket')));
  const logOf = (daemon: string) => (existsSync(at(`${daemon}.log`)) ? readFileSync(at(`${daemon}.log`), 'utf8') : '');
  const logs = () => logOf('slurmctld') + logOf('slurmd');
  start('slurmctld', '-D');
  await until('the controller runs', () => logOf('slurmctld').includes('Running as primary'), logs);
  start('slurmd', '-D');
  await until(
    'the node is idle',
    () => String(spawnSync('sinfo', ['-h', '-o', '%T'], options).stdout) === 'idle\n',
    logs,
  );

  async function stop() {
    try {
      ask('scancel', '--partition=main');
      await until('no job is left', () => queue().length === 0);
    } finally {
      const running = daemons.filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null);
      const ended = running.map((daemon) => once(daemon, 'exit'));
      killAll();
      await Promise.all(ended);
    }
  }
  return { env, ask, queue, stop };
}
