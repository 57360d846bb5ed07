import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../support/paths.ts';
import { counted, geometryG, powderMeans } from '../support/powder.ts';

export const [rows, columns] = [619, 487];
export const [pixel, beamRow, beamColumn] = [1.72e-4, 250, 300];
export const truth = { ...geometryG, pixel1: pixel, pixel2: pixel, poni1: beamRow * pixel, poni2: beamColumn * pixel };

/** A simulated PILATUS 300K's miniCBF. By default its sensor is so thin that parallax moves nothing. */
export function pilatusFrame(thickness = '0.000001') {
  const counts = counted(powderMeans(truth, [rows, columns]), 1);
  const data = Buffer.alloc(3 * counts.length, 0x80);
  counts.forEach((count, at) => data.writeInt16LE(count - (counts[at - 1] ?? 0), 3 * at + 1));
  const header = `###CBF: VERSION 1.5
data_rings
_array_data.header_convention "PILATUS_1.2"
_array_data.header_contents
;
# Detector: PILATUS 300K, S/N 3-0000
# 2020-01-01T00:00:00.000
# Pixel_size 172e-6 m x 172e-6 m
# Silicon sensor, thickness ${thickness} m
# Exposure_time 1.0 s
# Exposure_period 1.0 s
# Count_cutoff 1048574 counts
# Wavelength 0.5 A
# Detector_distance 0.1 m
# Beam_xy (${beamColumn}, ${beamRow}) pixels
# Start_angle 0 deg.
# Angle_increment 0.1 deg.
;
_array_data.data
;
--CIF-BINARY-FORMAT-SECTION--
Content-Type: application/octet-stream;
     conversions="x-CBF_BYTE_OFFSET"
Content-Transfer-Encoding: BINARY
X-Binary-Size: ${data.length}
X-Binary-Element-Type: "signed 32-bit integer"
X-Binary-Element-Byte-Order: LITTLE_ENDIAN
X-Binary-Number-of-Elements: ${counts.length}
X-Binary-Size-Fastest-Dimension: ${columns}
X-Binary-Size-Second-Dimension: ${rows}

`;
  const file = join(scratch(), 'rings_0001.cbf');
  writeFileSync(file, Buffer.concat([Buffer.from(header.replaceAll('\n', '\r\n')), Buffer.of(12, 26, 4, 213), data]));
  return file;
}
