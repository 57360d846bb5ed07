import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { execute, findProgram, isRoot, outputOf, say } from './shell.ts';

/** Something the machine must have. It is recognised by what it provides, however it was installed. */
export interface Need {
  present: () => boolean;
  /** Alternatives, newest name first. */
  apt: string[];
  dnf: string;
  /** A service of its package, which is neither to start now nor with the machine. */
  daemon?: string;
}

let libraries: string | undefined;

function library(name: string): boolean {
  libraries ??= outputOf(findProgram('ldconfig') ?? 'ldconfig', ['-p']) ?? '';
  return libraries.includes(`\t${name} `);
}

const includeFolders = ['', 'x86_64-linux-gnu/', 'aarch64-linux-gnu/', 'hdf5/serial/', '../local/include/'];
const header = (name: string): boolean => includeFolders.some((folder) => existsSync(`/usr/include/${folder}${name}`));
export const program = (name: string): boolean => findProgram(name) !== undefined;

export function need(check: (name: string) => boolean, name: string, apt: string, dnf: string): Need {
  return { present: () => check(name), apt: apt.split(' '), dnf };
}

export const buildNeeds: Need[] = [
  need(program, 'make', 'make', 'make'),
  need(program, 'cmake', 'cmake', 'cmake'),
  need(library, 'libgtk-3.so.0', 'libgtk-3-0t64 libgtk-3-0', 'gtk3'),
  need(library, 'libX11-xcb.so.1', 'libx11-xcb1', 'libX11-xcb'),
  need(library, 'libnss3.so', 'libnss3', 'nss'),
  need(library, 'libasound.so.2', 'libasound2t64 libasound2', 'alsa-lib'),
  need(library, 'libgbm.so.1', 'libgbm1', 'mesa-libgbm'),
];

/** Some tests compile a faulty driver or disk with it. */
export const compilerNeeds: Need[] = [need(program, 'g++', 'g++', 'gcc-c++')];

export const codecNeeds: Need[] = [
  need(header, 'lz4.h', 'liblz4-dev', 'lz4-devel'),
  need(header, 'zlib.h', 'zlib1g-dev', 'zlib-devel'),
  need(header, 'zstd.h', 'libzstd-dev', 'libzstd-devel'),
  need(header, 'bzlib.h', 'libbz2-dev', 'bzip2-devel'),
  need(header, 'png.h', 'libpng-dev', 'libpng-devel'),
  need(header, 'jpeglib.h', 'libjpeg-dev', 'libjpeg-turbo-devel'),
  need(header, 'blosc.h', 'libblosc-dev', 'blosc-devel'),
];

/** What the native module is built with where there is no pinned toolchain. */
export const systemToolchainNeeds: Need[] = [
  ...compilerNeeds,
  ...codecNeeds,
  need(header, 'CL/cl.h', 'opencl-c-headers', 'opencl-headers'),
  need(header, 'tiffio.h', 'libtiff-dev', 'libtiff-devel'),
  need(header, 'nettle/md5.h', 'nettle-dev', 'nettle-devel'),
  need(header, 'hdf5.h', 'libhdf5-dev', 'hdf5-devel'),
];

export const debNeeds: Need[] = [need(program, 'dpkg-deb', 'dpkg', 'dpkg')];
export const rpmNeeds: Need[] = [need(program, 'rpmbuild', 'rpm', 'rpm-build')];

export const displayNeeds: Need[] = [
  need(program, 'xvfb-run', 'xvfb', 'xorg-x11-server-Xvfb'),
  need(program, 'xauth', 'xauth', 'xorg-x11-xauth'),
];

export const pythonNeeds: Need[] = [
  {
    present: () => outputOf('python3', ['-c', 'import ensurepip']) !== undefined,
    apt: ['python3-venv'],
    dnf: 'python3',
  },
];

const vendors = '/etc/OpenCL/vendors';
export const poclNeeds: Need[] = [
  need(library, 'libOpenCL.so.1', 'ocl-icd-libopencl1', 'ocl-icd'),
  {
    present: () => existsSync(vendors) && readdirSync(vendors).some((name) => name.includes('pocl')),
    apt: ['pocl-opencl-icd'],
    dnf: 'pocl',
  },
];

