// Whether a file holds as many frames as another of its series, as far as its size tells without opening it.
import { statFileSync } from '../../base/files/hashing.ts';
import { countFrames, frameBytes, type Images } from '../formats/format.ts';

/** The formats of these never hold a second frame. */
const loneCodecs = ['mar345', 'bruker86', 'bruker100', 'png'];
/** HDF5 gives out room for small things in blocks of this size, within which a file's length tells nothing. */
const hdf5Block = 2048;

function sizeTest(size: number, like: Images): (other: number) => boolean {
  const [frames, bytes, pixels] = [countFrames(like.stretches), frameBytes(like), like.rows * like.columns];
  const [first] = like.stretches;
  const source = first && 'source' in first ? first.source : undefined;
  const codec = source?.kind === 'encoded' ? source.encoding.codec : '';
  if (loneCodecs.includes(codec)) return () => true;
  // A CBF takes at least a byte for each pixel, unless the whole file is packed.
  if (codec === 'byteOffset' && frames === 1 && size >= pixels) return (other) => other === size || other < 2 * pixels;
  // Headers differ in length, but by less than half a frame.
  if (source?.kind === 'raw' && size >= frames * bytes) return (other) => Math.abs(other - size) < bytes / 2;
  const isTelling = source && (source.kind !== 'hdf5' || Math.min(bytes, size / frames) >= hdf5Block);
  return (other) => isTelling === true && other === size;
}

/** False also where only a look inside can tell, as for compressed stacks of different sizes. */
export function sameLengthTest(file: string, like: Images): (other: string) => boolean {
  const fits = sizeTest(statFileSync(file)?.size ?? NaN, like);
  const known = new Map<string, boolean>();
  return (other) => {
    const isAsLong = known.get(other) ?? fits(statFileSync(other)?.size ?? NaN);
    known.set(other, isAsLong);
    return isAsLong;
  };
}
