// Bitshuffle-LZ4: one work-group expands one block into local memory, and unshuffles it from there.
// The host defines element_t (unsigned, of a sample's size), element8_t, GROUP_SIZE and LARGEST_BLOCK, and has checked
// that each block lies within the buffers. What a block holds is not trusted.

#define ELEMENT_BYTES ((uint)sizeof(element_t))
#define SHORTEST_MATCH 4

// Adds the bytes that extend a length of 15, and stops at the end of the block or of all reason.
static inline uint extendedLength(uint length, global const uchar* packed, uint* at, uint end) {
  for (uint more = length == 15 ? 255 : 0; more == 255 && length <= LARGEST_BLOCK; length += more) {
    more = *at < end ? packed[(*at)++] : LARGEST_BLOCK + 1;
  }
  return length;
}

// Every item follows the same sequences and copies its share of each. Gives whether `bytes` were filled exactly.
static inline bool expand(global const uchar* restrict packed, uint end, local uchar* planes, uint bytes) {
  const uint item = get_local_id(0);
  uint at = 0;
  uint filled = 0;
  bool isSound = end > 0;
  bool goesOn = isSound;
  while (goesOn) {
    const uint token = packed[at++];
    const uint literals = extendedLength(token >> 4, packed, &at, end);
    isSound = literals <= end - at && literals <= bytes - filled;
    const uint copied = isSound ? literals : 0;
#pragma unroll 4
    for (uint i = item; i < copied; i += GROUP_SIZE) planes[filled + i] = packed[at + i];
    at += copied;
    filled += copied;

    // A block ends with literals, so a match is followed by at least a token.
    uint distance = 1;
    uint length = 0;
    goesOn = isSound && at < end;
    if (goesOn) {
      const bool hasRoom = end - at >= 3;
      distance = hasRoom ? packed[at] | (uint)packed[at + 1] << 8 : 0;
      at += hasRoom ? 2 : 0;
      length = extendedLength(token & 15, packed, &at, end) + SHORTEST_MATCH;
      goesOn = isSound = distance > 0 && distance <= filled && length <= bytes - filled && at < end;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // A match that overlaps itself repeats its first `distance` bytes, so no item waits for another.
    if (goesOn) {
      local const uchar* from = planes + filled - distance;
      if (distance >= length) {
        for (uint i = item; i < length; i += GROUP_SIZE) planes[filled + i] = from[i];
      } else if (distance == 1) {
        const uchar repeated = from[0];
        for (uint i = item; i < length; i += GROUP_SIZE) planes[filled + i] = repeated;
      } else {
        const uint step = GROUP_SIZE % distance;
        for (uint i = item, source = item % distance; i < length; i += GROUP_SIZE) {
          planes[filled + i] = from[source];
          source += source + step < distance ? step : step - distance;
        }
      }
      filled += length;
    }
  }
  return isSound && filled == bytes;
}

static inline void exchangeBits(element_t* low, element_t* high, uint distance, element_t mask) {
  const element_t different = ((*low >> distance) ^ *high) & mask;
  *high ^= different;
  *low ^= different << distance;
}

// Eight elements, from one byte of each bit plane: an 8×8 bit matrix to transpose for each of their bytes.
static inline void unshuffle(local const uchar* column, uint planeBytes, element_t words[8]) {
#pragma unroll
  for (uint bit = 0; bit < 8; ++bit) {
    words[bit] = 0;
#pragma unroll
    for (uint byte = 0; byte < ELEMENT_BYTES; ++byte)
      words[bit] |= (element_t)column[(8 * byte + bit) * planeBytes] << 8 * byte;
  }
#pragma unroll
  for (uint i = 0; i < 4; ++i) exchangeBits(&words[2 * i], &words[2 * i + 1], 1, (element_t)0x5555555555555555UL);
#pragma unroll
  for (uint i = 0; i < 4; ++i)
    exchangeBits(&words[i + (i & 2)], &words[i + (i & 2) + 2], 2, (element_t)0x3333333333333333UL);
#pragma unroll
  for (uint i = 0; i < 4; ++i) exchangeBits(&words[i], &words[i + 4], 4, (element_t)0x0F0F0F0F0F0F0F0FUL);
}

// A block is its offset and length in `packed`, and its first element and its bytes in `frames`.
// `firstDamaged` receives the lowest index of a block that does not decode.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void decodeBlocks(global const uchar* restrict packed,
                                                                                 global const uint4* restrict blocks,
                                                                                 global element_t* restrict frames,
                                                                                 global uint* firstDamaged) {
  local uchar planes[LARGEST_BLOCK];
  const uint item = get_local_id(0);
  const uint4 block = blocks[get_group_id(0)];
  global element_t* output = frames + block.z;
  const uint planeBytes = block.w / (8 * ELEMENT_BYTES);

  // The last few elements of a frame are stored as they are.
  const bool isPlain = planeBytes == 0;
  for (uint i = item; i < (isPlain ? block.w : 0); i += GROUP_SIZE) ((global uchar*)output)[i] = packed[block.x + i];

  const bool isSound = expand(packed + block.x, isPlain ? 0 : block.y, planes, block.w);
  if (!isSound && !isPlain && item == 0) atomic_min(firstDamaged, (uint)get_group_id(0));
  for (uint column = item; column < planeBytes; column += GROUP_SIZE) {
    element_t w[8];
    unshuffle(planes + column, planeBytes, w);
    ((global element8_t*)output)[column] = (element8_t)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]);
  }
}
