// Runs in one ZIP file, for another workstation. Nothing in a bundle is trusted, and none of its names becomes a path.
import type * as Zip from 'fflate/browser';
import { readFile, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { z } from 'zod';
import { FiducialError, toFailure } from '../../model/errors.ts';
import { amendmentSchema, type Amendment } from '../../model/run-amendments.ts';
import type { RunSummary } from '../../model/runs.ts';
import { hashBytes, statFile } from '../base/files/hashing.ts';
import { requireEnding } from '../base/files/endings.ts';
import { requirePlaces, withInputs, type Guard } from '../base/files/guard.ts';
import { publisher } from '../base/files/publish.ts';
import { describeSystemError } from '../base/files/system-errors.ts';
import { addAmendments, amendmentsOf } from './amendments.ts';
import { maskOf, unpack } from './contents.ts';
import { placeOf } from './input-states.ts';
import { lookUp, select } from './queries.ts';
import { insertRecord, readRecord, recordSchema, sealOf, type RunObject, type RunRecord } from './record.ts';
import type { RunStore } from './store.ts';

/** It builds tables as it loads. Its build for Node.js declares a `require` that collides with the bundler's. */
const loadZip = (): Promise<typeof Zip> => import('fflate/browser');

const bundleVersion = 1;
const manifestName = 'runs.json';
const limits = {
  bundleBytes: 1.5e9,
  manifestBytes: 256 << 20,
  objectBytes: 1 << 30,
  unpackedBytes: 16e9,
  pixels: 2 ** 28,
};

const manifestSchema = z.object({
  format: z.literal('fiducial-runs'),
  version: z.literal(bundleVersion),
  runs: z
    .array(recordSchema.extend({ packedMask: z.base64(), amendments: z.array(amendmentSchema).default([]) }))
    .min(1),
});
type BundledRun = RunRecord & { amendments: Amendment[] };

const entryOf = (sha256: string): string => `objects/${sha256}.gz`;

export async function writeBundle(
  store: RunStore,
  wanted: (number | string)[],
  file: string,
  guard: Guard,
): Promise<RunSummary[]> {
  requirePlaces(
    [file],
    withInputs(guard, () => [store.file]),
  );
  requireEnding(file, 'bundle');
  const entries: Record<string, Uint8Array> = {};
  const runs = new Map<number, { run: RunSummary; record: BundledRun }>();
  let bytes = 0;
  for (const each of wanted) {
    guard.signal?.throwIfAborted();
    const { run, record } = await store.record(each);
    maskOf(unpack(record, store.nameOf(run)), store.nameOf(run));
    runs.set(run.id, { run, record: { ...record, amendments: await amendmentsOf(store, run.id) } });
    for (const { sha256, name } of record.objects) {
      if (entryOf(sha256) in entries) continue;
      const packed = await promisify(gzip)(await store.objects.read(sha256, `"${name}" of run ${run.id}`), {
        level: 1,
      });
      entries[entryOf(sha256)] = packed;
      bytes += packed.length;
      if (bytes > limits.bundleBytes - limits.manifestBytes) {
        throw new FiducialError('bad-option', `${file}: these runs' maps are too large for one bundle. Choose fewer.`);
      }
    }
  }
  const manifest: z.infer<typeof manifestSchema> = {
    format: 'fiducial-runs',
    version: bundleVersion,
    runs: [...runs.values()].map(({ record }) => ({
      ...record,
      packedMask: Buffer.from(record.packedMask).toString('base64'),
    })),
  };
  const text = Buffer.from(JSON.stringify(manifest, null, 1));
  if (text.length > limits.manifestBytes)
    throw new FiducialError('bad-option', `${file}: too many runs for one bundle.`);
  const { zipSync } = await loadZip();
  const archive = zipSync({ [manifestName]: [text, { level: 6 }], ...entries }, { level: 0 });
  const inputs = [...runs.values()].flatMap(({ record }) => record.inputs.map(placeOf));
  await publisher(guard)([{ path: file, write: (temporary) => writeFile(temporary, archive) }], inputs);
  return [...runs.values()].map(({ run }) => run);
}

class Bundle {
  private constructor(
    private readonly file: string,
    private readonly archive: Uint8Array,
    private readonly zip: typeof Zip,
  ) {}

  static async open(file: string): Promise<Bundle> {
    const stats = await statFile(file);
    if (!stats) throw new FiducialError('unreadable-file', `${file}: is not a file that can be read.`);
    if (stats.size > limits.bundleBytes)
      throw new FiducialError('unsupported-file', `${file}: is too large to be a bundle.`);
    const archive = await readFile(file).catch((error: unknown) => {
      throw describeSystemError(error, 'unreadable-file', file, 'cannot be read');
    });
    return new Bundle(file, archive, await loadZip());
  }

  refuse(cause: string): FiducialError {
    return new FiducialError('unsupported-file', `${this.file}: ${cause}. Nothing was imported.`);
  }

  records(): BundledRun[] {
    let json: { version?: unknown } | null;
    const text = new TextDecoder().decode(this.entry(manifestName, limits.manifestBytes));
    try {
      json = JSON.parse(text) as typeof json;
    } catch {
      throw this.refuse(`its ${manifestName} is damaged`);
    }
    if (typeof json?.version === 'number' && json.version > bundleVersion) {
      throw this.refuse(`is a bundle of version ${json.version}, and this Fiducial reads up to ${bundleVersion}`);
    }
    const { data, error } = manifestSchema.safeParse(json);
    if (!data)
      throw this.refuse(`is not a valid bundle (${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message})`);
    const records = data.runs.map((run) => ({ ...run, packedMask: Buffer.from(run.packedMask, 'base64') }));
    for (const record of records) this.check(record);
    return records;
  }

  async object({ sha256, name, size }: RunObject): Promise<Uint8Array> {
    const packed = this.entry(entryOf(sha256), size * 1.01 + 1024);
    const bytes = await promisify(gunzip)(packed, { maxOutputLength: size + 1 }).catch(() => undefined);
    if (bytes?.length !== size || hashBytes(bytes) !== sha256) throw this.refuse(`its copy of "${name}" is damaged`);
    return bytes;
  }

  private check(record: RunRecord): void {
    const { run, inputs, objects } = record;
    const source = `its run "${run.name}"`;
    const isTooLarge =
      run.frame_rows * run.frame_columns > limits.pixels || objects.some(({ size }) => size > limits.objectBytes);
    if (isTooLarge) throw this.refuse(`${source} claims maps that are too large`);
    const repeats = (keys: string[]): boolean => new Set(keys).size < keys.length;
    if (repeats(inputs.map(({ path }) => path)) || repeats(objects.map(({ kind, name }) => `${kind} ${name}`))) {
      throw this.refuse(`${source} lists an input or a map twice`);
    }
    try {
      maskOf(unpack(record, source), source);
    } catch (error) {
      throw this.refuse(toFailure(error).message.replace(/\.$/, ''));
    }
  }

  private entry(wanted: string, mostBytes: number): Uint8Array {
    let bytes: Uint8Array | undefined;
    let seen = 0;
    let taken = 0;
    try {
      // A directory may claim any number of entries, and list one many times.
      const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
        if (++seen > this.archive.length / 46) throw new Error('The directory is longer than the archive.');
        return name === wanted && originalSize <= Math.min(mostBytes, limits.bundleBytes) && taken++ === 0;
      };
      bytes = this.zip.unzipSync(this.archive, { filter })[wanted];
    } catch {
      throw this.refuse('is not a bundle of runs, or is cut short');
    }
    if (!bytes) throw this.refuse(`is not a whole bundle of runs: it has no usable ${wanted}`);
    return bytes;
  }
}

