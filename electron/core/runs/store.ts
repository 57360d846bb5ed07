import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { FiducialError } from '../../model/errors.ts';
import type { Facets, Relation, RunFilter, RunLabel, RunSummary, StoredInput } from '../../model/runs.ts';
import { hashAsRecorded, hashBytes, promptBytes, withinBudget } from '../base/files/hashing.ts';
import { onDisk } from '../base/files/on-disk.ts';
import { workToJson } from '../base/files/recipe-file.ts';
import { appVersion } from '../base/version.ts';
import { storeFolder } from '../site/store-place.ts';
import { isPlane, unpack, type Run, type Snapshot, type StoredMap } from './contents.ts';
import { RunDatabase } from './database.ts';
import { ObjectFolder } from './objects.ts';
import { facets, lookUp, requireOneDetector, search, select } from './queries.ts';
import { insertRecord, planeTypes, readRecord, sealOf, type RunObject, type RunRecord } from './record.ts';

export interface Origin {
  device: string;
  job?: string | null;
  parent?: { uuid: string; relation: Relation };
}

export function defaultOperator(): string {
  try {
    return process.env.FIDUCIAL_OPERATOR ?? userInfo().username;
  } catch {
    // A container's user may have no name.
    return '';
  }
}

/** Frames are never copied, and a dark or a flat is kept as the map that it came to. */
const isKept = ({ roles }: StoredInput): boolean => /mask|other/.test(roles) && !/frames|source/.test(roles);

const kindOf = (plane: StoredMap): RunObject['kind'] =>
  plane instanceof Float32Array ? 'float32' : plane instanceof Uint32Array ? 'uint32' : 'uint8';

/** The saved runs. Any number of processes may use one store at the same time. */
export class RunStore {
  readonly database: RunDatabase;
  readonly objects: ObjectFolder;

  constructor(readonly home = storeFolder()) {
    this.database = new RunDatabase(home);
    this.objects = new ObjectFolder(home);
  }

  get file(): string {
    return this.database.file;
  }

  /** Fails now if a later save would. */
  async check(): Promise<void> {
    await this.database.write(() => undefined);
  }

  /** Once this returns, the run is on disk with its maps. Inputs too long to hash at once are left to `finishHashes`. */
  async save(label: RunLabel, snapshot: Snapshot, origin: Origin, signal?: AbortSignal): Promise<RunSummary> {
    await this.check();
    const objects: RunObject[] = [];
    const loaders = new Map<string, () => Promise<Uint8Array>>();
    const add = (kind: RunObject['kind'], name: string, { buffer, byteOffset, byteLength }: StoredMap): string => {
      const bytes = new Uint8Array(buffer, byteOffset, byteLength);
      const sha256 = hashBytes(bytes);
      objects.push({ kind, name, size: byteLength, sha256 });
      loaders.set(sha256, () => (signal?.throwIfAborted(), Promise.resolve(bytes)));
      return sha256;
    };
    for (const [name, plane] of Object.entries(snapshot.maps)) if (plane) add(kindOf(plane), name, plane);
    if (snapshot.preview) add('preview', 'first frame', snapshot.preview);

    const kept = withinBudget(snapshot.inputs.filter(isKept), 2 * promptBytes);
    const prompt = withinBudget(snapshot.inputs, promptBytes);
    const inputs: StoredInput[] = [];
    for (const input of snapshot.inputs) {
      const sha256 = (prompt.has(input) || kept.has(input) ? await hashAsRecorded(input) : undefined) ?? null;
      const bytes = sha256 !== null && kept.has(input) && (await readFile(onDisk(input.path)).catch(() => undefined));
      inputs.push({ ...input, sha256: bytes ? add('file', input.path, bytes) : sha256 });
    }

    const record = recordOf(label, { ...snapshot, inputs }, origin, objects);
    // What could not be read back is not stored.
    unpack(record, `The run "${label.name}"`);
    return this.objects.adding(loaders, (place) =>
      this.database.write((database) => {
        place();
        return lookUp(database, insertRecord(database, record), this.file);
      }),
    );
  }

