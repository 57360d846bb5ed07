import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { onDisk } from '../../base/files/on-disk.ts';
import { reading } from '../../base/files/system-errors.ts';
import { native } from '../../base/native/addon.ts';
import { damaged, unsupported } from './refusals.ts';

/** Most headers lie within this. */
const startLength = 8192;

/** A job looks at each file several times, and only unpacking all of it tells its size. */
const unpackedSizes = new Map<string, number>();
const mostSizesKept = 100_000;

/** A file's bytes, for reading headers. One that is packed with gzip or bzip2 stands for its contents. */
export class FileBytes {
  /** The first bytes. */
  readonly start: Buffer;
  readonly isPacked: boolean;
  private unpacked?: { descriptor: number; close(): void };

  constructor(
    readonly file: string,
    private readonly stored: number,
    private readonly isOneOfMany: boolean,
  ) {
    const start = this.readFrom(stored, 0, startLength);
    this.isPacked = native.isPacked({ file, start });
    this.start = this.isPacked ? native.peekPacked({ file, length: startLength }) : start;
  }

  get size(): number {
    if (!this.isPacked) return fstatSync(this.stored).size;
    const { dev, ino, size, ctimeNs } = fstatSync(this.stored, { bigint: true });
    const identity = [dev, ino, size, ctimeNs].join();
    if (unpackedSizes.size >= mostSizesKept) unpackedSizes.clear();
    const known = unpackedSizes.get(identity) ?? fstatSync(this.descriptor).size;
    unpackedSizes.set(identity, known);
    return known;
  }

  /** Gives fewer bytes than asked for at the end of the file. */
  at(offset: number, length: number): Buffer {
    const isInStart = offset + length <= this.start.length || this.start.length < startLength;
    return isInStart ? this.start.subarray(offset, offset + length) : this.readFrom(this.descriptor, offset, length);
  }

  text(offset: number, length: number): string {
    return this.at(offset, length).toString('latin1');
  }

  /** The first match from `offset` on, within `most` bytes. Its `input` is the text from `offset`. */
  search(pattern: RegExp, offset: number, most: number): RegExpExecArray | undefined {
    for (let length = 2048; ; length *= 4) {
      const text = this.text(offset, Math.min(length, most));
      const match = pattern.exec(text);
      if (match || text.length < length) return match ?? undefined;
    }
  }

  /** Refuses a file that ends before its header says. */
  requireLength(end: number, evenIfSlow = false): void {
    // Unpacking each file of a series twice would be slow, and reading its pixels makes the same check.
    if (this.isPacked && !this.unpacked && this.isOneOfMany && !evenIfSlow) return;
    const { size } = this;
    if (end > size) {
      throw damaged(this.file, `is cut short. Its pixels end at byte ${end}, but the file has ${size} bytes`);
    }
  }

  close(): void {
    this.unpacked?.close();
  }

  private get descriptor(): number {
    return this.isPacked ? (this.unpacked ??= native.openUnpacked(this.file)).descriptor : this.stored;
  }

  private readFrom(descriptor: number, offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    const count = reading(this.file, () => readSync(descriptor, bytes, 0, length, offset));
    return bytes.subarray(0, count);
  }
}

export function withBytes<T>(file: string, use: (bytes: FileBytes) => T, isOneOfMany = false): T {
  // Opening a pipe would otherwise wait for ever.
  const descriptor = reading(file, () => openSync(onDisk(file), constants.O_RDONLY | constants.O_NONBLOCK));
  let bytes: FileBytes | undefined;
  try {
    if (!fstatSync(descriptor).isFile()) throw unsupported(file, 'is not an ordinary file');
    bytes = new FileBytes(file, descriptor, isOneOfMany);
    return use(bytes);
  } finally {
    bytes?.close();
    closeSync(descriptor);
  }
}