/** All of the bundle's runs or none. Those that the store has already gain only the amendments that they lack. */
export async function importBundle(
  store: RunStore,
  file: string,
): Promise<{ added: RunSummary[]; present: RunSummary[] }> {
  const bundle = await Bundle.open(file);
  const records = bundle.records();
  const all = records.flatMap(({ objects }) => objects);
  const objects = new Map(all.map((object) => [object.sha256, object]));
  if (all.some(({ sha256, size }) => objects.get(sha256)?.size !== size))
    throw bundle.refuse('gives one map two sizes');
  if ([...objects.values()].reduce((sum, { size }) => sum + size, 0) > limits.unpackedBytes) {
    throw bundle.refuse('claims maps that are too large');
  }
  // Also those that the store shares, whose stated size would otherwise go unchecked.
  for (const object of objects.values()) await bundle.object(object);
  await store.check();
  const loaders = new Map([...objects].map(([sha256, object]) => [sha256, () => bundle.object(object)]));
  return store.objects.adding(loaders, (place) =>
    store.database.write((database) => {
      const added: RunSummary[] = [];
      const present: RunSummary[] = [];
      for (const record of records) {
        const [twin] = select(database, 'uuid = ?', record.run.uuid);
        const stored = twin && readRecord(database, twin.id);
        if (twin && (!stored || sealOf(stored) !== sealOf(record))) {
          throw bundle.refuse(`its run "${record.run.name}" has the identity of run ${twin.id}, but other content`);
        }
        const id = twin?.id ?? insertRecord(database, record);
        addAmendments(database, id, record.amendments);
        (twin ? present : added).push(lookUp(database, id, store.file));
      }
      place();
      return { added, present };
    }),
  );
}
