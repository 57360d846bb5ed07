import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { KeptSummary, KeptWork } from '../contract/calls/kept-work.ts';
import { hashBytes, statFileSync } from '../core/base/files/hashing.ts';
import { isOtherLiveProcess, removeLeftovers, thisProcess } from '../core/base/files/partial-files.ts';
import { ifPossible } from '../core/base/files/if-possible.ts';
import { keptWorkFolder, releasedSessionFile } from '../core/base/home.ts';
import { FiducialError } from '../model/errors.ts';
import { formatInput, type Input } from '../model/input.ts';
import { contentsOf } from '../model/results/contents.ts';
import { KeptFile } from './kept-file.ts';
import { workFileOf, workFileSchema } from './work-file.ts';

/** Of the work that was only looked at, or that a run holds. Unsaved edits are kept however many they are. */
const mostWithoutEdits = 12;

interface Entry extends Omit<KeptSummary, 'isElsewhere'> {
  isOpen: boolean;
  holder?: string;
  frames: string;
  signature?: string;
}

const keyOfFrames = (files: Input[]): string => hashBytes(files.map(formatInput).join('\n'));
const isElsewhere = ({ isOpen, holder }: Entry): boolean =>
  isOpen && holder !== undefined && isOtherLiveProcess(holder);

/** The work of every window on one home, a file for each piece. No window replaces what another has edited. */
export class WorkShelf {
  /** Where files that could not be understood were set aside. */
  readonly unreadable: string[] = [];
  private readonly folder: string;
  private readonly entries = new Map<string, Entry>();
  /** For each piece of this window: the file that it goes into, and that file's state when the window last had it. */
  private readonly places = new Map<string, { id: string; signature?: string }>();

  constructor(home: string) {
    this.folder = keptWorkFolder(home);
    removeLeftovers(this.folder);
    if (!statFileSync(releasedSessionFile(home))) return;
    ifPossible(() => {
      mkdirSync(this.folder, { recursive: true });
      renameSync(releasedSessionFile(home), this.pathOf(randomUUID()));
    });
  }

  /** The last that was edited comes first. */
  list(frames: Input[] | null): KeptSummary[] {
    const wanted = frames && keyOfFrames(frames);
    return this.all()
      .filter((entry) => wanted === null || entry.frames === wanted)
      .map((entry) => ({ ...entry, id: this.pieceIn(entry.id), isElsewhere: isElsewhere(entry) }));
  }

  last(): KeptWork | null {
    const open = this.all().filter((entry) => entry.isOpen && !isElsewhere(entry));
    // A page that has crashed goes on with its own.
    const left = open.find(({ holder }) => holder === thisProcess) ?? open[0];
    return left ? this.takeUp(this.pieceIn(left.id)) : null;
  }

  takeUp(piece: string): KeptWork {
    const id = this.places.get(piece)?.id ?? piece;
    const [entry, kept] = [this.entryOf(id), this.read(id)];
    if (!entry || !kept) throw new FiducialError('unreadable-file', 'That work has been discarded in another window.');
    if (isElsewhere(entry)) return { ...kept, id: randomUUID(), isUnsaved: false };
    this.places.set(piece, { id, signature: entry.signature });
    return { ...kept, id: piece };
  }

  keep(kept: KeptWork): void {
    const place = this.places.get(kept.id) ?? { id: kept.id };
    const found = this.entryOf(place.id);
    const isOthers = found !== undefined && found.signature !== place.signature && found.editedAt !== kept.editedAt;
    const id = isOthers ? randomUUID() : place.id;
    new KeptFile(this.pathOf(id), workFileSchema).write(workFileOf(kept, thisProcess));
    const signature = this.signatureOf(id);
    this.places.set(kept.id, { id, signature });
    this.entries.set(id, entryFrom({ ...kept, id, holder: thisProcess }, signature));
    if (kept.isOpen) return;
    const spare = this.all().filter(({ isOpen, isUnsaved }) => !isOpen && !isUnsaved);
    for (const entry of spare.slice(mostWithoutEdits)) rmSync(this.pathOf(entry.id), { force: true });
  }

  discard(piece: string): void {
    rmSync(this.pathOf(this.places.get(piece)?.id ?? piece), { force: true });
  }

  /** What the page calls the work in a file. That is the file's id, unless a piece of that id has had to leave it. */
  private pieceIn(id: string): string {
    const [known] = [...this.places].find(([, place]) => place.id === id) ?? [];
    if (known !== undefined || !this.places.has(id)) return known ?? id;
    const piece = randomUUID();
    this.places.set(piece, { id });
    return piece;
  }

  private all(): Entry[] {
    const ids = (ifPossible(() => readdirSync(this.folder)) ?? []).flatMap(
      (name) => /^(.*)\.json$/.exec(name)?.[1] ?? [],
    );
    const entries = ids.filter((id) => z.uuid().safeParse(id).success).flatMap((id) => this.entryOf(id) ?? []);
    return entries.sort((a, b) => b.editedAt - a.editedAt);
  }

  private entryOf(id: string): Entry | undefined {
    const signature = this.signatureOf(id);
    if (signature !== undefined && this.entries.get(id)?.signature === signature) return this.entries.get(id);
    const kept = this.read(id);
    if (kept) this.entries.set(id, entryFrom(kept, signature));
    return kept && this.entries.get(id);
  }

  private read(id: string): (KeptWork & { holder?: string }) | undefined {
    const path = this.pathOf(id);
    const stored = new KeptFile(path, workFileSchema).read((keptAs) => this.unreadable.push(keptAs));
    return stored ? { ...stored, id, editedAt: stored.editedAt ?? statFileSync(path)?.mtimeMs ?? 0 } : undefined;
  }

  private signatureOf(id: string): string | undefined {
    const stats = statFileSync(this.pathOf(id));
    return stats && [stats.ino, stats.size, stats.mtimeMs].join();
  }

  private pathOf(id: string): string {
    return join(this.folder, `${id}.json`);
  }
}

function entryFrom(kept: KeptWork & { holder?: string }, signature?: string): Entry {
  const { id, editedAt, isUnsaved, isOpen, run, holder } = kept;
  const { files } = kept.recipe.series;
  return {
    ...{ id, editedAt, isUnsaved, isOpen, run, holder, signature },
    ...{ name: kept.series.name, firstFile: files[0]?.file ?? '', frames: keyOfFrames(files) },
    contents: contentsOf(kept),
  };
}