  search(filter: RunFilter = {}): Promise<{ runs: RunSummary[]; total: number }> {
    return this.database.read((database) => search(database, filter));
  }

  /** Newest first. */
  async list(filter: RunFilter = {}): Promise<RunSummary[]> {
    return (await this.search(filter)).runs;
  }

  facets(): Promise<Facets> {
    return this.database.read(facets);
  }

  /** One detector's calibrations, newest first, without reruns and withdrawn runs. Refuses a filter that lets several detectors through. */
  history(given: RunFilter): Promise<RunSummary[]> {
    const filter = { ...given, onlyInForce: true };
    return this.database.read((database) => {
      requireOneDetector(database, filter);
      return search(database, filter).runs;
    });
  }

  /** The last one saved at or before the time. */
  async currentAt(time: string, filter: RunFilter): Promise<RunSummary | undefined> {
    return (await this.history({ ...filter, until: time, limit: 1 }))[0];
  }

  summary(wanted: number | string, preferBin = false): Promise<RunSummary> {
    return this.database.read((database) => lookUp(database, wanted, this.file, preferBin));
  }

  /** Undefined also where the parent is on another workstation, or was deleted for good. */
  parentOf({ parent }: RunSummary): Promise<RunSummary | undefined> {
    return this.database.read((database) => select(database, 'uuid = ?', parent)[0]);
  }

  record(wanted: number | string): Promise<{ run: RunSummary; record: RunRecord }> {
    return this.database.read((database) => {
      const run = lookUp(database, wanted, this.file);
      const record = readRecord(database, run.id);
      if (record) return { run, record };
      throw new FiducialError('store-unusable', `${this.nameOf(run)}: is damaged (its recipe is absent).`);
    });
  }

  async find(wanted: number | string): Promise<Run> {
    const { run, record } = await this.record(wanted);
    return { run, snapshot: unpack(record, this.nameOf(run)), objects: record.objects };
  }

  /** All of a run's maps, or those named. Each is checked against its hash. */
  async mapsOf({ run, objects }: Run, names?: string[]): Promise<Snapshot['maps']> {
    const maps: [string, StoredMap][] = [];
    for (const { kind, name, sha256 } of objects.filter(isPlane)) {
      if (names && !names.includes(name)) continue;
      const bytes = await this.objects.read(sha256, `the map "${name}" of run ${run.id}`);
      maps.push([name, new planeTypes[kind](new Uint8Array(bytes).buffer)]);
    }
    return Object.fromEntries(maps);
  }

  nameOf({ id }: Pick<RunSummary, 'id'>): string {
    return `${this.file}, run ${id}`;
  }
}

function recordOf(label: RunLabel, snapshot: Snapshot, origin: Origin, objects: RunObject[]): RunRecord {
  const { header, dtype, frames, history, notices, packedMask, unmaskedErrors, inputs } = snapshot;
  const record: RunRecord = {
    run: {
      uuid: randomUUID(),
      name: label.name,
      created_at: new Date().toISOString(),
      app_version: appVersion,
      device: origin.device,
      series: snapshot.series,
      detector: snapshot.detector,
      serial_number: label.serialNumber ?? snapshot.serialNumber,
      simulated: snapshot.simulated ? 1 : 0,
      frame_rows: snapshot.shape[0],
      frame_columns: snapshot.shape[1],
      operator: label.operator ?? defaultOperator(),
      notes: label.notes ?? '',
      tags: JSON.stringify([...new Set(label.tags)]),
      job: origin.job ?? null,
      parent: origin.parent?.uuid ?? null,
      relation: origin.parent?.relation ?? null,
      figures: JSON.stringify(snapshot.figures),
    },
    seal: '',
    details: JSON.stringify({ header, dtype, frames, history, notices }),
    recipe: JSON.stringify(workToJson(snapshot)),
    ...{ packedMask, unmaskedErrors, inputs, objects },
  };
  return { ...record, seal: sealOf(record) };
}