/** The tests have it write packed CBF files. */
export const cbflibNeeds: Need[] = [need(library, 'libcbf.so.1', 'libcbf1t64 libcbf1', 'CBFlib')];

/** For packed fixtures, and for the layer that makes an OpenCL device small or faulty. */
export const fixtureNeeds: Need[] = [
  need(program, 'xz', 'xz-utils', 'xz'),
  need(program, 'bzip2', 'bzip2', 'bzip2'),
  need(header, 'CL/cl_icd.h', 'opencl-c-headers', 'opencl-headers'),
];

/** The older Dioptas loads Qt even without a window. */
export const qtNeeds: Need[] = [
  need(library, 'libEGL.so.1', 'libegl1', 'libglvnd-egl'),
  need(library, 'libGL.so.1', 'libgl1', 'libglvnd-glx'),
];

export const lintNeeds: Need[] = [need(program, 'cppcheck', 'cppcheck', 'cppcheck')];

/** The tests start these themselves, on loopback. */
export const slurmNeeds: Need[] = [
  { ...need(program, 'munged', 'munge', 'munge'), daemon: 'munge' },
  { ...need(program, 'slurmctld', 'slurmctld', 'slurm-slurmctld'), daemon: 'slurmctld' },
  { ...need(program, 'slurmd', 'slurmd', 'slurm-slurmd'), daemon: 'slurmd' },
  need(program, 'sbatch', 'slurm-client', 'slurm'),
];

/** To see which files a command opens. */
export const tracingNeeds: Need[] = [need(program, 'strace', 'strace', 'strace')];

function asRoot(command: string[]): void {
  const [first, ...rest] = isRoot ? ['env', ...command] : ['sudo', 'env', ...command];
  execute(first, rest);
}

function isInstallable(name: string): boolean {
  return /Candidate: \d/.test(outputOf('apt-cache', ['policy', name], { env: { ...process.env, LC_ALL: 'C' } }) ?? '');
}

const policy = '/usr/sbin/policy-rc.d';

/** A Debian package starts its service unless this policy forbids it, and enables it in any case. */
function withoutStarting(daemons: string[], install: () => void): void {
  if (daemons.length === 0) return install();
  const own = `${policy}.before-fiducial`;
  const script = [
    '#!/bin/sh',
    `for word; do case \${word%.service} in ${daemons.join('|')}) exit 101 ;; esac; done`,
    `[ ! -x ${own} ] || exec ${own} "$@"`,
  ];
  // One that names the other was left by a set-up that was killed.
  if (existsSync(policy) && !readFileSync(policy, 'utf8').includes(own)) asRoot(['mv', policy, own]);
  try {
    asRoot(['sh', '-c', 'printf "%s\\n" "$@" >"$0" && chmod 755 "$0"', policy, ...script]);
    install();
  } finally {
    asRoot(existsSync(own) ? ['mv', own, policy] : ['rm', '-f', policy]);
  }
  for (const daemon of daemons) asRoot(['update-rc.d', daemon, 'disable']);
}

export function ensureSystemPackages(needs: Need[]): void {
  const missing = needs.filter(({ present }) => !present());
  if (missing.length === 0) return;
  const hasApt = program('apt-get');
  const names = missing.map(({ apt, dnf }) => (hasApt ? apt.join(' or ') : dnf)).join(', ');
  if (!(hasApt || program('dnf')) || !(isRoot || program('sudo'))) {
    throw new Error(`these system packages are missing, and set-up cannot install them here: ${names}`);
  }
  say(`installing system packages${isRoot ? '' : ' with sudo'}: ${names}`);
  if (hasApt) {
    asRoot(['apt-get', 'update', '-qq']);
    const packages = missing.flatMap(({ apt }) => apt.find(isInstallable) ?? apt.slice(-1));
    const install = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', 'install', '-y', '-qq', '--no-install-recommends'];
    const daemons = missing.flatMap(({ daemon }) => daemon ?? []);
    withoutStarting(daemons, () => asRoot([...install, ...packages]));
  } else {
    asRoot(['dnf', 'install', '-y', ...missing.map(({ dnf }) => dnf)]);
  }
  libraries = undefined;
}
